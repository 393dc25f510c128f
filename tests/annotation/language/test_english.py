import pytest

from annotation.language import Argument
from annotation.language.english.words import indefinite_article
from tests.annotation.language.samples import read, sentences_of


def sentence(verb, ga="", wo="", ni="", preposition=""):
    nouns = {"ga": ga, "wo": wo, "ni": ni}
    rows = [f"{verb},{case},{word},1,{preposition * (case == 'ni')}" for case, word in nouns.items() if word]
    (made,) = sentences_of(read("a.csv", "\n".join(["verb,case,word,count,preposition", *rows])))
    return made


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (("serve", "waiter", "guest"), "The waiter serves the guest."),
        (("Serves", "waiters", "guests"), "The waiters serve the guests."),
        (("to carry", "a porter", "The bag"), "A porter carries the bag."),
        (("wash", "children", "their hands"), "The children wash their hands."),
        (("watch", "James", "Mary"), "James watches Mary."),
        (("buy", "Bill Gates", "TV"), "Bill Gates buys the TV."),
        (("ring", "iPhone"), "The iPhone rings."),
        (("bark", "Dogs"), "Dogs bark."),
        (("have", "French teacher", "lunch"), "The French teacher has lunch."),
        (("chase", "John's dog", "two cats"), "John's dog chases two cats."),
        (("help", "her", "i"), "She helps me."),
        (("help", "i", "they"), "I help them."),
        (("arrest", "police", "someone"), "The police arrest someone."),
        (("shock", "news", "people"), "The news shocks people."),
        (("fall", "box of apples"), "The box of apples falls."),
        (("argue", "mother and father"), "The mother and father argue."),
        (("stop", "bus"), "The bus stops."),
        (("boil", "water"), "The water boils."),
        (("go", "nurse", "", "school"), "The nurse goes to school."),
        (("go", "nurse", "", "home"), "The nurse goes home."),
        (("cheer up", "clown", "patient"), "The clown cheers up the patient."),
        (("cheer up", "clown", "he"), "The clown cheers him up."),
        (("rely on", "clown", "he"), "The clown relies on him."),
        (("look at", "clown", "", "moon"), "The clown looks at the moon."),
        (("give", "uncle", "present", "girl"), "The uncle gives the present to the girl."),
        (("pour", "guest", "milk", "tea", "into"), "The guest pours the milk into the tea."),
        (("sit", "cat", "", "on a mat"), "The cat sits on a mat."),
        (("fix", "", "roof"), "Someone fixes the roof."),
    ],
)
def test_typed_words(frame, expected):
    assert sentence(*frame).text == expected


def test_a_span_leaves_out_the_article():
    arguments = sentence("serve", "waiter", "an old guest").arguments
    assert arguments == (Argument("ga", "waiter", 4, 10), Argument("wo", "old guest", 21, 30))


def test_a_or_an_goes_by_sound():
    words = ["egg", "hour", "umbrella", "SUV", "x-ray", "house", "unit", "user", "European", "UFO"]
    assert [indefinite_article(word) for word in words] == ["an"] * 5 + ["a"] * 5

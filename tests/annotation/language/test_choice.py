import pytest

from annotation.language.choice import SENTENCES_A_VERB
from tests.annotation.language.samples import conllu, knp, texts

THINGS = ["皿", "窓", "鏡", "卵", "瓶", "石", "板", "氷"]


def breaks(subject, thing, verb="割る"):
    return knp(f"{subject}/n が/p", f"{thing}/n を/p", f"{verb}/v")


def english(subject, verb, determiner, thing):
    tag = "PRON" if subject.lower() in ("i", "he", "she", "they") else "NOUN"
    relation = "det" if determiner == "the" else "nmod:poss"
    return conllu(
        f"{subject}/{tag}/2/nsubj {verb}/VERB/0/root {determiner}/DET/4/{relation} {thing}/NOUN/2/obj"
    )


def test_a_verb_keeps_its_most_concrete_few():
    corpus = "".join(breaks("子供", thing) for thing in ["定員", "前提条件", *THINGS])
    made = texts("a.knp", corpus)
    assert len(made) == SENTENCES_A_VERB
    assert set(made) <= {f"子供が{thing}を割る" for thing in THINGS}


def test_a_table_keeps_every_frame_and_its_pronouns():
    rows = "".join(f"割る,ga,私,1,{thing}\n割る,wo,{thing},1,{thing}\n" for thing in THINGS)
    assert set(texts("a.csv", "verb,case,word,count,frame\n" + rows)) == {f"私が{t}を割る" for t in THINGS}


def test_a_pronoun_gets_the_role_that_the_corpus_gives_the_verb():
    assert set(texts("a.knp", breaks("私", "皿") + breaks("大工", "板"))) == {
        "大工が皿を割る",
        "大工が板を割る",
    }
    corpus = english("I", "break", "my", "leg") + english("queen", "break", "the", "mirror")
    assert set(texts("a.conllu", corpus)) == {"The queen breaks her leg.", "The queen breaks the mirror."}


def test_a_queen_does_not_stand_in_for_him():
    corpus = english("He", "break", "his", "leg") + english("queen", "break", "the", "mirror")
    assert [text for text in texts("a.conllu", corpus) if "queen" in text] == ["The queen breaks the mirror."]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (("She", "bruise", "her", "knee"), " her knee."),
        (("queen", "break", "my", "mirror"), "The queen breaks the mirror."),
    ],
)
def test_a_possessive_refers_to_the_subject_or_goes(words, expected):
    (text,) = texts("a.conllu", english(*words))
    assert text.startswith("The ")
    assert text.endswith(expected)


def test_misspelt_and_potential_verbs_give_nothing():
    assert texts("a.conllu", english("queen", "brek", "the", "mirror")) == []
    assert texts("a.knp", breaks("子供", "皿", "隠せる")) == []

import pytest

from annotation import lexicon
from annotation.language import build_frames
from annotation.language.choice import SENTENCES_A_VERB
from annotation.language.records import FROM_LEXICON
from tests.annotation.language.samples import conllu, knp, read, texts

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
    corpus = english("I", "comb", "my", "beard") + english("king", "comb", "his", "hair")
    assert set(texts("a.conllu", corpus)) == {"The king combs his beard.", "The king combs his hair."}


def test_a_queen_does_not_stand_in_for_him():
    corpus = english("He", "comb", "his", "beard") + english("queen", "comb", "her", "hair")
    assert set(texts("a.conllu", corpus)) == {"The barber combs his beard.", "The queen combs her hair."}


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


@pytest.mark.parametrize(
    ("name", "corpus", "expected"),
    [
        ("a.knp", breaks("私", "卵", "焼く"), "料理人が卵を焼く"),
        ("a.knp", breaks("私", "空港", "建設する"), "会社が空港を建設する"),
        ("a.conllu", english("I", "tighten", "my", "screw"), "The mechanic tightens the screw."),
        ("a.conllu", english("They", "scrub", "the", "truck"), "The driver scrubs the truck."),
    ],
)
def test_without_a_role_in_the_corpus_the_lexicon_or_the_objects_class_gives_one(name, corpus, expected):
    assert texts(name, corpus) == [expected]


@pytest.mark.parametrize(
    ("name", "corpus"),
    [
        ("a.conllu", english("I", "measure", "my", "predicament")),
        ("a.knp", breaks("私", "彼", "殴る")),
        ("a.knp", breaks("少年", "足", "運ぶ")),
    ],
    ids=["unlike", "only pronouns", "idiom"],
)
def test_the_lexicon_stands_in_for_a_poor_use_and_says_so(name, corpus):
    (use,) = read(name, corpus)
    assert texts(name, corpus) == [lexicon.senses(use.language, use.verb)[0].sentence.text]
    assert build_frames([use])[-1].origin == FROM_LEXICON


def test_a_whole_clause_is_kept_though_no_list_knows_its_nouns():
    assert texts("a.conllu", english("alchemist", "grind", "the", "quartz")) == [
        "The alchemist grinds the quartz."
    ]
    assert texts("a.conllu", english("farmer", "sell", "the", "cow")) == ["The farmer sells the cow."]
    assert texts("a.knp", breaks("陶工", "土瓶")) == ["陶工が土瓶を割る"]

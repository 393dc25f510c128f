import tomllib
from pathlib import Path

import pytest

from annotation import lexicon
from annotation.language.english.words import PREPOSITIONS

DATA = Path(lexicon.__file__).with_name("data")
FEATURES = tomllib.loads((DATA / "features.toml").read_text("utf-8"))
EMOTIONS = {key for key, feature in FEATURES.items() if feature["group"] == "emotion"}


@pytest.mark.parametrize("language", ["ja", "en"])
def test_over_2000_predicates_have_sentences_of_their_own_and_change_every_feature(language):
    senses, changed = lexicon.senses(language), set()
    assert len({sense.verb for sense in senses}) > 2000
    assert len({sense.sentence.text for sense in senses}) == len(senses)
    for sense in senses:
        assert "ga" in sense.participants, sense
        assert {a.case for a in sense.sentence.arguments} == set(sense.participants), sense
        assert all(sense.sentence.text[a.start : a.end] == a.word for a in sense.sentence.arguments)
        for participant in sense.participants.values():
            assert not set("*~+") & set(participant.filler.word), sense
            assert participant.feels or EMOTIONS.isdisjoint(participant.changes), sense
            changed.update(participant.changes)
    assert changed == set(FEATURES)
    assert list(lexicon.FEATURES) == list(FEATURES)


def test_english_lines_give_their_prepositions_and_articles():
    senses = lexicon.senses("en")
    assert {
        s.participants["ni"].filler.word.split()[0] for s in senses if "ni" in s.participants
    } <= PREPOSITIONS
    assert {
        "The thief steals the wallet from the tourist.",
        "The student borrows money from a friend.",
        "The girl picks up a coin.",
        "The ice melts.",
    } <= {sense.sentence.text for sense in senses}


def test_a_british_spelling_finds_its_verb():
    british = ["realise", "analyse", "favour", "enrol", "plough", "advise", "pour"]
    american = ["realize", "analyze", "favor", "enroll", "plow", "advise", "pour"]
    assert list(map(lexicon.spelling, british)) == american


def test_a_verb_keeps_the_spelling_that_it_was_asked_in():
    assert lexicon.senses("en", "analyse")[0].sentence.text == "The scientist analyses the data."
    kanji, kana = lexicon.senses("ja", "騙す")[0], lexicon.senses("ja", "だます")[0]
    assert (kanji.sentence.text, kanji.participants) == (
        kana.sentence.text.replace("だます", "騙す"),
        kana.participants,
    )


def test_an_idiom_with_its_own_subject_makes_the_person_a_topic():
    assert lexicon.senses("ja", "腹が立つ")[0].sentence.text == "客は腹が立つ"
    assert "が" in lexicon.senses("ja", "手がける")[0].sentence.text.removesuffix("手がける")


def test_an_unlisted_feature_is_unchanged_or_does_not_apply():
    senses = {sense.sentence.text: sense for sense in lexicon.senses("ja")}
    gift, crying = senses["姉が弟に本をあげる"], senses["子供が泣く"]
    assert (gift.label("ga", "possession"), gift.label("ni", "possession")) == ("decrease", "increase")
    assert (gift.label("ni", "pain"), gift.label("wo", "pain")) == ("no_change", "not_applicable")
    assert (gift.label("wo", "size"), gift.label("ni", "sweetness")) == ("no_change", "not_applicable")
    assert crying.label("ga", "contact") == crying.label("ga", "closeness") == "not_applicable"


@pytest.mark.parametrize(
    ("language", "verb", "case"), [("ja", "温める", "wo"), ("ja", "溶ける", "ga"), ("en", "heat", "wo")]
)
def test_a_verbs_main_sense_has_its_physical_change(language, verb, case):
    assert lexicon.senses(language, verb)[0].label(case, "temperature") == "increase"

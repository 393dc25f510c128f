"""The notation of the two lexicon files."""

import re
import tomllib
from importlib.resources import files

import pytest

from annotation.language.cases import CASES
from annotation.language.english.words import PREPOSITIONS
from annotation.language.records import Filler, Hint
from annotation.language.sentences import compose

DATA = files("annotation") / "data"
FEATURES = tomllib.loads((DATA / "features.toml").read_text("utf-8"))
EMOTIONS = {key for key, feature in FEATURES.items() if feature["group"] == "emotion"}
FILES = {"ja": "lexicon.tsv", "en": "lexicon_en.tsv"}
CELL = re.compile(r"(?P<noun>[^*+\s-][^*+]*?)(?P<feels>\*?)(?P<changes>(?: [+-][a-z_]+)*)")


def senses(language):
    text = (DATA / FILES[language]).read_text("utf-8")
    assert "MODEL-LABELLED" in text.splitlines()[0]
    header, *lines = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    assert header == ["verb", *CASES]
    return [
        (verb, {case: CELL.fullmatch(cell) for case, cell in zip(CASES, cells, strict=False) if cell})
        for verb, *cells in lines
    ]


def sentence(language, verb, cells):
    use = {
        case: Filler(case, cell["noun"].replace("~", ""), 1, form=Hint.BARE if "~" in cell["noun"] else "")
        for case, cell in cells.items()
    }
    return compose(language, verb, use).text


@pytest.mark.parametrize("language", FILES)
def test_cells_are_well_formed_and_every_feature_changes(language):
    changed = set()
    for verb, cells in senses(language):
        assert "ga" in cells, verb
        assert all(cells.values()), verb
        for cell in cells.values():
            features = [change[1:] for change in cell["changes"].split()]
            assert len(set(features)) == len(features), verb
            assert cell["feels"] or EMOTIONS.isdisjoint(features), verb
            changed.update(features)
    assert changed == set(FEATURES)


@pytest.mark.parametrize("language", FILES)
def test_over_2000_predicates_each_have_sentences_of_their_own(language):
    found = senses(language)
    assert len({verb for verb, _ in found}) > 2000
    assert len({sentence(language, *sense) for sense in found}) == len(found)


def test_english_lines_give_their_prepositions_and_articles():
    found = senses("en")
    assert {cells["ni"]["noun"].split()[0] for _, cells in found if "ni" in cells} <= PREPOSITIONS
    assert {
        "The thief steals the wallet from the tourist.",
        "The student borrows money from a friend.",
        "The widow prays for peace.",
        "The girl picks up a coin.",
        "The ice melts.",
    } <= {sentence("en", *sense) for sense in found}

"""What every ranker promises, and the paper's two methods."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from kataribe.core.errors import InputError
from motifs.ranking import BM25, METHODS, Motif, MotifIndex, OneVsRest, Passage, Tale, WordNet, make_ranker
from motifs.ranking.base import NO_ENGLISH, NO_LABELS, NO_WORDS
from tests.motifs.ranking.samples import ICE, INDEX, MILLER, TALES, WINTER, codes

each_method = pytest.mark.parametrize("method", METHODS)
SYNSETS = (
    "  1 The licence.\n"
    "00000001 05 n 02 wyrm 0 dragon 0 001 @ 00000002 n 0000 | a gloss\n"
    "00000002 05 n 01 monster 0 000 | a gloss\n"
)


def suggest(method, tales, tale, **options):
    return make_ranker(method, INDEX).fit(tales).suggest(tale, **options)


@each_method
def test_a_variant_gets_the_label_and_names_the_tale_it_leans_on(method):
    top = suggest(method, TALES, Tale("new", MILLER.replace("goose", "duck"))).suggestions[0]
    assert (top.code, top.neighbours) == ("N511", ("miller",))


@each_method
def test_evidence_counts_code_points_of_the_original(method):
    tales = [*TALES, Tale("ice", "A bear lost his tail in the ice.", accepted=["K1021"])]
    top = suggest(method, tales, Tale("new", WINTER)).suggestions[0]
    assert (top.code, WINTER[top.start : top.end]) == ("K1021", ICE)


@each_method
def test_a_tales_own_decisions_change_nothing_in_its_suggestions(method):
    tale = TALES[2]
    other = replace(tale, accepted=["A700"], rejected=["D195"], passages=[Passage(0, 30, ["K11"])])
    before = suggest(method, TALES, tale)
    after = suggest(method, [other if each is tale else each for each in TALES], other)
    assert codes(before) == codes(after)
    assert [each.score for each in before.suggestions] == pytest.approx(
        [each.score for each in after.suggestions]
    )


@each_method
@pytest.mark.parametrize(
    "twin",
    [
        Tale("miller", f"{MILLER} The text was corrected."),
        Tale("copy", f" {MILLER.upper()}\n"),
        Tale("dutch", "De molenaar maalde gerst voor de abt.", "nl", translation=MILLER),
    ],
)
def test_a_copy_or_translation_does_not_lend_its_labels(method, twin):
    assert "N511" not in codes(suggest(method, TALES, twin))


@each_method
@pytest.mark.parametrize(
    ("text", "problem"), [("", NO_WORDS), ("?! 123", NO_WORDS), ("熊は氷の穴で魚を釣った。", NO_ENGLISH)]
)
def test_an_unreadable_tale_gets_a_reason_and_no_noise(method, text, problem):
    ranking = suggest(method, TALES, Tale("new", text))
    assert (ranking.suggestions, ranking.problem) == ((), problem)


@each_method
def test_dutch_words_are_not_taken_for_english_ones(method):
    assert suggest(method, TALES, Tale("new", "De wolf is in het bed.", "nl")).problem == NO_ENGLISH


@each_method
def test_labelled_tales_in_the_same_language_need_no_translation(method):
    tales = [*TALES, Tale("ja", "熊は氷の穴に尻尾を入れて魚を釣った。", "ja", accepted=["K1021"])]
    assert (
        codes(suggest(method, tales, Tale("new", "猿が氷の穴で尻尾を使って魚を釣った。", "ja")))[0] == "K1021"
    )


@each_method
def test_a_translation_is_read_and_evidence_stays_in_the_original(method):
    text = "Het was een heel lange en koude winter dat jaar. De haas en de schildpad liepen om het hardst."
    english = "It was a very long and cold winter that year. The hare and the tortoise ran a race."
    top = suggest(method, TALES, Tale("new", text, "nl", english)).suggestions[0]
    assert (top.code, text[top.start : top.end]) == ("K11", text[49:])


@each_method
def test_skip_and_top(method):
    tale = Tale("new", "The princess, the frog, the hare, the wolf and the lion.")
    found = codes(suggest(method, TALES, tale, top=3))
    assert codes(suggest(method, TALES, tale, top=2, skip=[found[0], "unknown"])) == found[1:]


@each_method
def test_any_text_gives_a_ranking(method):
    ranker = make_ranker(method, INDEX).fit(TALES)

    @settings(max_examples=40, derandomize=True, deadline=None)
    @given(st.lists(st.text() | st.sampled_from(["fox ", ". A", "\r\n", "\ud800"])).map("".join), st.text())
    def check(text, translation):
        ranking = ranker.suggest(Tale("new", text, "", translation))
        assert bool(ranking.problem) != bool(ranking.suggestions)
        assert all(0 <= s.start < s.end <= len(text) and math.isfinite(s.score) for s in ranking.suggestions)

    check()


@each_method
def test_odd_collections_fit(method):
    tales = [
        Tale(1, "", accepted=["K11"]),
        Tale(2, "A hare.", accepted=["Z9"], rejected=["K11"]),
        Tale(3, "…"),
    ]
    index = MotifIndex([Motif("K11", "A hare races.", parent="K11")])
    assert codes(clone(make_ranker(method, index)).fit(tales).suggest(Tale(4, "The hare."))) == ["K11"]


def test_an_empty_index_and_an_unknown_method_are_refused():
    with pytest.raises(InputError, match="empty"):
        BM25(MotifIndex([])).fit(TALES)
    with pytest.raises(InputError, match="hybrid, bm25, ovr"):
        make_ranker("magic", INDEX)


def test_bm25_is_the_textbook_formula():
    index = MotifIndex([Motif("A1", "fox fox wolf"), Motif("A2", "wolf"), Motif("A3", "bear hare")])
    top = BM25(index, k=1.2, b=0.75).fit([]).suggest(Tale(1, "fox", "en")).suggestions[0]
    assert top.score == pytest.approx(math.log(1 + 2.5 / 1.5) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2)))
    assert BM25(index, printed_idf=True).fit([]).suggest(Tale(1, "wolf", "en")).suggestions[0].score < 0


def test_bm25_pools_captions_with_tales_only_where_types_recur():
    tale = Tale("new", "The hare met a bear on the ice.")
    for tales, pooled in ((TALES[:3], True), (TALES, False)):
        found = [BM25(INDEX, pooled=each).fit(tales).suggest(tale) for each in (None, pooled, not pooled)]
        assert found[0] == found[1] != found[2]


def test_wordnet_adds_synonyms_and_hypernyms(tmp_path):
    (tmp_path / "data.noun").write_text(SYNSETS)
    ranker = BM25(INDEX, wordnet=WordNet(tmp_path)).fit([])
    assert (
        codes(ranker.suggest(Tale(1, "wyrm", "en")))[0]
        == codes(ranker.suggest(Tale(1, "monsters", "en")))[0]
        == "B11"
    )
    assert BM25(INDEX).fit([]).suggest(Tale(1, "monsters", "en")).problem


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, len(SYNSETS)), st.text(max_size=5))
def test_any_wordnet_file_is_read_or_refused(tmp_path_factory, cut, junk):
    folder = tmp_path_factory.mktemp("wordnet")
    (folder / "data.noun").write_bytes((SYNSETS[:cut] + junk + SYNSETS[cut + 3 :]).encode())
    try:
        assert "dragon" in WordNet(folder).expand("dragons")
    except InputError as error:
        assert str(folder) in str(error)


@pytest.mark.parametrize("features", ["bow", "tfidf1", "tfidf2"])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_one_vs_rest_ranks_chapters(features, penalty):
    ranker = OneVsRest(INDEX, level="chapter", features=features, penalty=penalty, C=10).fit(TALES)
    assert codes(ranker.suggest(Tale("new", "The frog was a prince.")))[0] == "D"


def test_tfidf_selection_drops_words():
    sizes = [
        len(OneVsRest(INDEX, features=f).fit(TALES).models_[frozenset()].columns) for f in ("bow", "tfidf1")
    ]
    assert sizes[0] > sizes[1] > 0


def test_one_vs_rest_knows_only_labelled_motifs():
    assert "K1021" not in codes(suggest("ovr", TALES, Tale("new", f"{ICE} A fox came.")))
    assert suggest("ovr", [], Tale("new", ICE)).problem == NO_LABELS

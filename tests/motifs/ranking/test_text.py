import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motifs.ranking import Motif, MotifIndex, language_of, sentences
from motifs.ranking.text.segmentation import terms, windows


@pytest.mark.parametrize(
    "parts",
    [
        ["Mr. Fox met St. Peter. ", '"Who is there?" he asked. ', "Nobody."],
        ["昔々、狐がいた。", "「誰だ。」と聞いた。", "「私だ！」", "終わり"],
        ["یکی بود یکی نبود. ", "روباه کجا رفت؟ ", "به خانه رفت."],
        ["A title\r\n\r\n", "A line\r\nthat goes on."],
    ],
)
def test_sentences(parts):
    text = "".join(parts)
    assert [text[start:end] for start, end in sentences(text)] == [part.strip() for part in parts]


@pytest.mark.parametrize("text", ["word " * 5000, "あ" * 20000, "x" * 20000, "." * 20000])
def test_text_without_sentences_is_cut_into_short_windows(text):
    assert max(end - start for start, end in windows(text)) <= 1800


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=8) | st.sampled_from([". ", "。", "\n\n", "a b, c " * 20])).map("".join))
def test_windows_hold_all_of_any_text_once(text):
    assert "".join("".join(text[start:end] for start, end in windows(text)).split()) == "".join(text.split())


def test_terms():
    assert terms("The wolves were transformed") == terms("wolf transformation")
    assert terms("كتاب علي", "fa") == terms("کتاب علی", "fa")
    assert terms("尻尾の釣り", "ja") == ["尻尾", "尾の", "の釣", "釣り"]


@pytest.mark.parametrize(
    ("text", "tag", "language"),
    [
        ("sour grapes", "", "en"),
        ("Anansi and the Nyame", "", "en"),
        ("Er was eens een koning die drie dochters had.", "", ""),
        ("Es war einmal ein König, der hatte drei Töchter.", "", ""),
        ("昔々あるところに", "en", ""),
        ("یکی بود", "fa-IR", "fa"),
        ("A fox.", "EN_gb", "en"),
    ],
)
def test_language(text, tag, language):
    assert language_of(text, tag) == language


def test_the_tree_passes_through_headings_gaps_and_loops():
    index = MotifIndex(
        [
            Motif("K", "Deceptions", heading=True),
            Motif("K0-K99", "Contests", "K", heading=True),
            Motif("K11", "Race", "K0-K99"),
            Motif("K11.2.1", "Its parent is missing"),
            Motif("K11", "A second time"),
            Motif("mine", "A local motif", "K11"),
            Motif("loop", "A loop", "loop"),
        ]
    )
    assert index.codes == ["K11", "K11.2.1", "mine", "loop"]
    assert index.parents.tolist() == [-1, 0, 0, -1]
    assert [index.chapters[at] for at in index.chapter_of] == ["K", "K", "K", "?"]
    assert index.locate(["K0-K99"], "chapter") == index.locate(["mine"], "chapter")

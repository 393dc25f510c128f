"""Where a passage goes when its text is corrected."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from motifs.tales.offsets import Shift
from tests.motifs.helpers import SEEDED

# Few words, so that sentences often begin and end alike.
SENTENCE = st.lists(st.sampled_from(["he", "the", "lion", "room", "鶴", "شیر"]), min_size=1, max_size=5).map(
    lambda words: f"He {' '.join(words)}."
)
SENTENCES = st.lists(SENTENCE, max_size=4)
OFTEN = settings(SEEDED, max_examples=150)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a 😀 [b c] d", "𠮷𠮷 a 😀 [b c] d"),
        ("one\r\n[two\r\nthree]\r\nfour", "one\n[two\nthree]\nfour"),
        ("the fox ran. [the fox ran.] end", "Lo! the fox ran. [the fox ran.] The end"),
        ("he [climbd the rope] fast", "she [climbed the long rope] fast"),
        ("شیر [در چاه] پرید", "آن شیر بزرگ [در چاه] پرید"),
        ("昔、[鶴が来た]。", "大昔、[鶴が飛んで来た]。"),
        ("[Up she went.] A b c d e f.", "A b c d e f. [Up she went.]"),
        ("[He entered the lion's room].", "He slept until noon. [He entered the lion's room]."),
        ("[He entred the lion's room].", "He slept until noon. [He entered the lion's room]."),
        ("He slept. [He entred the lion's room].", "[He entered the lion's room]."),
        ("He entered the cave. [He entered the room.] Night fell.", "[He entered the room.] Night fell."),
        ("[He entered the room.] He entered the cave. Night fell.", "[]He entered the cave. Night fell."),
        ("[狐は山へ帰った。]", "狐は昼まで寝た。[狐は山へ帰った。]"),
        ("[The fox] ran off.", "The fox slept. [The fox] ran off, fast."),
        ("One: who goes there? Two: [who goes there?] End", "One: who goes there? Two: [who goes here?] End"),
        ("One: who is it? Two: [who is it?] End", "Two: [who is it?] End"),
        ("The cattle ate. A [cat] sat.", "[]The cattle ate."),
        ("keep [this goes] keep", "[]keep keep"),
        ("keep [this goes] keep", "[]keep unrelated keep"),
    ],
)
def test_a_passage_follows_its_words(old, new):
    def marked(text):
        return text.replace("[", "").replace("]", ""), (text.index("["), text.index("]") - 1)

    (before, place), (after, expected) = marked(old), marked(new)
    assert Shift(before, after)(*place) == expected


@SEEDED
@given(st.text("ab 😀\r\n鶴", min_size=1), st.text("ab 😀\r\n鶴"), st.data())
def test_a_moved_passage_is_always_inside_the_new_text(old, new, data):
    start = data.draw(st.integers(0, len(old) - 1))
    begin, end = Shift(old, new)(start, data.draw(st.integers(start + 1, len(old))))
    assert (begin, end) == (0, 0) or 0 <= begin < end <= len(new)


@OFTEN
@given(SENTENCES, SENTENCE, SENTENCES, SENTENCES, SENTENCES)
def test_a_passage_stays_on_its_words_whatever_happens_around_it(before, quote, after, new_before, new_after):
    assume(quote not in before + after)  # Otherwise the change can be a correction of one copy of a refrain.
    old, new = " ".join([*before, quote, *after]), " ".join([*new_before, quote, *new_after])
    start = sum(len(sentence) + 1 for sentence in before)
    begin, end = Shift(old, new)(start, start + len(quote))
    assert new[begin:end] == quote


@OFTEN
@given(st.text("ab. \n鶴", min_size=1, max_size=30), st.text("ab. \n鶴", max_size=9), st.data())
def test_any_selection_survives_an_edit_outside_it(old, inserted, data):
    start = data.draw(st.integers(0, len(old) - 1))
    end = data.draw(st.integers(start + 1, len(old)))
    cuts = data.draw(st.sampled_from([st.integers(0, start), st.integers(end, len(old))]))
    first, last = sorted([data.draw(cuts), data.draw(cuts)])
    new = old[:first] + inserted + old[last:]
    begin, stop = Shift(old, new)(start, end)
    assert new[begin:stop].split() == old[start:end].split()


@OFTEN
@given(st.lists(SENTENCE, min_size=2, max_size=6, unique=True), st.data())
def test_deleting_a_sentence_moves_no_passage_to_another(sentences, data):
    deleted = data.draw(st.sampled_from(sentences))
    old, new = " ".join(sentences), " ".join(each for each in sentences if each != deleted)
    shift = Shift(old, new)
    for sentence in sentences:
        begin, end = shift(old.index(sentence), old.index(sentence) + len(sentence))
        assert new[begin:end] == ("" if sentence == deleted else sentence)

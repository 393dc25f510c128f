"""Carrying passages over to a corrected text."""

import heapq
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, product

from motifs.models import Decision

Span = tuple[int, int]
GONE = 0, 0

# A character at a time where words have no spaces between them.
_LETTER = r"[^\W\u0e00-\u0eff\u3040-\u9fff\U00020000-\U0003ffff]"
_TOKEN = re.compile(rf"{_LETTER}+|\S")
_INSIDE_WORD = re.compile(rf"(?<={_LETTER})(?={_LETTER})")
_CONTEXT_WORDS = 200
_COPIES = 12  # Of a passage that is repeated more often, only the nearest copies are compared.


class _Words:
    """A text as its words, so that spacing and line ends do not matter."""

    def __init__(self, text: str) -> None:
        found = list(_TOKEN.finditer(text))
        self.text, self.words = text, [word[0] for word in found]
        self.starts, self.ends = [word.start() for word in found], [word.end() for word in found]

    def within(self, span: Span) -> Span:
        """Return the numbers of the first word that the characters touch and of the one after the last."""
        return bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1])

    def around(self, span: Span) -> tuple[list[str], list[str]]:
        """Return the words before and after, nearest first. An empty word marks the edge of the text."""
        first, stop = self.within(span)
        before = self.words[max(first - _CONTEXT_WORDS, 0) : first]
        return [*reversed(before), ""], [*self.words[stop : stop + _CONTEXT_WORDS], ""]

    def copies(self, quote: str) -> list[Span]:
        """Find every place that holds the quote, however it is spaced."""
        pattern = r"\s+".join(map(re.escape, quote.split()))
        return [found.span(1) for found in re.finditer(f"(?=({pattern}))", self.text)]

    def cuts_word(self, span: Span) -> bool:
        return any(_INSIDE_WORD.match(self.text, edge) for edge in span)


class Shift:
    """A shift maps passages to a corrected text. One whose words still stand stays on them."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = _Words(old), _Words(new)
        # For each old word: the new words that stand for it, and whether it is unchanged.
        self.places: list[tuple[int, int, bool]] = []
        self.deletions: list[Span] = []
        for kind, first, last, begin, end in _align(self.old.words, self.new.words):
            for step in range(last - first):
                word_for_word = last - first == end - begin
                place = (begin + step, begin + step + 1) if word_for_word else (begin, end)
                self.places.append((*place, kind == "equal"))
            if kind == "delete":
                self.deletions.append((first, last))
        self.kept = [0, *accumulate(same for _, _, same in self.places)]

    def __call__(self, start: int, end: int) -> Span:
        """Return the passage's new place, or (0, 0) if it is gone."""
        span, quote = (start, end), self.old.text[start:end]
        first, stop = self.old.within(span)
        if first >= stop:
            return GONE
        aligned = self._aligned(span)
        copies = [
            copy
            for copy in self.new.copies(quote)
            # “cat” does not stand in a distant “cattle”.
            if self.old.cuts_word(span) or not self.new.cuts_word(copy) or aligned[0] <= copy[0] < aligned[1]
        ]
        copies = heapq.nsmallest(_COPIES, copies, key=lambda copy: abs(copy[0] - aligned[0]))
        if not copies:
            return self._reworded(span)
        if own := self._own_copy(span, copies):
            return self._with_spaces(own, quote)
        other = max(copies, key=lambda copy: self._likeness(span, copy))
        return self._corrected_in_place(span, other) or self._with_spaces(other, quote)

    def point(self, offset: int) -> int:
        """Return where the word at or after an offset now begins."""
        word = bisect_right(self.old.ends, offset)
        begin = self.places[word][0] if word < len(self.places) else len(self.new.words)
        return self.new.starts[begin] if begin < len(self.new.words) else len(self.new.text)

    def _corrected_in_place(self, span: Span, other: Span) -> Span | None:
        """Find the one copy of a refrain that was corrected, between the same neighbours as before."""
        place = self._reworded(span)
        if self._similarity(span, place) < 0.75 or max(place[0], other[0]) < min(place[1], other[1]):
            return None
        sides = list(map(_shared_start, self.old.around(span), self.new.around(place)))
        return place if all(sides) and sum(sides) > self._likeness(span, other) else None

    def _aligned(self, span: Span) -> Span:
        """Return where the alignment puts the words. It is empty if it has deleted them."""
        first, stop = self.old.within(span)
        begin, end = self.places[first][0], self.places[stop - 1][1]
        start = self.new.starts[begin] if begin < len(self.new.words) else len(self.new.text)
        return start, self.new.ends[end - 1] if begin < end else start

    def _likeness(self, span: Span, copy: Span) -> int:
        """Count the neighbouring words that an old place and a new one have in common."""
        return sum(map(_shared_start, self.old.around(span), self.new.around(copy)))

    def _own_copy(self, span: Span, copies: list[Span]) -> Span | None:
        """Pair the old copies of the words with the new ones by their surroundings, likeliest pair first."""
        quote = self.old.text[span[0] : span[1]]
        own = span[0] + len(quote) - len(quote.lstrip()), span[0] + len(quote.rstrip())
        rivals = heapq.nsmallest(_COPIES, self.old.copies(quote), key=lambda copy: abs(copy[0] - own[0]))
        pairs = sorted(
            product(rivals, copies),
            key=lambda pair: (-self._likeness(*pair), abs(self._aligned(pair[0])[0] - pair[1][0])),
        )
        while pairs:
            old, new = pairs[0]
            if old == own:
                return new
            pairs = [pair for pair in pairs if pair[0] != old and pair[1] != new]
        return None

    def _with_spaces(self, copy: Span, quote: str) -> Span:
        """Give the copy the spaces that the quote had at its ends, if they are still there."""
        start = copy[0] - (len(quote) - len(quote.lstrip()))
        return (start, start + len(quote)) if start >= 0 and self.new.text.startswith(quote, start) else copy

    def _reworded(self, span: Span) -> Span:
        """Find a passage whose own words were changed, if enough of it is left."""
        first, stop = self.old.within(span)
        begin, end = self.places[first][0], self.places[stop - 1][1]
        if begin >= end or any(self._could_cover(deletion, first, stop) for deletion in self.deletions):
            return GONE
        begin, end = self._fitted(self.old.words[first:stop], begin, end)
        start, finish = self.new.starts[begin], self.new.ends[end - 1]
        if self.old.words[first] == self.new.words[begin]:
            start += max(span[0] - self.old.starts[first], 0)
        if self.old.words[stop - 1] == self.new.words[end - 1]:
            finish -= max(self.old.ends[stop - 1] - span[1], 0)
        mostly_kept = self.kept[stop] - self.kept[first] > (stop - first) / 2
        alike = mostly_kept or self._similarity(span, (start, finish)) >= 0.5
        return (start, finish) if alike and start < finish else GONE

    def _similarity(self, span: Span, place: Span) -> float:
        before, after = self.old.text[span[0] : span[1]], self.new.text[place[0] : place[1]]
        return SequenceMatcher(None, before[:2000], after[:2000], autojunk=False).ratio()

    def _could_cover(self, deletion: Span, first: int, stop: int) -> bool:
        """Say whether a deletion may be the passage's, since like words beside it shift its alignment."""
        words, length = self.old.words, deletion[1] - deletion[0]
        start = min(max(deletion[0], stop - length), first)
        low, high = sorted((start, deletion[0]))
        return length >= stop - first and words[low:high] == words[low + length : high + length]

    def _fitted(self, words: list[str], begin: int, end: int) -> Span:
        """Move the ends to where the passage's first and last words are.

        The alignment may have given those to a new sentence beside it that begins or ends alike.
        """
        new = self.new.words
        if max(len(words), end - begin) > 2 * _CONTEXT_WORDS:
            return begin, end

        def fit(span: Span) -> tuple[int, int]:
            blocks = SequenceMatcher(
                None, words, new[span[0] : span[1]], autojunk=False
            ).get_matching_blocks()
            return sum(block.size for block in blocks), span[0] - span[1]

        near = range(max(begin - 2, 0), min(end + 2, len(new)))
        begins = [begin, *(at for at in near if new[at] == words[0] and at < end)]
        begin = max(begins, key=lambda at: fit((at, end)))
        ends = [end, *(at + 1 for at in near if new[at] == words[-1] and at >= begin)]
        return begin, max(ends, key=lambda at: fit((begin, at)))

    def move(self, decision: Decision) -> None:
        """Move a decision's passage. If that is gone, it holds for the whole tale and keeps its quote."""
        decision.start, decision.end = self(decision.start, decision.end)
        decision.in_translation &= decision.end > 0
        decision.quote = self.new.text[decision.start : decision.end] or decision.quote

    def restored(self, quote: str) -> Span:
        """Find the words of a passage that was gone, if the correction has brought them back."""
        copies = [] if self.old.copies(quote) else self.new.copies(quote)
        return copies[0] if len(copies) == 1 and not self.new.cuts_word(copies[0]) else GONE


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    shorter = min(len(one), len(other))
    return next((at for at in range(shorter) if one[at] != other[at]), shorter)


def _align(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    """Return difflib's opcodes. It is given only the part that differs, so a small correction is quick."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    matcher = SequenceMatcher(None, old[head:old_end], new[head:new_end], autojunk=new_end - head > 3000)
    middle = [(kind, a + head, b + head, c + head, d + head) for kind, a, b, c, d in matcher.get_opcodes()]
    return [("equal", 0, head, 0, head), *middle, ("equal", old_end, len(old), new_end, len(new))]

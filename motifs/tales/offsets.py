"""Carrying passages over to a corrected text."""

import re
from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher
from itertools import accumulate

from motifs.models import Decision

# A character at a time where words have no spaces between them.
_TOKEN = re.compile(r"[^\W\u3040-\u9fff\U00020000-\U0003ffff]+|\S")


class Shift:
    """Aligns two versions of a text by their words, so that spacing and line ends do not matter."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        before, after = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
        self.starts, self.ends = [word.start() for word in before], [word.end() for word in before]
        self.spans = [word.span() for word in after]
        # For each old word: the new words that stand for it, and whether it is unchanged.
        self.places: list[tuple[int, int, bool]] = []
        for kind, first, last, begin, end in _align([w[0] for w in before], [w[0] for w in after]):
            for step in range(last - first):
                word_for_word = last - first == end - begin
                place = (begin + step, begin + step + 1) if word_for_word else (begin, end)
                self.places.append((*place, kind == "equal"))
        self.kept = [0, *accumulate(same for _, _, same in self.places)]

    def __call__(self, start: int, end: int) -> tuple[int, int]:
        """(0, 0) if the passage is gone."""
        first, last = bisect_right(self.ends, start), bisect_left(self.starts, end) - 1
        if first > last:
            return 0, 0
        (begin, _, same_start), (_, stop, same_end) = self.places[first], self.places[last]
        found = 0, 0
        if begin < stop:
            found = (
                self.spans[begin][0] + same_start * max(start - self.starts[first], 0),
                self.spans[stop - 1][1] - same_end * max(self.ends[last] - end, 0),
            )
        if self.kept[last + 1] - self.kept[first] > (last - first) / 2:
            return found
        quote = self.old[start:end]
        if self.old.count(quote) == self.new.count(quote) == 1:  # It was moved.
            return self.new.index(quote), self.new.index(quote) + len(quote)
        alike = SequenceMatcher(None, quote[:2000], self.new[found[0] : found[1]][:2000]).ratio() >= 0.5
        return found if alike else (0, 0)

    def move(self, decision: Decision) -> None:
        """One whose passage is gone holds for the whole tale, and keeps the old wording."""
        decision.start, decision.end = self(decision.start, decision.end)
        decision.in_translation &= decision.end > 0
        decision.quote = self.new[decision.start : decision.end] or decision.quote


def _align(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    """difflib's opcodes. It sees only the part that differs, which keeps a small correction quick."""
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    old_end, new_end = len(old) - tail, len(new) - tail
    matcher = SequenceMatcher(None, old[head:old_end], new[head:new_end], autojunk=new_end - head > 3000)
    middle = [(kind, a + head, b + head, c + head, d + head) for kind, a, b, c, d in matcher.get_opcodes()]
    return [("equal", 0, head, 0, head), *middle, ("equal", old_end, len(old), new_end, len(new))]

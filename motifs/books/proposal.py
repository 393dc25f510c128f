"""Proposing where a book's tales begin, and which of its parts are no tales.

Lines that look alike form a family. The most explicit family that cuts the book into tales is taken, and
gives way only to one that divides its parts further, as the tales do in a book of several sections.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from motifs.books import titles
from motifs.books.book import Book, Part
from motifs.books.titles import Heading

# What Project Gutenberg and Aozora Bunko put before and after a book.
_OPENING = re.compile(
    r"^\*{3} ?START OF TH.*|^-{20,}\n【テキスト中に現れる記号について】(?s:.*?)^-{20,}", re.MULTILINE
)
_CLOSING = re.compile(r"^(?:End of (?:the |this )?Project Gutenberg|\*{3} ?END OF TH|底本：)", re.MULTILINE)
_WEAK = ("spaced", "short", "sentence")


def propose(book: Book) -> list[Part]:
    """Return parts that cover the whole text. A book in which no titles are found is one tale."""
    opening = _OPENING.search(book.text)
    start = opening.end() if opening else 0
    closing = _CLOSING.search(book.text, start)
    end = closing.start() if closing else len(book.text)
    cutter = _Cutter(
        book.text, start, end, [each for each in titles.headings(book) if start <= each.start < end]
    )
    numbers = [each for each in titles.numbered_paragraphs(book) if start <= each.start < end]
    parts = cutter.best() or cutter.best(recurring=True) or cutter.cut(numbers)
    if len(_tales(parts)) < 2:
        parts = [_Piece(None, start, end)]
    proposed = [Part(0, 0, keep=False)] if start else []
    for piece in parts:
        heading = piece.heading
        matter = heading and (heading.is_front or heading.is_back) and piece.length > 40
        if piece.keep or matter or not proposed or proposed[-1].keep:
            proposed.append(Part(piece.start, piece.body, heading.title if heading else "", piece.keep))
    proposed[0].start = 0
    return proposed + ([Part(end, end, keep=False)] if closing and end > start else [])


@dataclass
class _Piece:
    heading: Heading | None
    start: int
    end: int
    keep: bool = True

    @property
    def body(self) -> int:
        return self.heading.end if self.heading else self.start

    @property
    def length(self) -> int:
        return self.end - self.body


def _tales(pieces: list[_Piece]) -> list[Heading]:
    return [piece.heading for piece in pieces if piece.keep and piece.heading]


@dataclass
class _Cutter:
    text: str
    start: int
    end: int
    headings: list[Heading]

    def best(self, recurring: bool = False) -> list[_Piece]:
        """Return the best division. Headings that recur, such as “II”, count only with `recurring`."""
        best: list[_Piece] = []
        above: list[Heading] = []
        for name, family in self._families():
            pieces = self.cut(family)
            found, known = _tales(pieces), _tales(best)
            names = {each.title for each in found}
            recurs = len(names) <= len(found) / 2 and not (recurring and not known)
            growth, share = (2.5, 0.97) if name.startswith(_WEAK) else (1.5, 0.8)
            if recurs or len(names) < max(2, len(known) * growth):
                continue
            if not known or _divides(found, best, share):
                above += [each for each in known if each not in family and self._stands_above(each, found)]
                best = self.cut(family, above)
        return best

    def _families(self) -> Iterator[tuple[str, list[Heading]]]:
        families: dict[str, list[Heading]] = {}
        for each in self.headings:
            names = [f"level {each.level}"] if each.level else []
            names += each.looks - {"spaced"}
            is_sentence = titles.ends_sentence(each.title) and each.looks <= {"short"}
            if each.number:  # A numbered sentence is more likely a footnote.
                names.append(f"{'sentence' if is_sentence and each.words else 'number'} {each.number.scheme}")
            if "spaced" in each.looks and ("short" in each.looks or each.title.istitle()):
                names.append("spaced")
            for name in names:
                families.setdefault(name, []).append(each)
        for kind in ("level", "size", "number", "bold", "centred", "listed", "marked", "capitals", *_WEAK):
            for name in sorted((name for name in families if name.startswith(kind)), reverse=kind == "size"):
                yield name, families[name] if kind == "level" else self._completed(_typical(families[name]))

    def _completed(self, family: list[Heading]) -> list[Heading]:
        """Add the titles that lack only the family's mark, such as a tale with no number or “3a”."""
        members, shared = set(family), _shared_looks(family)
        return [
            each for each in self.headings if each in members or (len(shared) > 1 and shared <= each.looks)
        ]

    def _stands_above(self, heading: Heading, tales: list[Heading]) -> bool:
        """Tell the heading of a section from that of a chapter within a tale."""
        is_larger = any(look.startswith("size") for look in heading.looks)
        opens = any(0 <= tale.start - heading.end < 10 for tale in tales)
        return bool(heading.level or heading.is_division or is_larger or opens)

    def cut(self, family: list[Heading], above: list[Heading] | None = None) -> list[_Piece]:
        """Cut at the family's headings, at those above them, and at the front and back matter."""
        if not family:
            return []
        members, level = set(family), max(each.level for each in family)
        higher = {each for each in self.headings if 0 < each.level < level or each.is_division} - members
        higher |= set(above or ())
        matter = self._matter(family)
        cuts = sorted(members | higher | matter, key=lambda each: each.start)
        starts = [self.start, *(each.start for each in cuts), self.end]
        pieces = [_Piece(each, *span) for each, span in zip([None, *cuts], pairwise(starts), strict=True)]
        for piece, following in pairwise([*pieces, pieces[0]]):
            introduces = piece.heading in higher and following.heading in members
            is_matter = piece.heading and (piece.heading.is_front or piece.heading.is_back)
            piece.keep = not (is_matter or introduces) and _is_prose(self.text[piece.body : piece.end])
        _drop_front(pieces)
        self._drop_back(pieces)
        return [piece for piece in pieces if piece.heading or self.text[piece.start : piece.end].strip()]

    def _matter(self, family: list[Heading]) -> set[Heading]:
        """Return the headings of prefaces, notes and the like. Notes under each tale stay with it."""
        found = [each for each in self.headings if each.is_front or each.is_back]
        found = [each for each in found if each.level or each.looks]
        inner = Counter(each.words for each in found if each.start > family[0].start)
        shared = _shared_looks(family)
        level = max(each.level for each in family)
        return {
            each
            for each in found
            if each.start < family[0].start
            or (0 < each.level <= level)
            or (inner[each.words] == 1 and not 0 < level < each.level)
            or (not level and shared and shared <= each.looks)
        }

    def _drop_back(self, pieces: list[_Piece]) -> None:
        """Drop the notes at the end, whose headings repeat the tales' titles or numbers."""
        backs = [at for at, piece in enumerate(pieces) if piece.heading and piece.heading.is_back]
        for at, stop in pairwise([*backs, len(pieces)]):
            earlier, later = _tales(pieces[:at]), _tales(pieces[at:stop])
            late = pieces[at].start - self.start > (self.end - self.start) * 0.4
            if _repeats(later, earlier) > len(later) / 2 if len(earlier) > 1 else late:
                for each in pieces[at:stop]:
                    each.keep = False
        kept, seen = [piece for piece in pieces if piece.keep and piece.heading], set()
        for at, heading in enumerate(_tales(kept)):  # They may have no heading of their own.
            if len(kept) - at >= max(3, at / 2) and all(each.words in seen for each in _tales(kept[at:])):
                if sum(each.length for each in kept[at:]) < sum(each.length for each in kept[:at]) / 2:
                    for each in kept[at:]:
                        each.keep = False
                return
            seen |= {heading.words} - {""}


def _shared_looks(family: list[Heading]) -> set[str]:
    return set.intersection(*(each.looks for each in family)) - {"short"} if family else set()


def _typical(family: list[Heading]) -> list[Heading]:
    """Leave out a shout or an inscription: it ends as a sentence, or has no room, where the others differ."""
    spaced = sum("spaced" in each.looks for each in family) > len(family) * 0.6
    stopped = sum(each.title.endswith((".", "!", "。")) for each in family) > len(family) * 0.6
    return [
        each
        for each in family
        if each.looks & {"spaced", "short"}
        or each.number
        or (not spaced and (stopped or not each.title.endswith((".", "!", "。"))))
    ]


def _is_prose(text: str) -> bool:
    lines = text[:3000].splitlines()
    return (
        titles.width(text[:3000].strip()) > 30
        and any(titles.ends_sentence(line) or titles.width(line) > 60 for line in lines)
    ) or len(text.strip()) > 1000


def _divides(tales: list[Heading], pieces: list[_Piece], share: float) -> bool:
    """Return whether nearly all the text of the pieces stands under these headings."""
    starts, covered, kept = [each.start for each in tales], 0, [piece for piece in pieces if piece.keep]
    for piece in kept:
        first = bisect_left(starts, piece.body)
        if first < len(starts) and starts[first] < piece.end:
            covered += piece.end - starts[first]
    return covered >= share * sum(piece.length for piece in kept)


def _drop_front(pieces: list[_Piece]) -> None:
    """Drop the title page and what else is short and comes before the preface or the first tale."""
    kept = [piece for piece in pieces if piece.keep]
    usual = median(piece.length for piece in kept) if kept else 0
    front = next((piece.start for piece in pieces if piece.heading and piece.heading.is_front), 0)
    for piece in kept:
        limit = min(1500, usual / 2) if piece.start < front or not piece.heading else min(300, usual / 8)
        if piece.length < limit and not (piece.heading and piece.heading.number):
            piece.keep = False
        elif piece.heading:
            return


def _repeats(later: list[Heading], earlier: list[Heading]) -> int:
    words = {each.words for each in earlier} - {""}
    numbers = {each.number.value for each in earlier if each.number}
    names = [set(each.split()) - {"the", "a", "and", "of"} for each in words]
    return sum(
        each.words in words
        or bool(each.number and (each.number.value in numbers or not numbers))
        or any(len(name & set(each.words.split())) > len(name) * 0.6 for name in names)
        for each in later
    )

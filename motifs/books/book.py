"""A document as lines that remember how they were set, and the parts that it is cut into."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from motifs.tales.records import printable

PageStarts = Sequence[Sequence[Any]]  # Pairs of an offset and the number of the page that begins there.

# As transcribers mark a new page: [Pg 12], [p. xii] or {12}.
_PAGE = re.compile(r"\[(?:Pg\.?|[Pp]age|p\.) ?(\d{1,4}|[ivxlc]{1,8})\]|\{(\d{1,4})\}|\x01([^\x02]*)\x02")


def page_mark(number: object) -> str:
    """Return what a reader puts into a line where a page begins."""
    return f"\x01{number}\x02"


@dataclass
class Line:
    """A line of a text file, or a paragraph of a Word document or a PDF."""

    text: str
    gap: int = 0  # The empty lines before it.
    apart: bool = False  # It begins a page, or has unusual room above it.
    level: int = 0  # As a heading, if the file says that it is one. 1 is the highest.
    size: float = 0
    bold: bool = False
    centred: bool = False
    listed: bool = False  # Word numbers it, and the number is no part of its text.
    notes: dict[str, list[str]] = field(default_factory=dict)
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass
class Part:
    """A stretch of a book up to the next part. Its heading stands between `start` and `body`."""

    start: int
    body: int
    title: str = ""
    keep: bool = True


class Book:
    def __init__(self, lines: Iterable[Line]) -> None:
        self.lines: list[Line] = []
        self.page_starts: list[tuple[int, str]] = []
        pieces, length, gap, apart, after_mark = [], 0, 0, False, False
        for line in lines:
            gap, apart = gap + line.gap, apart or line.apart
            line.start = length + (gap + 1 if self.lines else 0)
            marked, line.text = _PAGE.search(line.text), self._without_page_marks(line).rstrip()
            if line.text or line.notes:
                line.gap, line.apart = gap, apart
                pieces.append("\n" * (line.start - length) + line.text)
                length, gap, apart = line.end, 0, False
                self.lines.append(line)
            else:
                gap += not (marked or after_mark)
            after_mark = bool(marked and not line.text)
        self.text = "".join(pieces)

    def _without_page_marks(self, line: Line) -> str:
        text, at = "", 0
        for mark in _PAGE.finditer(line.text):
            text += line.text[at : mark.start()]
            self.page_starts.append((line.start + len(text), next(filter(None, mark.groups()), "")))
            at = mark.end() + (text[-1:] in ("", " ") and line.text.startswith(" ", mark.end()))
        return printable(text + line.text[at:])

    def notes(self, start: int, end: int) -> dict[str, str]:
        """Return the footnotes and the like that belong to the lines between two offsets."""
        found: dict[str, list[str]] = {}
        for line in self.lines:
            for kind, notes in line.notes.items() if start <= line.start < end else ():
                found.setdefault(kind, []).extend(notes)
        return {kind: "\n".join(notes) for kind, notes in found.items()}


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Return a stretch of the text without the empty lines at its ends. An indent stays."""
    piece = text[start:end].rstrip()
    blank = piece[: len(piece) - len(piece.lstrip())]
    is_amid_a_line = start > 0 and text[start - 1] != "\n"
    skipped = blank.rfind("\n") + 1 or (len(blank) if is_amid_a_line else 0)
    return start + skipped, start + len(piece)


def pages_between(starts: PageStarts, start: int, end: int) -> list[list[Any]]:
    """Return the pages on which a stretch of the text stands, with offsets into that stretch."""
    first = [[0, page] for at, page in starts if at <= start][-1:]
    return first + [[at - start, page] for at, page in starts if start < at < end]


def cited(starts: PageStarts) -> str:
    """Return the pages as a citation gives them, such as 12–15."""
    return "–".join(dict.fromkeys(page for _, page in [*starts[:1], *starts[-1:]]))

"""Joining printed lines into paragraphs, across hyphens and pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from motifs.books.book import Line, page_mark
from motifs.books.printed_pages import Row
from motifs.books.titles import ends_sentence

_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")


@dataclass
class _Layout:
    """How the book's text is set. Rows are measured from their page's margin."""

    size: float
    leading: float
    measure: float  # The length of a full line.
    depth: float  # Where a full page ends.

    def is_centred(self, row: Row) -> bool:
        off_centre = abs(self.measure - row.right - row.left)
        return row.left > 2 * self.size and off_centre < min(2 * self.size, row.left / 3)

    def continues(self, last: Row, row: Row, step: float) -> bool:
        """Say whether a row continues the last one: that was full, and nothing marks a paragraph."""
        if row.level or last.level or step > self.leading * 1.3 * max(row.size / self.size, 1):
            return False
        room, is_open = self.measure - last.right, not ends_sentence(last.text)
        letters = 2 if _UNSPACED.match(row.text) else len(row.text.split(" ")[0]) + 2
        is_full = room < (row.right - row.left) * letters / len(row.text) + self.size
        is_full = is_full or bool(re.search(r"\w[-\xad]$", last.text[-2:]))
        if round(row.size) != round(last.size) or (row.bold != last.bold and not (is_full and is_open)):
            return False
        if row.size > self.size * 1.08 or (row.bold and last.bold):  # A title runs over two lines.
            return is_full or (self.is_centred(row) and room < self.measure / 4)
        return is_full and (row.left < self.size / 2 or (row.left <= last.left + 1 and is_open))


def _quantile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values) or [0]
    return ordered[int(len(ordered) * share)]


def _from_margins(pages: list[list[Row]]) -> list[list[Row]]:
    """Measure rows from their page's margin, which differs on facing pages and drifts in a scan."""
    moved = []
    for at, page in enumerate(pages):
        near = pages[at if at < 2 else at - 2 : at + 3 : 2]
        margin = _quantile((row.left for other in near for row in other), 0.2)
        moved.append([replace(row, left=row.left - margin, right=row.right - margin) for row in page])
    return moved


def of(pages: list[list[Row]], numbers: list[str], size: float) -> Iterator[Line]:
    pages = _from_margins(pages)
    rows = [row for page in pages for row in page]
    steps = (other.top - one.top for page in pages for one, other in pairwise(page) if other.top > one.top)
    layout = _Layout(
        size=size or 1,
        leading=_quantile(steps, 0.25) or size,
        measure=_quantile((row.right for row in rows), 0.9),
        depth=_quantile((page[-1].top for page in pages if page), 0.75),
    )
    hyphens = _Hyphens(rows)
    paragraph, last = None, Row("", top=0)
    for page, number in zip(pages, numbers, strict=True):
        for at, row in enumerate(page):
            mark, step = page_mark(number) if number and not at else "", row.top - last.top if at else 0
            if paragraph and layout.continues(last, row, step):
                paragraph.text = _joined(paragraph.text, mark, row.text, hyphens)
            else:
                yield from filter(None, [paragraph])
                apart = step > layout.leading * 2.2 if at else last.top < layout.depth - 3 * layout.leading
                paragraph = replace(
                    row, text=mark + row.text, gap=1, apart=apart, centred=layout.is_centred(row)
                )
            last = row
    yield from filter(None, [paragraph])


class _Hyphens:
    """Which hyphens at line ends belong to their words, as the book's other words show."""

    def __init__(self, rows: list[Row]) -> None:
        text = "\n".join(row.text for row in rows).lower()
        self.words = Counter(re.findall(r"\w+(?:-\w+)?", re.sub(r"\b\w+-\n\w+", "", text)))
        breaks = re.findall(r"\b(\w+)-\n(\w+)", text)
        known = sum(self.words[head + tail] > self.words[f"{head}-{tail}"] for head, tail in breaks)
        self.breaks_words = len(rows) < 200 or len(breaks) > len(rows) / 50 or known > len(breaks) / 4

    def belongs(self, head: str, tail: str) -> bool:
        if not (tail.islower() or head.isupper()):
            return True
        head, tail = head.lower(), tail.lower()
        if (joined := self.words[head + tail]) or self.words[f"{head}-{tail}"]:
            return self.words[f"{head}-{tail}"] > joined
        both_words = self.words[head] and self.words[tail] and min(len(head), len(tail)) > 2
        return bool(both_words) or not self.breaks_words


def _joined(text: str, mark: str, more: str, hyphens: _Hyphens) -> str:
    broken, rest = re.search(r"(\w+)[-\xad‐]$", text[-60:]), re.match(r"\w+", more)
    if broken and rest:
        stays = text[-1] != "\xad" and hyphens.belongs(broken[1], rest[0])
        return (text if stays else text[:-1]) + mark + more
    touches = _UNSPACED.match(text[-1]) or _UNSPACED.match(more) or re.search(r"\S(?:—|--)$", text[-3:])
    return text + ("" if touches else " ") + mark + more

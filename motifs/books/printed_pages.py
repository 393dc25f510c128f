"""Taking running heads and page numbers off printed pages, and numbering the pages."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from motifs.books.book import Line
from motifs.books.titles import ends_sentence, roman

_NUMBER = re.compile(r"^\W*(?:page |p\. ?)?(\d{1,4})\b|\b(\d{1,4})\W*$|^\W*([ivxl]{1,7})\W*$", re.IGNORECASE)
_TITLE = re.compile(r"\s*\d+[.)] ")  # As in a book with one numbered tale to a page.


@dataclass(kw_only=True)
class Row(Line):
    """A printed line. `top` grows down the page, and `left` and `right` along the line."""

    top: float
    left: float = 0
    right: float = 0


Band = list[tuple[int, Row]]  # The rows at one height, with their pages.


def _numbers(row: Row) -> list[int]:
    found = _NUMBER.finditer(row.text.strip()) if len(row.text) < 150 else ()
    return [roman(each[3]) if each[3] else int(each[1] or each[2]) for each in found]


def _words(row: Row) -> str:
    return " ".join(re.findall(r"[^\W\d]+", _NUMBER.sub("", row.text.strip()).lower()))


def strip(pages: list[list[Row]], size: float = 0) -> tuple[list[str], list[str]]:
    """Remove the furniture. Return each page's number if any are printed, and the running heads.

    Furniture stands outermost at a height where no page has text, and most of it recurs or counts the
    pages. `size` is that of the text.
    """
    bands = defaultdict(list)
    for at, rows in enumerate(pages):
        for row in rows:
            bands[round(row.top / 4)].append((at, row))
    shifts: dict[int, int] = {}
    numerals: dict[int, str] = {}
    heads: list[str] = []
    usual_heights = [each for each in sorted(bands) if len(bands[each]) > max(1, len(pages) / 5)]
    for side in (1, -1):
        for height in usual_heights[::side][:2]:
            beyond = [any((round(row.top / 4) - height) * side < 0 for row in rows) for rows in pages]
            band = [(at, row) for at, row in bands[height] if row.size <= size * 1.08 and not beyond[at]]
            counts = {at: shift for at, shift in _page_counts(band).items() if at not in shifts}
            closes_the_text = side < 0 and shifts and not counts and height != max(bands)
            if closes_the_text or sum(beyond) > len(band) / 4 + 1 or not _is_furniture(band, counts, pages):
                break
            shifts |= counts
            for at, row in band:
                pages[at][:] = [other for other in pages[at] if other is not row]
                if _words(row):
                    heads.append(_NUMBER.sub("", row.text.strip()).strip())
                elif row.text.strip().isalpha():
                    numerals[at] = row.text.strip()
    if not shifts:
        return [], heads
    return [numerals.get(at) or _counted(at, shifts, numerals) for at in range(len(pages))], heads


def _page_counts(band: Band) -> dict[int, int]:
    """Return how far each page's printed number is from its index, where other pages bear that out."""
    shifts = Counter(number - at for at, row in band for number in set(_numbers(row)))
    return {at: number - at for at, row in band for number in _numbers(row) if shifts[number - at] > 1}


def _is_furniture(band: Band, counts: dict[int, int], pages: list[list[Row]]) -> bool:
    words = Counter(_words(row) for _, row in band)

    def is_sure(at: int, row: Row) -> bool:
        if not _words(row):
            return at in counts
        # A running head may name the tale that began on the page before.
        names = any(_words(row) == _words(other) for other in pages[max(at - 1, 0)] if other is not row)
        return (
            words[_words(row)] > 2 or names or (at in counts and not row.bold and not _TITLE.match(row.text))
        )

    prose = sum(
        len(_words(row)) > 80 or (ends_sentence(row.text) and not row.text.isupper())
        for at, row in band
        if not is_sure(at, row)
    )
    sure = sum(is_sure(at, row) for at, row in band)
    return sure >= max(2, len(band) / 2, len(pages) / 5) and prose <= len(band) / 20


def _counted(at: int, shifts: dict[int, int], numerals: dict[int, str]) -> str:
    """Return a page's number. One that has none is counted back from the next that has one."""
    known = [page for page in shifts if page not in numerals] or list(shifts)
    number = at + shifts[min(known, key=lambda page: (page < at, abs(page - at)))]
    return str(number) if number > 0 else ""

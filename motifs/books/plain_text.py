"""The lines of a text file, with the headings and pages that it marks."""

import re

from kataribe.core.errors import translatable
from kataribe.core.sources import Source
from motifs.books import printed_pages
from motifs.books.book import Line, page_mark
from motifs.books.printed_pages import Row

_MARKDOWN = re.compile(r"(#{1,6}) \S")
_AOZORA = re.compile(r"［＃[^］]*([大中小])見出し］")
_RULE = re.compile(r"\s*(?:={3,}|-{3,})\s*")


def lines(source: Source) -> list[Line]:
    pages = [_rows(page) for page in source.text().split("\f")]
    numbers, heads = printed_pages.strip(pages) if len(pages) > 2 else ([], [])
    source.remark(translatable("Running heads were left out: {items}."), heads)
    for at, page in enumerate(pages):
        if page and at:
            page[0].gap, page[0].apart = 0 if numbers else page[0].gap, not numbers
        if page and numbers and numbers[at]:
            page[0].text = page_mark(numbers[at]) + page[0].text
    return [row for page in pages for row in page]


def _rows(page: str) -> list[Row]:
    rows: list[Row] = []
    gap = 0
    for text in re.split(r"\r*\n|\r", page):
        if not text.strip():
            gap += 1
            continue
        row = Row(text, gap, top=len(rows) * 10, centred=text.startswith(" " * 12))
        if found := _MARKDOWN.match(text):
            row.level = len(found[1])
        elif found := _AOZORA.search(text):
            row.level = "大中小".index(found[1]) + 1
        if (
            rows
            and not gap
            and _RULE.fullmatch(text)
            and rows[-1].gap + (len(rows) == 1)
            and len(rows[-1].text) < 80
        ):
            rows[-1].text += f"\n{text}"  # It underlines a title.
            rows[-1].bold = True
        else:
            rows.append(row)
        gap = 0
    if len(rows) > 1:
        rows[-1].top = 10**9  # The foot of every page is at one height.
    return rows

"""The text layer of a PDF as paragraphs, with its headings and page numbers."""

import ctypes
import re
import threading
import unicodedata
from collections import Counter
from dataclasses import replace
from statistics import median
from typing import Any

from kataribe.core.errors import InputError, translatable
from kataribe.core.sources import Source
from motifs.books import paragraphs, printed_pages, titles
from motifs.books.book import Line
from motifs.books.printed_pages import Row

_PDFIUM = threading.Lock()  # PDFium must not run in two threads at once.
_ROW = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")  # PDFium puts either mark for a hyphen that ends a line.
_LIGATURE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")  # And radicals, which some fonts give for kanji.
_FAR = 10**4

Bookmark = tuple[int, str, int]  # Its level, its title and the index of its page.


def lines(source: Source) -> list[Line]:
    pages, labels, outline = _read(source)
    rows = [row for page in pages for row in page]
    if sum(len(row.text) for row in rows) < 20 * len(pages) or not rows:
        raise InputError(
            "The PDF has no text layer: its pages are pictures. Run it through text recognition (OCR) first.",
            source=source.name,
        )
    sizes = Counter[float]()
    for row in rows:
        sizes[row.size] += len(row.text)
    size = sizes.most_common(1)[0][0]
    empty = [str(number) for number, page in enumerate(pages, 1) if not page]
    source.remark(translatable("These pages of the PDF hold no text: {items}."), empty)
    printed, heads = printed_pages.strip(pages, size)
    source.remark(translatable("Running heads were left out: {items}."), heads)
    own_labels = any(label not in ("", str(number)) for number, label in enumerate(labels, 1))
    numbers = printed or (labels if own_labels else [str(number + 1) for number in range(len(pages))])
    _mark_outline(pages, outline, size)
    return list(paragraphs.of(pages, numbers, size))


def _read(source: Source) -> tuple[list[list[Row]], list[str], list[Bookmark]]:
    import pypdfium2

    data = source.read()
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            pages = []
            for page in document:
                pages.append(_rows(page.get_textpage()))
                page.close()
            outline = [
                (mark.level + 1, mark.get_title(), place.get_index())
                for mark in document.get_toc()
                if (place := mark.get_dest()) and place.get_index() in range(len(pages))
            ]
            return pages, [document.get_page_label(at) for at in range(len(pages))], outline
    except pypdfium2.PdfiumError as error:
        raise InputError(
            "The file cannot be read as a PDF. It is damaged or has a password.", source=source.name
        ) from error


def _rows(text: Any) -> list[Row]:
    """Return a page's lines in the order of the file, which is nearly always the order of reading."""
    from pypdfium2 import raw

    def is_bold(at: int) -> bool:
        name = ctypes.create_string_buffer(200)
        raw.FPDFText_GetFontInfo(text, at, name, len(name), None)
        return bool(re.search(b"(?i)bold|black|heavy|demi|cmbx", name.value))

    def size(at: int) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(text, at, matrix)
        return round(float(raw.FPDFText_GetFontSize(text, at) * abs(complex(matrix.c, matrix.d))), 1)

    rows, boxes = [], []
    letters = "".join(
        chr(min(raw.FPDFText_GetUnicode(text, at), 0x10FFFF)) for at in range(text.count_chars())
    )
    for found in _ROW.finditer(letters):
        if inked := [at for at in range(*found.span()) if not letters[at].isspace()]:
            tried = inked[0], inked[len(inked) // 2], inked[-1]
            left, bottom, right, top = zip(*(text.get_charbox(at, loose=True) for at in tried), strict=True)
            words = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
            words = _LIGATURE.sub(lambda each: unicodedata.normalize("NFKC", each[0]), words)
            row = Row(
                re.sub("[\x02\ufffe]", "-", words), top=-median(bottom), left=min(left), right=max(right)
            )
            row.size, row.bold = median(map(size, tried)), all(map(is_bold, tried))
            rows.append(row)
            boxes.append((-max(top), -min(bottom)))
    _turn_if_vertical(rows, boxes)
    return rows


def _turn_if_vertical(rows: list[Row], spans: list[tuple[float, float]]) -> None:
    """Measure columns of Japanese as if they were lines. `spans` are the rows' extents down the page."""
    columns = [
        span for row, span in zip(rows, spans, strict=True) if span[1] - span[0] > 3 * (row.right - row.left)
    ]
    if len(columns) <= len(rows) / 2:
        return
    head, foot = min(start for start, _ in columns), max(end for _, end in columns)
    for row, (start, end) in zip(rows, spans, strict=True):
        if end < head or start > foot:  # A running head or a page number lies across the columns.
            row.top += _FAR if start > foot else -_FAR
        else:
            row.top, row.left, row.right = -row.right, start, end


def _mark_outline(pages: list[list[Row]], outline: list[Bookmark], size: float) -> None:
    """Make a heading of the lines that each bookmark names, or else of its own title."""
    if len({re.sub(r"\d+", "", title) for _, title, _ in outline}) == 1 and len(outline) == len(pages):
        return  # A scanner has marked every page.
    for level, title, page in outline:
        rows, wanted = pages[page], _key(title)
        spans = ((at, at + count) for count in (1, 2, 3) for at in range(len(rows)) if not rows[at].level)
        named = [span for span in spans if _key(" ".join(row.text for row in rows[slice(*span)])) == wanted]
        if named:
            start, stop = max(named, key=lambda span: rows[span[0]].size > size or rows[span[0]].bold)
            text = " ".join(row.text for row in rows[start:stop])
            rows[start:stop] = [replace(rows[start], text=text, level=level)]
        elif larger := [row for row in rows if not row.level and row.size > size * 1.08]:
            larger[0].level = level
        else:
            rows.insert(0, Row(title, level=level, top=rows[0].top if rows else 0))


def _key(title: str) -> str:
    return (titles.words_of(title) or title).replace(" ", "")

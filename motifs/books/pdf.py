"""The text layer of a PDF as paragraphs, with its headings and page numbers. No Django here."""

import ctypes
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import Any

from kataribe.core.errors import InputError, translatable
from kataribe.core.sources import Source
from motifs.books import printed_pages, titles
from motifs.books.book import Line, page_mark
from motifs.books.printed_pages import Row

_PDFIUM = threading.Lock()  # PDFium must not run in two threads at once.
_ROW = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")  # PDFium puts either mark for a hyphen that ends a line.
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_LIGATURE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")  # And radicals, which some fonts give for kanji.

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
    return list(_paragraphs(pages, numbers, size))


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

    rows = []
    letters = "".join(chr(raw.FPDFText_GetUnicode(text, at)) for at in range(text.count_chars()))
    for found in _ROW.finditer(letters):
        if inked := [at for at in range(*found.span()) if not letters[at].isspace()]:
            tried = inked[0], inked[len(inked) // 2], inked[-1]
            left, bottom, right, _ = zip(*(text.get_charbox(at, loose=True) for at in tried), strict=True)
            words = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
            words = _LIGATURE.sub(lambda each: unicodedata.normalize("NFKC", each[0]), words)
            row = Row(
                re.sub("[\x02\ufffe]", "-", words), top=-median(bottom), left=min(left), right=max(right)
            )
            row.size, row.bold = median(map(size, tried)), all(map(is_bold, tried))
            rows.append(row)
    return rows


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


def _paragraphs(pages: list[list[Row]], numbers: list[str], size: float) -> Iterator[Line]:
    rows = [row for page in pages for row in page]
    if not rows:
        return
    steps = [other.top - one.top for page in pages for one, other in pairwise(page) if other.top > one.top]
    leading = sorted(steps)[len(steps) // 4] if steps else size
    measure = sorted(row.right - row.left for row in rows)[len(rows) * 9 // 10]
    depth = sorted(page[-1].top for page in pages if page)[sum(map(bool, pages)) * 3 // 4]
    words = Counter(
        re.findall(r"\w+(?:-\w+)?", " ".join(re.sub(r"\S+-$", "", row.text) for row in rows).lower())
    )
    paragraph, last, room = None, rows[0], 0.0
    for at, (page, number) in enumerate(zip(pages, numbers, strict=True)):
        # Left-hand and right-hand pages have their own margins.
        near = sorted(row.left for other in pages[at % 2 if at < 2 else at - 2 : at + 3 : 2] for row in other)
        for row in page:
            margin, first = near[len(near) // 5], row is page[0]
            mark = page_mark(number) if first and number else ""
            step, indent = 0 if first else row.top - last.top, row.left - margin
            centred = indent > 2 * size and abs(margin + measure - row.right - indent) < min(
                2 * size, indent / 3
            )
            opening = 2 if _UNSPACED.match(row.text) else len(row.text.split(" ")[0]) + 2
            is_full = room < (row.right - row.left) * opening / len(row.text) + size
            same = (round(row.size), row.bold) == (round(last.size), last.bold) or (
                is_full and row.size == last.size and not titles.ends_sentence(last.text)
            )
            is_title = (row.size > size * 1.08 or row.bold) and (is_full or (centred and room < measure / 4))
            wraps = is_title or (
                is_full
                and (
                    indent < size / 2
                    or (not first and row.left <= last.left + 1 and not titles.ends_sentence(last.text))
                )
            )
            if (
                paragraph
                and same
                and wraps
                and step < leading * 1.3 * max(row.size / size, 1)
                and not (row.level or last.level)
            ):
                paragraph.text = _joined(paragraph.text, mark, row.text, words)
            else:
                if paragraph:
                    yield paragraph
                apart = last.top < depth - 3 * leading if first else step > leading * 2.2
                paragraph = replace(row, text=mark + row.text, gap=1, apart=apart, centred=centred)
            last, room = row, margin + measure - row.right
    if paragraph:
        yield paragraph


def _joined(text: str, mark: str, more: str, words: Counter[str]) -> str:
    """Join two lines. A hyphen goes unless the book itself shows that the word has one."""
    broken, rest = re.search(r"(\w+)[-\xad‐]$", text[-60:]), re.match(r"\w+", more)
    if broken and rest:
        head, tail = broken[1].lower(), rest[0].lower()
        compound = words[f"{head}-{tail}"] > words[head + tail] or (
            not words[head + tail] and words[head] and words[tail] > 1 and min(len(head), len(tail)) > 2
        )
        stays = text[-1] != "\xad" and (compound or not (rest[0].islower() or broken[1].isupper()))
        return (text if stays else text[:-1]) + mark + more
    touches = _UNSPACED.match(text[-1]) or _UNSPACED.match(more) or re.search(r"\S(?:—|--)$", text[-3:])
    return text + ("" if touches else " ") + mark + more

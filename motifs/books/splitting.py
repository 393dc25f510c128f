"""Reading a document as a book, and making tales of its parts."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypedDict

from kataribe.core.errors import InputError, translatable
from kataribe.core.sources import Source
from motifs.books import pdf, plain_text, titles, word
from motifs.books.book import Book, Part, cited, pages_between, trimmed
from motifs.tales.records import TaleRecord, printable

_READERS = {".docx": word.lines, ".pdf": pdf.lines, ".txt": plain_text.lines}
SUFFIXES = tuple(_READERS)
_MOST_TEXT_BYTES = 2**24
LONG = 6_000
TOO_LONG_FOR_A_TALE = 60_000


class Plan(TypedDict):
    """The parts that a user chose, and the digest of the text that they saw."""

    digest: str
    parts: list[dict[str, Any]]


def read(source: Source) -> Book:
    if source.suffix == ".txt" and len(source.first(_MOST_TEXT_BYTES + 1)) > _MOST_TEXT_BYTES:
        raise InputError("The book is larger than 16 MB. Divide the file first.", source=source.name)
    return Book(_READERS[source.suffix](source))


def looks_like_a_book(book: Book, parts: Sequence[Part]) -> bool:
    length = titles.width(book.text)
    return length > TOO_LONG_FOR_A_TALE or (length > LONG and sum(part.keep for part in parts) > 1)


def digest(book: Book) -> str:
    return hashlib.blake2b(book.text.encode(), digest_size=12).hexdigest()


def parts_from(rows: object, length: int, name: str) -> list[Part]:
    """Return the parts that a preview sent. They must cover the text from its start, one after another."""
    parts = []
    for row in rows if isinstance(rows, list) else [None]:
        match row:
            case {"start": int(start), "body": int(body), "title": str(title), "keep": bool(keep)}:
                parts.append(Part(start, body, " ".join(printable(title).split())[:500], keep))
            case _:
                raise _misfit(name)
    starts, edges = (
        [part.start for part in parts],
        [edge for part in parts for edge in (part.start, part.body)],
    )
    if (
        starts[:1] != [0]
        or any(a >= b for a, b in pairwise([*starts, length]))
        or edges != sorted(edges)
        or edges[-1] > length
    ):
        raise _misfit(name)
    if not any(part.keep for part in parts):
        raise InputError("No part is marked as a tale.", source=name)
    return parts


def planned(book: Book, plan: Plan, name: str) -> list[Part]:
    if plan["digest"] != digest(book):
        raise _misfit(name)
    return parts_from(plan["parts"], len(book.text), name)


def _misfit(name: str) -> InputError:
    return InputError("The parts do not fit the book. Upload it again.", source=name)


def tales(book: Book, parts: Sequence[Part], source: Source, stem: str) -> Iterator[TaleRecord]:
    """Yield the parts that are kept, and name the others in a remark."""
    spans = list(zip(parts, [*(part.start for part in parts[1:]), len(book.text)], strict=True))
    kept = [(part, end) for part, end in spans if part.keep]
    left_out = [
        (part.title or book.text[part.start : end].strip(), end - part.start)
        for part, end in spans
        if not part.keep
    ]
    source.remark(
        translatable("Left out of the book as no tales, with their lengths in characters: {items}."),
        (f"“{name.splitlines()[0][:50]}” ({length:,})" for name, length in left_out if name),
    )
    for (part, end), (number, title) in zip(kept, _numbered([part.title for part, _ in kept]), strict=True):
        if not book.text[part.body : end].strip():
            part = replace(part, body=part.start)
        first, last = trimmed(book.text, part.body, end)
        whole = len(kept) == 1 and not part.title
        yield TaleRecord(
            identifier=stem if whole else f"{stem[:190]}-{number}",
            title=stem if whole else title,
            text=book.text[first:last],
            source="" if whole else stem,
            collection="" if whole else stem[:200],
            pages=cited(pages_between(book.page_starts, part.start, last)),
            page_starts=pages_between(book.page_starts, first, last),
            metadata=dict(book.notes(part.start, end + (end == len(book.text)))),
            file=source.name,
        )


def _numbered(names: list[str]) -> list[tuple[int, str]]:
    """Return each tale's number and title. The book's own numbers stay if every tale has one."""
    numbers = [number for name in names if (number := titles.number_of(name))]
    if len({number.value for number in numbers}) == len(names):
        return [(number.value, number.rest or name) for number, name in zip(numbers, names, strict=True)]
    return list(enumerate(names, 1))

"""The layouts in which Thompson's index circulates: lists of lines, and tables."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext, pgettext

from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import TABLE_SUFFIXES, Column, MissingColumnsError, Table, read_table
from kataribe.core.files.table_writing import Export
from kataribe.core.sources import Source
from motifs.index import codes

SUFFIXES = (".txt", *TABLE_SUFFIXES)
_COLUMNS = [
    Column("code", aliases=("id", "motif_id", "motif_code", "number", "コード", "番号")),
    Column(
        "motif_name",
        False,
        ("motif", "caption", "description", "name", "title", "text", "見出し", "モチーフ"),
    ),
    Column("notes", False, ("explanation", "説明")),
    Column("bibliography", False, ("bibliographies", "references", "文献")),
    Column("headings", False, family=re.compile(r'chapter|division[123]|section\("tens"\)')),
]
_LINE = re.compile(
    r'"?([A-Z]\d+\.? ?[-–—]+ ?[A-Z]?\d+|[A-Za-z]\d+(?:\.\d+)*|[A-Z](?=\.\s))\.?'
    r'(?:"(?=[\t,;|]))?([\s,;|]*)(.*)'
)
# Three small letters before the stop, so that “St. Peter” stays whole.
_AFTER_CAPTION = re.compile(r"(?<=[a-z)\"”]{3}\.)\s+(?:[–-]\s+)?")


@dataclass(slots=True)
class IndexRow:
    code: str
    caption: str
    notes: str = ""
    bibliography: str = ""
    heading: bool = False  # From a table of contents: it gives way to the motif's own entry.


def read(source: Source, skipped: list[str] | None = None) -> list[IndexRow]:
    """Return a file's entries, and add the lines and rows that hold no motif to `skipped`."""
    skipped = [] if skipped is None else skipped
    before = len(skipped)
    try:
        entries = list(_rows(read_table(source, _COLUMNS), skipped))
    except MissingColumnsError:
        if source.suffix in TABLE_SUFFIXES and source.suffix not in (".csv", ".tsv"):
            raise
        entries = list(_lines(source, skipped))
    if len(entries) <= len(skipped) - before:
        raise InputError(
            "This is not a motif index. Each line needs a code and a caption, such as “F51. Sky-rope.”",
            source=source.name,
        )
    return entries


def describe(entry: IndexRow) -> dict[str, str]:
    return {
        pgettext("of a motif", "Code"): entry.code,
        gettext("Caption"): entry.caption,
        gettext("Explanation"): entry.notes,
    }


def template() -> Export:
    rows = [("F51", "Sky-rope.", "", ""), ("F52", "Ladder to upper world.", "", "")]
    return Export("motifs", ["code", "caption", "notes", "bibliography"], rows)


def _entry(text: str, heading: bool = False) -> IndexRow | None:
    found = _LINE.fullmatch(text.strip())
    if not found or not (code := codes.parse(found[1])) or code[0] not in codes.CHAPTERS:
        return None
    caption = found[3].partition("\t")[0].rstrip(",;|")
    if caption.startswith('"') and (text.startswith('"') or set(found[2]) & set(",;")):  # Quoted as in CSV.
        caption = next(csv.reader([caption], delimiter=";" if ";" in found[2] else ","))[0]
    caption = " ".join(caption.split())
    if not codes.is_motif(code):
        caption = (caption.capitalize() if caption.isupper() else caption).rstrip(".")
    return IndexRow(code, caption, heading=heading or not codes.is_motif(code)) if caption else None


def _lines(source: Source, skipped: list[str]) -> Iterator[IndexRow]:
    entries = []
    for number, line in enumerate(source.text().splitlines(), 1):
        if entry := _entry(line.replace("\ufeff", "")):
            entries.append((entry, "\t" in line.strip()))
        elif line.strip(" \t,;"):
            skipped.append(f"{source.name}:{number}")
    contents = any("-" in entry.code for entry, _ in entries)
    for entry, tabbed in entries:
        entry.heading |= contents and not tabbed
        yield entry


def _rows(table: Table, skipped: list[str]) -> Iterator[IndexRow]:
    if "motif_name" not in table.positions:
        raise InputError("The table needs the columns code and caption.", source=table.name)
    headings: set[str] = set()
    for row in table:
        code, caption, notes = codes.parse(row["code"]), " ".join(row["motif_name"].split()), row["notes"]
        if not code or code[0] not in codes.CHAPTERS or caption in ("", "NA"):
            skipped.append(f"{table.name}:{row.number}")
            continue
        if (inner := _entry(caption)) and inner.code == code:  # Code, caption and explanation in one cell.
            caption, *rest = _AFTER_CAPTION.split(inner.caption, maxsplit=1)
            notes = " ".join([*rest, notes]).strip()
        yield IndexRow(code, caption, "" if notes == "NA" else notes, row["bibliography"])
        headings.update(row.each("headings"))
    yield from filter(None, (_entry(" ".join(text.split()), heading=True) for text in sorted(headings)))

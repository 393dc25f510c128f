"""A catalogue of tale types as a table: Uther's as the Trilogy project keeps it, or anybody's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext, pgettext

from kataribe.core.files.table_reading import Column, Row, read_table
from kataribe.core.files.table_writing import Export
from kataribe.core.sources import Source
from motifs import ranking
from motifs.import_limits import MOTIF_HEADINGS
from motifs.index import codes, type_codes
from motifs.tales.records import Record, printable

_CODE_HEADINGS = ("atu_id", "atu", "type", "type_id", "id", "number", "コード", "番号", "話型番号")
_COLUMNS = [
    Column("code", aliases=_CODE_HEADINGS, holds_ids=True),
    Column("title", aliases=("tale_name", "name", "caption", "題", "題名", "タイトル", "話型名")),
    Column("summary", False, ("tale_type", "description", "plot", "あらすじ", "梗概", "要約")),
    Column("motifs", False, family=MOTIF_HEADINGS),
    Column("combinations", False, ("combos",)),
    Column("division", False, ("分類",)),
    Column("remarks", False, ("notes", "備考")),
    Column("provenance", False),
]


@dataclass(kw_only=True)
class TypeRow(Record):
    label: str
    code: str
    title: str
    summary: str
    motifs: list[str] = field(default_factory=list)
    combinations: str = ""
    division: str = ""
    remarks: str = ""
    traditions: int = 0
    published: bool = False  # It comes from Uther's catalogue.


def _cell(row: Row, name: str) -> str:
    """Return a cell without R's NA for nothing. Letters lost to a wrong encoding are marked as lost."""
    return "" if row[name] == "NA" else " ".join(printable(row[name]).replace("ï¿½", "\ufffd").split())


def read(source: Source, prefix: str = "", **_: object) -> Iterator[TypeRow]:
    """Yield a table's types. A bare number is an ATU type, unless there is a `prefix` for it."""
    prefix, table = type_codes.own_prefix(prefix), read_table(source, _COLUMNS)
    published = {"atu_id", "tale_name", "tale_type"} <= set(table.header)
    for row in table:
        code = _cell(row, "code")
        if prefix and code[:1].isdecimal() and not published:
            code = f"{prefix} {type_codes.short(type_codes.parse(code) or '') or code}"
        if not (label := type_codes.parse(code)):
            raise row.error("“{code}” is not the code of a type, such as 510A or ML 5070.", code=row["code"])
        title, summary = _cell(row, "title"), _cell(row, "summary")
        if published:
            title, summary = ranking.mend_title(title, summary)
        yield TypeRow(
            label=label,
            code=type_codes.short(label) if label.startswith("ATU") else code,
            title=title,
            summary=summary,
            motifs=codes.parse_list("; ".join(row.each("motifs"))),
            combinations=_cell(row, "combinations"),
            division=_cell(row, "division"),
            remarks=re.sub(r"(?<=\d)\ufffd(?=\d)", "–", _cell(row, "remarks")),
            traditions=ranking.count_traditions(row["provenance"]),
            published=published,
            file=source.name,
            row=row.number,
        )


def describe(entry: TypeRow) -> dict[str, str]:
    return {
        pgettext("of a motif", "Code"): entry.code,
        gettext("Title"): entry.title,
        gettext("Plot"): entry.summary,
        gettext("Motifs"): "; ".join(entry.motifs),
    }


def template() -> Export:
    row = "XY 1", "The sky-rope", "A girl climbs a rope to the sky [F51]. She flees from an ogre.", "D672"
    return Export("types", ["code", "title", "summary", "motifs"], [row])

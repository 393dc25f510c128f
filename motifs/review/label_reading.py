"""Labels from a table or from TEI, checked against their tale and the index."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from django.utils.translation import gettext, pgettext

from kataribe.core.files.table_reading import TABLE_SUFFIXES, Column, Row, fold, parse_number, read_table
from kataribe.core.files.table_writing import Export
from kataribe.core.sources import Source
from motifs.import_limits import MOTIF_HEADINGS
from motifs.index import codes, tree, type_codes
from motifs.models import Decision, Verdict
from motifs.tales import reading, tei
from motifs.tales.headings import TEXT_FIELDS, yes_or_no
from motifs.tales.records import LabelRecord, TaleRecord, printable

SUFFIXES = (*TABLE_SUFFIXES, *tei.SUFFIXES)
_TYPE_HEADINGS = ("type", "types", "atu", "tale_type", "話型")
COLUMNS = {
    "collection": ("コレクション",),
    "tale": ("id", "tale_id", "民話", "番号"),
    "motif": ("motifs", "code", "モチーフ", "コード", *_TYPE_HEADINGS),
    "verdict": ("decision", "判定"),
    "start": ("開始",),
    "end": ("終了",),
    "part": (),
    "passage": ("箇所",),
    "reviewer": ("確認者",),
    "origin": ("由来",),
    "settles": (),
    "decided": ("日時",),
    "caption": ("見出し",),
    "local": (),
    "blind": (),
    "replaced": (),
    "doubtful": (),
    "comment": ("コメント",),
}
_READ = [
    Column(
        name,
        name in ("tale", "motif"),
        aliases,
        family=MOTIF_HEADINGS if name == "motif" else None,
        holds_ids=name == "tale",
    )
    for name, aliases in COLUMNS.items()
]
_YES_NO = {"no": ("", "false", "0", "いいえ"), "yes": ("true", "1", "はい")}
_CHOICES: dict[str, dict[str, tuple[str, ...]]] = {
    "verdict": {
        "accept": ("", "accepted", "採用", "採用済み"),
        "reject": ("rejected", "却下", "却下済み"),
        "skip": ("skipped", "保留", "保留中"),
    },
    "origin": {
        "import": ("", "取り込み"),
        "suggestion": ("候補",),
        "swap": ("差し替え",),
        "manual": ("検索",),
    },
    "part": {"text": ("", "本文", "原文"), "translation": ("英訳",)},
    "settles": _YES_NO,
    "local": _YES_NO,
    "blind": {"unknown": ("",), **_YES_NO},
    "replaced": _YES_NO,
    "doubtful": _YES_NO,
}


def has_meaning(heading: str) -> bool:
    """Return whether a column of this name is read as more than a tale's metadata."""
    return any(column.is_named(heading) for column in _READ) or reading.has_meaning(heading)


def _about(row: Row) -> TaleRecord | None:
    """Return what an export's row says of its tale. In other tables “date” may be the decision's."""
    if "date_understood" not in row.table.header:
        return None
    cells = {name: row.cells[at] for at, name in row.table.others.items() if row.cells[at]}
    given: dict[str, Any] = {
        name: cells.pop(name, "") for name in ("title", "language", "source", *TEXT_FIELDS)
    }
    given["restricted"] = yes_or_no(cells.pop("restricted", ""))
    cells.pop("date_understood", "")
    metadata = {
        bare if has_meaning(bare := name.removeprefix("metadata ")) else name: cell
        for name, cell in cells.items()
    }
    return TaleRecord(
        identifier=row["tale"],
        text="",
        known=True,
        metadata=metadata,
        **given,
        file=row.table.name,
        row=row.number,
    )


def read(source: Source, collection: str = "") -> Iterator[LabelRecord]:
    """Yield a record for each motif of each row. `collection` overrules the one that the file names."""
    if source.suffix in tei.SUFFIXES:
        for tale in tei.read(source, "tale"):
            about = replace(tale, known=True, text="", translation="", page_starts=[], labels=[])
            yield from (
                replace(each, collection=collection or each.collection, about=about) for each in tale.labels
            )
        return
    unmarked, marked = None, False
    is_export = "date_understood" in source.start(2000)
    for row in read_table(source, _READ, keeps_others=is_export, may_be_empty=True):
        cells = {name: row[name] for name in COLUMNS} | {"collection": collection or row["collection"]}
        label = LabelRecord(**cells, about=_about(row), file=source.name, row=row.number)
        unmarked = unmarked or (None if label.verdict else row)
        marked = marked or bool(label.verdict and _choice(label, "verdict") == Verdict.ACCEPT)
        if unmarked and marked:  # Where some rows say “accept”, an empty cell may well mean “not yet”.
            raise unmarked.error("The verdict is empty. Write accept, reject or skip, or delete the row.")
        cell = "; ".join(row.each("motif"))
        heading = fold(row.table.header[row.table.positions["motif"]])
        parse = type_codes.parse_list if heading in map(fold, _TYPE_HEADINGS) else codes.parse_list
        for code in parse(cell) or ([cell] if len(row.table.families["motif"]) == 1 else []):
            yield replace(label, motif=code)


def describe(label: LabelRecord) -> dict[str, object]:
    verdict = str(Verdict(_choice(label, "verdict")).label)
    if _choice(label, "replaced") == "yes":
        verdict = gettext("{verdict} (replaced later)").format(verdict=verdict)
    return {
        gettext("Collection"): label.collection,
        gettext("Tale"): label.tale,
        gettext("Motif"): label.motif,
        pgettext("on a motif", "Decision"): verdict,
        gettext("Passage"): label.passage,
        gettext("Reviewer"): label.reviewer,
    }


def template() -> Export:
    rows = [("1", "F51", "accept", "a rope to the sky", ""), ("1", "F52", "reject", "", "")]
    return Export("labels", ["tale", "motif", "verdict", "passage", "reviewer"], rows)


class Checker:
    """A checker turns records into decisions without a tale, and gathers the local motifs that they bring."""

    def __init__(self, index: tree.MotifTree) -> None:
        self.index = index
        self.new_motifs: dict[str, str] = {}

    def decision(self, record: LabelRecord, text: str, translation: str) -> Decision:
        if len(record.reviewer) > 150:
            raise record.too_long(record.reviewer, 150)
        in_translation = _choice(record, "part") == "translation"
        text = translation if in_translation else text
        start, end = _place(record, text)
        return Decision(
            motif_id=self._code(record),
            reviewer=normalize("NFC", printable(record.reviewer)),
            verdict=_choice(record, "verdict"),
            origin=_choice(record, "origin"),
            settles=_choice(record, "settles") == "yes",
            blind={"yes": True, "no": False}.get(_choice(record, "blind")),
            current=_choice(record, "replaced") == "no",
            doubtful=_choice(record, "doubtful") == "yes",
            comment=printable(record.comment),
            start=start,
            end=end,
            in_translation=in_translation and end > 0,
            quote=text[start:end] or printable(record.passage),
            decided=record.time(),
        )

    def of_tale(self, tale: TaleRecord) -> list[Decision]:
        """Return the decisions that a file gives along with a tale, beyond its plain list of motifs."""
        quoted: Iterable[LabelRecord] = (
            LabelRecord(tale=tale.identifier, motif=code, passage=quote, file=tale.file, row=tale.row)
            for quote, some in tale.passages
            for code in some
            if self.index.has_motif(code)
        )
        return [self.decision(label, tale.text, tale.translation) for label in (*tale.labels, *quoted)]

    def _code(self, record: LabelRecord) -> str:
        if type_codes.is_named(record.motif):
            if (code := type_codes.parse(record.motif) or "") not in self.index.types:
                raise record.error("The catalogue has no type “{code}”.", code=record.motif)
            return code
        code, caption = codes.parse(record.motif) or "", " ".join(printable(record.caption).split())
        if _choice(record, "local") == "yes" and caption and codes.is_motif(code) and code[0] in self.index:
            known = self.index.captions.get(code) or self.new_motifs.setdefault(code, caption)
            if known.split() != caption.split():  # Two archives may well have made the same code.
                raise record.error(
                    "The local motif {code} is “{given}” in the file, but “{known}” here. Change the code"
                    " in the file or, if they are one motif, its caption.",
                    code=code,
                    given=caption,
                    known=known,
                )
        elif code not in self.index:
            raise record.error("The index has no motif “{code}”.", code=record.motif)
        elif not codes.is_motif(code) and not (record.origin and record.decided):  # Old exports can hold one.
            raise record.error(
                "{code} is a chapter or a range. Choose one of the motifs under it.", code=code
            )
        return code


def _choice(record: LabelRecord, column: str) -> str:
    typed, choices = getattr(record, column), _CHOICES[column]
    word = typed if not typed or typed in choices else fold(typed)
    for value, spellings in choices.items():
        if word == value or word in spellings:
            return value
    raise record.error("“{value}” is not one of {choices}.", value=typed, choices=", ".join(choices))


def _place(record: LabelRecord, text: str) -> tuple[int, int]:
    """Return the offsets if they hold the passage, and otherwise the nearest place that does."""
    start, end = (parse_number(cell or "0") for cell in (record.start, record.end))
    if start is None or end is None or start % 1 or end % 1:
        raise record.error(
            "The passage {start}–{end} is not inside the text.", start=record.start, end=record.end
        )
    start, end, words = int(start), int(end), record.passage.split()
    if 0 <= start < end <= len(text) and (not words or text[start:end].split() == words):
        return start, end
    places = (
        [found.span() for found in re.finditer(r"\s+".join(map(re.escape, words)), text)] if words else []
    )
    if places:
        return min(places, key=lambda place: abs(place[0] - start))
    if start or end:
        raise record.error("The passage {start}–{end} is not inside the text.", start=start, end=end)
    return 0, 0

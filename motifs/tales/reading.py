"""Tales from text files, Word documents, PDF, TEI and tables."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from django.utils.translation import gettext

from kataribe.core.errors import InputError, translatable
from kataribe.core.files.table_lines import Lines, Nested
from kataribe.core.files.table_reading import (
    TABLE_SUFFIXES,
    Column,
    MissingColumnsError,
    Row,
    Table,
    read_table,
)
from kataribe.core.files.table_writing import Export, unguard
from kataribe.core.sources import NamedPath, Source, table_sources
from motifs.books import proposal, splitting
from motifs.books.book import Part
from motifs.import_limits import MOTIF_HEADINGS
from motifs.index import codes, type_codes
from motifs.tales import fields, headings, tei, word
from motifs.tales.records import TaleRecord, parse_page_starts

SUFFIXES = (".docx", ".txt", ".pdf", *tei.SUFFIXES, *TABLE_SUFFIXES)
OTHER_DOCUMENTS = (".doc", ".rtf", ".odt", ".pages")
_COLUMNS = [
    Column("id", aliases=("tale_id", "identifier", "番号"), holds_ids=True),
    Column("text", aliases=("tale_text", "story", "本文")),
    Column("title", False, ("題", "題名", "タイトル")),
    Column("language", False, ("lang", "言語")),
    Column("source", False, ("出典",)),
    Column("translation", False, ("english", "english_translation", "英訳", "翻訳")),
    Column("translated_by", False),
    Column("motifs", False, family=MOTIF_HEADINGS),
    Column("types", False),
    Column("collection", False, ("コレクション",)),
    Column("passages", False),
    Column("page_starts", False),
    Column("date_understood", False),  # An export has it, and it follows from the date.
    *(
        Column(field, False, family=re.compile("|".join(map(re.escape, names))))
        for field, names in headings.FOLDED.items()
    ),
]
_WITHOUT_TEXT = [replace(column, required=column.name == "id") for column in _COLUMNS]


def has_meaning(heading: str) -> bool:
    """Return whether a column of this name is read as more than metadata."""
    return any(column.is_named(heading) for column in _COLUMNS)


def is_companion(name: str) -> bool:
    """Return whether this is a file that Word or macOS keeps beside a document."""
    return PurePosixPath(name).name.startswith(("~$", "._", ".DS_Store"))


def _is_stray(name: str) -> bool:
    return PurePosixPath(name.lower()).suffix not in (*SUFFIXES, ".zip", ".gz", ".tar", ".tgz", ".bz2", ".xz")


def read_files(
    files: Iterable[NamedPath],
    passed_over: list[str],
    as_folder: bool = False,
    split: bool = False,
    plans: Mapping[str, splitting.Plan] | None = None,
) -> Iterator[TaleRecord]:
    """Yield the files' tales. With `as_folder`, files of other kinds are passed over, as in a folder."""
    given = list(files)
    meant = [file for file in given if not is_companion(file.name)] or given
    if as_folder and not all(_is_stray(file.name) for file in meant):
        passed_over += [file.name for file in meant if _is_stray(file.name)]
        meant = [file for file in meant if not _is_stray(file.name)]
    try:
        for source in table_sources(meant, SUFFIXES, passed_over):
            record = None
            for record in read(source, split, (plans or {}).get(source.name)):
                yield record
            if record is None:
                raise InputError("The file holds no tale.", source=source.name)
    except InputError as error:  # A folder of nothing but old documents needs the advice most.
        inside = (name for name in passed_over if name.startswith(f"{error.source}/"))
        if old := next((name for name in inside if name.lower().endswith(OTHER_DOCUMENTS)), None):
            raise _save_first(old) from error
        raise


def _save_first(name: str) -> InputError:
    return InputError("Save the document as .docx or .txt first.", source=name)


def read(source: Source, split: bool = False, plan: splitting.Plan | None = None) -> Iterable[TaleRecord]:
    """Return a file's tales. A document is one tale, unless it is to be `split` or a `plan` cuts it."""
    stem = unicodedata.normalize("NFC", PurePosixPath(source.name.removesuffix(".gz")).stem)
    if source.suffix in tei.SUFFIXES:
        return tei.read(source, stem)
    if source.suffix in OTHER_DOCUMENTS:
        raise _save_first(source.name)
    if not is_document(source):
        return _rows(source)
    if split or plan or source.suffix == ".pdf":
        book = splitting.read(source)
        if plan:
            parts = splitting.planned(book, plan, source.name)
        else:
            parts = proposal.propose(book) if split else [Part(0, 0)]
        if split and not plan and sum(part.keep for part in parts) == 1:
            source.remark(
                translatable("No titles were found, so each of these is one tale: {items}."), [source.name]
            )
        if len(parts) > 1 or parts[0].title or source.suffix == ".pdf":
            return _noting_length(splitting.tales(book, parts, source, stem), source, split or bool(plan))
    text, notes = word.read(source) if source.suffix == ".docx" else (source.text(), {})
    tale = TaleRecord(identifier=stem, title=stem, text=text, metadata=dict(notes), file=source.name)
    return _noting_length([tale], source, split or bool(plan))


def _noting_length(tales: Iterable[TaleRecord], source: Source, asked: bool) -> Iterator[TaleRecord]:
    for tale in tales:
        if len(tale.text) > splitting.TOO_LONG_FOR_A_TALE and not asked:
            line = translatable(
                "Long enough to be books, which “Split books into tales” (--split) divides: {items}."
            )
            source.remark(line, [source.name])
        yield tale


def is_document(source: Source) -> bool:
    """Tell a document from a table. A .txt is a table if it begins with a header and tabs, as Excel's do."""
    if source.suffix != ".txt":
        return source.suffix in splitting.SUFFIXES
    first = re.split("[\r\n]", source.start(20_000), maxsplit=1)[0].replace('"', "").split("\t")
    return not (any(map(_COLUMNS[0].is_named, first)) and sum(map(has_meaning, first)) > 1)


def read_upload(
    source: Source, collection: str = "", language: str = "", **_: object
) -> Iterator[TaleRecord]:
    """Yield the tales of one of the files selected on the page, with what its form says about them."""
    for tale in read(source) if source.suffix in SUFFIXES and not is_companion(source.name) else ():
        yield replace(tale, language=tale.language or language, collection=collection or tale.collection)


def describe(tale: TaleRecord) -> dict[str, str]:
    return {
        gettext("Id"): tale.identifier,
        gettext("Title"): "" if tale.title == tale.identifier else tale.title,
        gettext("Text"): tale.text,
        gettext("Language"): tale.language,
        gettext("English translation"): tale.translation,
        gettext("Labels"): "; ".join([*tale.motifs, *(label.motif for label in tale.labels)]),
        gettext("Collection"): tale.collection,
        **{fields.title(name): getattr(tale, name) for name in headings.TEXT_FIELDS},
        gettext("Restricted"): gettext("Yes") if tale.restricted else "",
    }


def template(**_: object) -> Export:
    rows = [
        ("1", "The sky-rope", "en", "A girl climbed a rope to the sky.", "", "F51", ""),
        ("2", "De ring", "nl", "Zij vond haar ring in een vis.", "She found her ring in a fish.", "", ""),
    ]
    columns = ["id", "title", "language", "text", "translation", "motifs", "source", *headings.NAMES]
    return Export("tales", columns, [(*row, *[""] * len(headings.NAMES)) for row in rows])


def _table(source: Source) -> Table:
    try:
        return read_table(source, _COLUMNS, keeps_others=True)
    except MissingColumnsError:
        with suppress(MissingColumnsError):
            return read_table(source, _WITHOUT_TEXT, keeps_others=True)
        raise


def _rows(source: Source) -> Iterator[TaleRecord]:
    table = _table(source)
    # An export puts this word before metadata that has the name of a column.
    others = {
        at: bare if has_meaning(bare := name.removeprefix("metadata ")) else name
        for at, name in table.others.items()
    }
    named = {at: table.header[at] for field in headings.NAMES for at in table.families[field]}
    named = {
        at: f"{name} ({at + 1})" if table.header.index(name) < at else name for at, name in named.items()
    }
    raw: list[str] = []

    def watched(lines: Lines) -> Lines:
        for number, cells in lines:
            raw[:] = cells
            yield number, cells

    def untrimmed(row: Row, column: str) -> str:
        """Return a cell with its leading spaces, from which offsets into the text count."""
        return row[column] and unguard(raw[table.positions[column]])

    def value(row: Row, at: int) -> object:
        return json.loads(row.cells[at]) if isinstance(raw[at], Nested) else row.cells[at]

    table.lines = watched(table.lines)
    for row in table:
        given, metadata = headings.lift(
            {name: value(row, at) for at, name in named.items() if row.cells[at]}, {}
        )
        metadata |= {name: value(row, at) for at, name in others.items() if row.cells[at]}
        # An export has both, and its `atu` may name a type that has been rejected since.
        types = (
            type_codes.parse_list(row["types"])
            if "types" in table.positions
            else type_codes.in_metadata(metadata)
        )
        yield TaleRecord(
            **given,
            page_starts=parse_page_starts(row["page_starts"]),
            known="text" not in table.positions,
            identifier=row["id"],
            text=untrimmed(row, "text"),
            title=row["title"],
            language=row["language"],
            source=row["source"],
            translation=untrimmed(row, "translation"),
            translated_by=row["translated_by"],
            collection=row["collection"],
            motifs=types + codes.parse_list("; ".join(row.each("motifs"))),
            passages=_passages(row),
            metadata=metadata,
            file=source.name,
            row=row.number,
        )


def _parsed(cell: str) -> Any:
    with suppress(ValueError):
        return json.loads(cell)
    return ast.literal_eval(cell)  # pandas writes a list the way Python does.


def _passages(row: Row) -> list[tuple[str, list[str]]]:
    """Read a cell of the form `[{"text": ..., "motifs": [...]}]`."""
    try:
        return [
            (each["text"].strip(), codes.parse_list(str(each["motifs"])))
            for each in _parsed(row["passages"] or "[]")
        ]
    except (
        ValueError,
        SyntaxError,
        TypeError,
        KeyError,
        AttributeError,
        RecursionError,
        MemoryError,
    ) as error:
        raise row.error("The column “passages” must list objects with a text and motifs.") from error

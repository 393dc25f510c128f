"""Tales from text files, Word documents, TEI and tables."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from django.utils.translation import gettext

from kataribe.core.errors import InputError
from kataribe.core.files.exports import Export, unguard
from kataribe.core.files.table_lines import Lines, Nested
from kataribe.core.files.tables import TABLE_SUFFIXES, Column, Row, read_table
from kataribe.core.sources import NamedPath, Source, table_sources
from motifs.files import MOTIF_HEADINGS
from motifs.index import codes, type_codes
from motifs.tales import tei, word
from motifs.tales.records import TaleRecord

SUFFIXES = (".docx", ".txt", *tei.SUFFIXES, *TABLE_SUFFIXES)
OTHER_DOCUMENTS = (".doc", ".rtf", ".odt", ".pages", ".pdf")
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
]


def has_meaning(heading: str) -> bool:
    """Return whether a column of this name is read as more than metadata."""
    return any(column.is_named(heading) for column in _COLUMNS)


def _is_companion(name: str) -> bool:
    """Return whether this is a file that Word or macOS keeps beside a document."""
    return PurePosixPath(name).name.startswith(("~$", "._", ".DS_Store"))


def _is_stray(name: str) -> bool:
    return PurePosixPath(name.lower()).suffix not in (*SUFFIXES, ".zip", ".gz", ".tar", ".tgz", ".bz2", ".xz")


def read_files(
    files: Iterable[NamedPath], passed_over: list[str], as_folder: bool = False
) -> Iterator[TaleRecord]:
    """Yield the files' tales. With `as_folder`, files of other kinds are passed over, as in a folder."""
    given = list(files)
    meant = [file for file in given if not _is_companion(file.name)] or given
    if as_folder and not all(_is_stray(file.name) for file in meant):
        passed_over += [file.name for file in meant if _is_stray(file.name)]
        meant = [file for file in meant if not _is_stray(file.name)]
    try:
        for source in table_sources(meant, SUFFIXES, passed_over):
            record = None
            for record in read(source):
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


def read(source: Source) -> Iterable[TaleRecord]:
    stem = unicodedata.normalize("NFC", PurePosixPath(source.name.removesuffix(".gz")).stem)
    notes: dict[str, Any] = {}
    if source.suffix in tei.SUFFIXES:
        return tei.read(source, stem)
    if source.suffix == ".docx":
        text, notes = word.read(source)
    elif source.suffix == ".txt":
        if _is_excel_text(text := source.text()):
            return _rows(source)
    elif source.suffix in OTHER_DOCUMENTS:
        raise _save_first(source.name)
    else:
        return _rows(source)
    return [TaleRecord(identifier=stem, title=stem, text=text, metadata=notes, file=source.name)]


def _is_excel_text(text: str) -> bool:
    """Excel saves a table as “Unicode text” under .txt. No tale begins with its header and tabs."""
    headings = re.split("[\r\n]", text[:10_000], maxsplit=1)[0].replace('"', "").split("\t")
    return all(any(map(column.is_named, headings)) for column in _COLUMNS if column.required)


def read_upload(
    source: Source, collection: str = "", language: str = "", **_: object
) -> Iterator[TaleRecord]:
    """Yield the tales of one of the files selected on the page, with what its form says about them."""
    for tale in read(source) if source.suffix in SUFFIXES and not _is_companion(source.name) else ():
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
    }


def template(**_: object) -> Export:
    rows = [
        ("1", "The sky-rope", "en", "A girl climbed a rope to the sky.", "", "F51", ""),
        ("2", "De ring", "nl", "Zij vond haar ring in een vis.", "She found her ring in a fish.", "", ""),
    ]
    return Export("tales", ["id", "title", "language", "text", "translation", "motifs", "source"], rows)


def _rows(source: Source) -> Iterator[TaleRecord]:
    table = read_table(source, _COLUMNS, keeps_others=True)
    # An export puts this word before metadata that has the name of a column.
    others = {
        at: bare if has_meaning(bare := name.removeprefix("metadata ")) else name
        for at, name in table.others.items()
    }
    raw: list[str] = []

    def watched(lines: Lines) -> Lines:
        for number, cells in lines:
            raw[:] = cells
            yield number, cells

    def untrimmed(row: Row, column: str) -> str:
        """Offsets count from a text's first character, so its leading spaces must survive the reader."""
        return row[column] and unguard(raw[table.positions[column]])

    def value(row: Row, at: int) -> object:
        return json.loads(row.cells[at]) if isinstance(raw[at], Nested) else row.cells[at]

    table.lines = watched(table.lines)
    for row in table:
        metadata = {name: value(row, at) for at, name in others.items() if row.cells[at]}
        # An export has both, and its `atu` may name a type that has been rejected since.
        types = (
            type_codes.parse_list(row["types"])
            if "types" in table.positions
            else type_codes.in_metadata(metadata)
        )
        yield TaleRecord(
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

"""Tales from text files, Word documents, TEI and tables."""

import ast
import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from kataribe.core.errors import InputError
from kataribe.core.exports import unguard
from kataribe.core.sources import NamedPath, Source, reading
from kataribe.core.tables import TABLE_SUFFIXES, Column, MissingColumnsError, Row, read_table
from motifs.files import parse_xml, sources
from motifs.index import codes
from motifs.tales import tei
from motifs.tales.records import TaleRecord

SUFFIXES = (".txt", ".docx", *tei.SUFFIXES, *TABLE_SUFFIXES)
_COLUMNS = [
    Column("id", aliases=("tale_id", "identifier", "番号")),
    Column("text", aliases=("tale_text", "story", "本文")),
    Column("title", False, ("題", "題名", "タイトル")),
    Column("language", False, ("lang", "言語")),
    Column("source", False, ("出典",)),
    Column("translation", False, ("english", "english_translation", "英訳")),
    Column("translated_by", False),
    Column("motifs", False, ("motif", "motif_codes", "labels", "tmi", "モチーフ")),
    Column("collection", False),
    Column("passages", False),
]
_MAX_DOCUMENT_BYTES = 2**26
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_UNSEEN = {"rt", "del", "moveFrom", "pPr", "Fallback"}  # Furigana, struck text, layout, spare copies.


def read_files(files: Iterable[NamedPath], passed_over: list[str]) -> Iterator[TaleRecord]:
    for source in sources(files, SUFFIXES, passed_over):
        records = list(read(source))
        if not records:
            raise InputError("The file holds no tale.", source=source.name)
        yield from records


def read(source: Source) -> Iterable[TaleRecord]:
    stem = PurePosixPath(source.name.removesuffix(".gz")).stem
    if source.suffix in tei.SUFFIXES:
        return tei.read(source, stem)
    if source.suffix == ".docx":
        text = _document(source)
    elif source.suffix == ".txt":
        try:  # Excel saves “Unicode text” under this suffix.
            return list(_rows(source))
        except MissingColumnsError:
            text = source.text()
    elif source.suffix in (".doc", ".pdf", ".rtf", ".odt"):
        raise InputError("Save the document as .docx or .txt first.", source=source.name)
    else:
        return _rows(source)
    return [TaleRecord(identifier=stem, title=stem, text=text, file=source.name)]


def _rows(source: Source) -> Iterator[TaleRecord]:
    table = read_table(source, _COLUMNS)
    known = set(table.positions.values())
    others = [(at, name) for at, name in enumerate(table.header) if name and at not in known]
    # Offsets count from a text's first character, so its leading spaces must survive the reader.
    lines = list(table.lines)
    raw, table.lines = dict(lines), iter(lines)
    for row in table:
        yield TaleRecord(
            identifier=row["id"],
            text=unguard(raw[row.number][table.positions["text"]]),
            title=row["title"],
            language=row["language"],
            source=row["source"],
            translation=row["translation"],
            translated_by=row["translated_by"],
            collection=row["collection"],
            motifs=codes.parse_list(row["motifs"]),
            passages=_passages(row),
            metadata={name: row.cells[at] for at, name in others if row.cells[at]},
            file=source.name,
            row=row.number,
        )


def _passages(row: Row) -> list[tuple[str, list[str]]]:
    """`[{"text": ..., "motifs": [...]}]`. The table reader writes a JSON list the way Python does."""
    try:
        return [
            (each["text"].strip(), codes.parse_list(str(each["motifs"])))
            for each in ast.literal_eval(row["passages"] or "[]")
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


def _document(source: Source) -> str:
    try:
        with reading(source.name), zipfile.ZipFile(io.BytesIO(source.read())) as archive:
            if archive.getinfo("word/document.xml").file_size > _MAX_DOCUMENT_BYTES:
                raise InputError("The tale is longer than 500,000 characters. Split it.", source=source.name)
            return _word_text(parse_xml(archive.read("word/document.xml"), source.name)).strip()
    except InputError:
        raise
    except (KeyError, RuntimeError, ValueError) as error:
        raise InputError("The file is not a Word document.", source=source.name) from error


def _word_text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    inner = "".join(_word_text(child) for child in element if child.tag not in _WORD_UNSEEN)
    return inner + ("\n" if element.tag == "p" else _WORD_MARKS.get(element.tag, ""))

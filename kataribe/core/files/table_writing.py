"""The one writer of tables. An exporter only yields rows. No Django here."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from json.encoder import encode_basestring
from pathlib import Path
from typing import Any, TypeVar

from kataribe.core.errors import InputError
from kataribe.core.files.atomic_writes import write_file
from kataribe.core.jobs.progress import SILENT, Progress

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "jsonl": "application/jsonl; charset=utf-8",
}
_SIGNS = "=+\\-@＝＋－＠"
_NO_NUMBER = r"(?![+-]\d+(?:\.\d+)?\Z)"
# A spreadsheet set to another separator splits a cell whatever its quotes, so a formula may start within it.
# At the start of a line, a dash or the like is left alone unless something after it could call a function.
_FORMULA_AHEAD = (
    rf"(?:\A(?='*{_NO_NUMBER}[{_SIGNS}\t\r])"
    rf"|(?<=[;\t])(?=['\"]*{_NO_NUMBER}[{_SIGNS}])"
    rf"|(?<=[\r\n])(?=['\"]*(?:[=＝]|[{_SIGNS}][^\r\n(|]*[(|])))"
)
_FORMULA, _GUARDED = re.compile(_FORMULA_AHEAD), re.compile(_FORMULA_AHEAD + "'")
_SPLITTERS = ',;\t"\r\n'
_SPLITTING = re.compile(f"[{_SPLITTERS}]")
_TELLING_STARTS = "'=+-@\t\r＝＋－＠ "
_BLOCK_ROWS = 500
_json = json.JSONEncoder(ensure_ascii=False).encode

T = TypeVar("T")
Block = Sequence[Sequence[Any]]  # Some rows, as their columns.


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def guard(cell: str) -> str:
    """Keep a spreadsheet from running text as a formula. `unguard` reverses it exactly."""
    return _FORMULA.sub("'", cell) if cell[:1] in _TELLING_STARTS or _SPLITTING.search(cell) else cell


def unguard(cell: str) -> str:
    return _GUARDED.sub("", cell) if "'" in cell else cell


@dataclass
class InColumns:
    """These are rows given column by column, by an exporter that has millions."""

    blocks: Iterable[Block]

    def __iter__(self) -> Iterator[Sequence[object]]:
        for block in self.blocks:
            yield from zip(*block, strict=True)


@dataclass
class Export:
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]

    def stream(self, file_type: str, progress: Progress = SILENT) -> Iterator[bytes]:
        separator, done = "\t" if file_type == "tsv" else ",", 0
        if file_type != "jsonl":
            # Without the byte order mark Excel reads Japanese in the system's code page.
            yield _delimited([[name] for name in self.columns], separator).encode("utf-8-sig")
        for block in self._blocks():
            text = _json_lines(self.columns, block) if file_type == "jsonl" else _delimited(block, separator)
            yield text.encode()
            done += len(block[0])
            progress(self.name, done)

    def _blocks(self) -> Iterator[Block]:
        if isinstance(self.rows, InColumns):
            return (block for block in self.rows.blocks if block[0])
        return (list(zip(*rows, strict=True)) for rows in batched(self.rows, _BLOCK_ROWS))

    def save(self, path: Path, progress: Progress = SILENT) -> None:
        """Write in the format that the suffix names."""
        file_type = path.suffix.lower().removeprefix(".") or "csv"
        if file_type not in CONTENT_TYPES:
            raise InputError("End the file name in .csv, .tsv or .jsonl.", source=str(path))
        write_file(path, self.stream(file_type, progress))


def _json_lines(names: Sequence[str], block: Block) -> str:
    line = "{" + ", ".join(_json(name).replace("%", "%%") + ": %s" for name in names) + "}\n"
    return "".join([line % row for row in zip(*map(_json_cells, block), strict=True)])


def _json_cells(column: Sequence[Any]) -> Sequence[str]:
    kinds = set(map(type, column))
    return list(map(encode_basestring if kinds == {str} else str if kinds == {int} else _json, column))


def _delimited(block: Block, separator: str) -> str:
    """Write a column at a time, since most columns need neither quotes nor guards.

    With csv.writer, exporting 250,000 answers took 1.07 s of CPU instead of 0.76 s. It also leaves
    semicolons and leading spaces unquoted, which spreadsheets then split at or drop.
    """
    lines = map(separator.join, zip(*(_cells(column) for column in block), strict=True))
    return "\r\n".join([line or '""' for line in lines] if len(block) == 1 else lines) + "\r\n"


def _cells(column: Sequence[Any]) -> Sequence[str]:
    try:
        joined = "\0" + "\0".join(column)
    except TypeError:
        if set(map(type, column)) <= {int, float}:
            return list(map(str, column))
        return [_cell(cell) for cell in column]
    if any(mark in joined for mark in _SPLITTERS) or any(
        start in joined and "\0" + start in joined for start in _TELLING_STARTS
    ):
        written = {cell: _quoted(guard(cell)) for cell in set(column)}
        return list(map(written.__getitem__, column))
    return column


def _cell(value: object) -> str:
    if isinstance(value, (int, float)):
        return str(value)
    if value is None:
        return ""
    text = _json(value) if isinstance(value, (dict, list)) else str(value)
    return _quoted(guard(text))


def _quoted(cell: str) -> str:
    """Quote a cell that holds any separator, or begins with a space that the reader would drop."""
    plain = not (cell[:1] == " " or _SPLITTING.search(cell))
    return cell if plain else '"' + cell.replace('"', '""') + '"'

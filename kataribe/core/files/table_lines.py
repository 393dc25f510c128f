"""A file's rows of cells, before anybody knows which is the header. No Django here."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain, islice, repeat
from typing import Any

from kataribe.core.errors import InputError
from kataribe.core.files import workbooks
from kataribe.core.files.table_writing import batched, guard
from kataribe.core.sources import Opener, Source, reading

JSON_SUFFIXES = (".jsonl", ".ndjson")
BLOCK_ROWS = 500  # Larger blocks outlive the garbage collector's youngest generation.
_SAMPLE_LINES = 200
_FIRST_ROUNDED = 10**15  # Spreadsheets keep 15 digits.
_UNQUOTED_BY_R = re.compile(r"(?:[-+\d.,:;|e\s]|NA|TRUE|FALSE)*+")

Lines = Iterator[tuple[int, list[str]]]

csv.field_size_limit(max(csv.field_size_limit(), 10_000_000))  # Above any tale, which has its own limit.


class TableSyntaxError(InputError):
    pass


class Converted(str):
    """A workbook's cell that no longer holds what was typed: a date, or a number that has lost digits."""


class Nested(str):
    """A JSON array or object, written as JSON."""


def readings(source: Source, any_size: bool = False) -> list[tuple[str, Lines]]:
    """Return the ways to read a file: each sheet with its name, or the text under each separator."""
    # Many web sites send tab-separated text as .xls.
    if source.suffix in workbooks.SUFFIXES and (
        source.suffix != ".xls" or source.first(4) in workbooks.SIGNATURES
    ):
        return _sheets(source)
    try:
        opener = source.utf8(any_size)
    except InputError:
        if source.suffix == ".csv" and source.first(4) == b"PK\3\4":  # Renamed instead of saved as CSV.
            return _sheets(source)
        raise
    if source.suffix in (*JSON_SUFFIXES, ".json"):
        return [("", _json_lines(source.name, opener))]
    return [("", _delimited_lines(source, opener, separator)) for separator in ",\t;|"]


def _sheets(source: Source) -> list[tuple[str, Lines]]:
    return [(sheet.name, _sheet_lines(sheet.rows)) for sheet in source.sheets()]


def _sheet_lines(sheet: Sequence[Sequence[object]]) -> Lines:
    for number, values in enumerate(sheet, 1):
        yield number, [value if type(value) is str else _sheet_text(value) for value in values]


def _sheet_text(value: object) -> str:
    changed = isinstance(value, date) or (isinstance(value, int | float) and abs(value) >= _FIRST_ROUNDED)
    return Converted(_cell_text(value)) if changed else _cell_text(value)


def _text_lines(name: str, opener: Opener) -> Iterator[str]:
    with reading(name), io.TextIOWrapper(opener(), "utf-8-sig", newline="") as text:
        yield from text


def _delimited_lines(source: Source, opener: Opener, separator: str) -> Lines:
    lines = _as_r_means(_text_lines(source.name, opener), separator)
    first = list(islice(lines, 1))
    lines, line_end = chain(first, lines), "".join(re.findall("[\r\n]", "".join(first))) or "\n"
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = extra_lines = 0
    try:
        for number, cells in enumerate(reader, 1):
            if reader.line_num != number + extra_lines:
                extra_lines = reader.line_num - number
                if _has_swallowed_rows(cells, separator, line_end):
                    raise TableSyntaxError(
                        "A quotation mark opens in this row and closes in a later one, which would join them."
                        " Put the cell in quotation marks, and double those inside it.",
                        source=source.name,
                        row=number,
                    )
            yield number, cells
    except csv.Error as error:
        raise TableSyntaxError(
            "A quotation mark is unclosed or misplaced ({reason}).",
            source=source.name,
            row=number + 1,
            reason=error,
        ) from error


def _has_swallowed_rows(cells: list[str], separator: str, line_end: str) -> bool:
    """Return whether each line of a record would be a whole row by itself, rather than a line of prose.

    Excel ends a row in one way and a line within a cell in another.
    """
    rows = [line.split(separator) for line in separator.join(cells).split(line_end) if line.strip()]
    if len(rows) < 2 or len(cells) < 2 or any(len(row) != len(cells) or not row[0] for row in rows):
        return False
    if separator != "\t" and any(" " in row[0] or row[1].startswith(" ") for row in rows):
        return False
    return all(any(map(str.isalpha, "".join(row))) for row in rows)


def _as_r_means(lines: Iterator[str], separator: str) -> Iterator[str]:
    """Mend a table that R wrote, which quotes all text and may leave the row names out of the header."""
    start = list(islice(lines, _SAMPLE_LINES))
    if not (start and re.fullmatch(f'"[^"]*"([{separator}]"[^"]*")+[\r\n]+', start[0])):
        return chain(start, lines)
    with suppress(csv.Error):
        header, *rows = csv.reader(start, delimiter=separator)
        whole = rows[:-1] if len(start) == _SAMPLE_LINES else rows
        if whole and all(len(row) == len(header) + 1 and row[0].isdecimal() for row in whole):
            start[0] = separator * start[1].startswith('"') + start[0]
    return _without_missing(chain(start, lines), separator)


def _without_missing(lines: Iterator[str], separator: str) -> Iterator[str]:
    """Empty each bare NA. Where all text is quoted, it is a missing value and not “not applicable”."""
    missing, inside = re.compile(f"(?<![^{separator}])NA(?![^{separator}\r\n])"), 0
    for line in lines:
        if "NA" in line:
            parts = line.split('"')
            if all(map(_UNQUOTED_BY_R.fullmatch, parts[inside::2])):
                parts[inside::2] = [missing.sub("", part) for part in parts[inside::2]]
                line = '"'.join(parts)
        inside ^= line.count('"') & 1
        yield line


def _json_lines(name: str, opener: Opener) -> Lines:
    """Read twice, since any line may bring a new column and the records take ten times the memory."""
    every = chain.from_iterable(records for _, records in _json_blocks(name, opener))
    header = list(dict.fromkeys(chain.from_iterable(every)))
    yield 1, header
    for numbers, records in _json_blocks(name, opener):
        columns = [_json_cells(list(map(dict.get, records, repeat(key)))) for key in header]
        yield from zip(numbers, map(list, zip(*columns, strict=True)), strict=False)


def _json_cells(values: list[Any]) -> list[str]:
    kinds = set(map(type, values))
    cells = values if kinds == {str} else list(map(str if kinds == {int} else _cell_text, values))
    if "'" in "".join(cells):  # JSON has no guard, and the table takes one off.
        return [type(cell)(guard(cell)) if "'" in cell else cell for cell in cells]
    return cells


def _json_blocks(name: str, opener: Opener) -> Iterator[tuple[Sequence[int], list[dict[str, Any]]]]:
    """Yield blocks of line numbers and records. One call parses many lines, unless one is empty or faulty."""
    first = 1
    for lines in batched(_text_lines(name, opener), BLOCK_ROWS):
        numbers: Sequence[int] = range(first, first + len(lines))
        first += len(lines)
        if (records := _objects(lines)) is None:
            # Files joined end to end keep their byte order marks.
            bare = (line.strip().removeprefix("\ufeff") for line in lines)
            filled = {number: line for number, line in zip(numbers, bare, strict=True) if line}
            numbers, records = list(filled), [_object(name, *pair) for pair in filled.items()]
        yield numbers, records


def _object(name: str, number: int, line: str) -> dict[str, Any]:
    if records := _objects([line]):
        return records[0]
    raise TableSyntaxError("The line is not a JSON object of text.", source=name, row=number)


def _objects(lines: list[str]) -> list[dict[str, Any]] | None:
    """Return an object for each line, or None if a line is something else or cannot be stored."""
    text = f"[{','.join(lines)}]"
    try:
        records: list[dict[str, Any]] = json.loads(text)
        if len(records) != len(lines) or set(map(type, records)) != {dict}:
            return None
        if re.search(r"\\u(0000|[dD][89a-fA-F])", text):
            texts = (str(each) for record in records for each in chain(record, record.values()))
            if b"\0" in "".join(texts).encode():  # Encoding also refuses a lone surrogate.
                return None
    except (ValueError, RecursionError):
        return None
    return records


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else "" if math.isnan(value) else str(value)
    if isinstance(value, dict | list):
        return Nested(json.dumps(value, ensure_ascii=False))
    return "" if value is None else str(value)

"""The one reader of tables: CSV, TSV, Excel and JSON Lines as people save them. No Django here."""

import csv
import io
import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from kataribe.core.errors import InputError
from kataribe.core.exports import guard, unguard
from kataribe.core.sources import Source

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON_SUFFIXES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", *_WORKBOOK_SUFFIXES, *_JSON_SUFFIXES)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(128) if chr(code).isalnum()}
_HEADER_SEARCH_ROWS = 30
_GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"\d+,\d+")

Lines = Iterator[tuple[int, list[str]]]


def fold(text: str) -> str:
    """A typed word without its case, width, spaces, underscores and hyphens. A minus sign stays."""
    return re.sub(r"[\s_\ufeff\u200b]+|-(?!\d)", "", unicodedata.normalize("NFKC", text).casefold())


def plain_id(text: str) -> str:
    """An id typed with full-width digits or letters, or with loose accents, is the same id."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_FULL_WIDTH))


def parse_number(text: str) -> float | None:
    """The finite number that a cell holds, or None. `1,234` is a thousand and `1,5` one and a half."""
    text = unicodedata.normalize("NFKC", text).strip()
    if _GROUPED_NUMBER.fullmatch(text):
        text = re.sub(r"[, ']", "", text)
    elif _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


@dataclass(frozen=True)
class Column:
    """A required column must be in the header and, unless it may be empty, filled in every row."""

    name: str
    required: bool = True
    aliases: tuple[str, ...] = ()
    may_be_empty: bool = False


@dataclass(slots=True)
class Row:
    table: "Table"
    number: int
    cells: list[str]

    def __getitem__(self, column: str) -> str:
        position = self.table.positions.get(column)
        return "" if position is None else self.cells[position]

    def error(self, template: str, /, **values: object) -> InputError:
        return InputError(template, source=self.table.name, row=self.number, **values)


@dataclass
class Table:
    name: str
    header: list[str]
    positions: dict[str, int]
    required: list[int]
    lines: Lines

    def __iter__(self) -> Iterator[Row]:
        header, width = self.header, len(self.header)
        for number, raw in self.lines:
            cells = [unguard(cell) if "'" in cell else cell for cell in map(str.strip, raw)]
            row = Row(self, number, cells)
            if len(cells) != width or "" in cells:
                if not any(cells):
                    continue
                self._fit_to_header(row)
            if cells != header:  # Files joined end to end repeat it.
                yield row

    def _fit_to_header(self, row: Row) -> None:
        width = len(self.header)
        if any(row.cells[width:]):
            raise row.error("The row has more cells than the header. Quote a cell that holds the separator.")
        row.cells[width:] = [""] * (width - len(row.cells))
        for position in self.required:
            if not row.cells[position]:
                raise row.error("The column “{column}” is empty.", column=self.header[position])


class MissingColumnsError(InputError):
    """No row near the top names every required column."""


def read_table(source: Source, columns: Sequence[Column]) -> Table:
    """The rows under the first line that names the required columns, whatever separates them."""
    names = {fold(word): column.name for column in columns for word in (column.name, *column.aliases)}
    required = [column.name for column in columns if column.required]
    nearest, nearest_row = required, None
    failure: InputError | None = None
    for reading in _readings(source):
        lines = reading()
        try:
            for number, cells in islice(lines, _HEADER_SEARCH_ROWS):
                found = [names.get(fold(cell)) for cell in cells]
                missing = [name for name in required if name not in found]
                if not missing:
                    table = _table(source.name, number, cells, columns, found, lines)
                    if source.peek:
                        read = {at: name for name, at in table.positions.items()}
                        source.peek.columns = [
                            (x, read.get(at, "")) for at, x in enumerate(table.header) if x
                        ]
                    return table
                if len(missing) < len(nearest):
                    nearest, nearest_row = missing, number
        except _SyntaxError as error:  # Usual with the wrong separator.
            failure = failure or error
    if failure and nearest_row is None and source.suffix in _JSON_SUFFIXES:
        raise failure
    raise MissingColumnsError(
        "The header lacks {missing}. The table needs the columns {required}.",
        source=source.name,
        row=nearest_row,
        missing=", ".join(nearest),
        required=", ".join(required),
    )


def header_of(source: Source) -> list[str]:
    """For a table whose columns are not known: the first of the fullest rows near the top."""
    best: list[str] = []
    for reading in _readings(source):
        with suppress(_SyntaxError):
            for _, cells in islice(reading(), _HEADER_SEARCH_ROWS):
                names = [unguard(cell.strip()) for cell in cells if cell.strip()]
                best = names if len(names) > len(best) else best
    if len(best) < 2:
        raise InputError("The file has no table with a header.", source=source.name)
    return best


def _table(
    name: str, number: int, cells: list[str], columns: Sequence[Column], found: list[str | None], lines: Lines
) -> Table:
    header = [unguard(cell.strip()) for cell in cells]
    while header and not header[-1]:
        header.pop()
    positions = {}
    for column in columns:
        matches = [position for position, match in enumerate(found) if match == column.name]
        matches = [at for at in matches if fold(header[at]) == fold(column.name)] or matches
        if len(matches) > 1:
            raise InputError("Two columns mean “{column}”.", source=name, row=number, column=column.name)
        if matches:
            positions[column.name] = matches[0]
    required = [positions[column.name] for column in columns if column.required and not column.may_be_empty]
    return Table(name, header, positions, required, lines)


class _SyntaxError(InputError):
    pass


def _readings(source: Source) -> Iterable[Callable[[], Lines]]:
    if source.suffix in _WORKBOOK_SUFFIXES:
        return [partial(_sheet_lines, sheet) for sheet in _sheets(source)]
    text = source.text()
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("The file holds binary data, not text.", source=source.name, row=row)
    if source.suffix in _JSON_SUFFIXES:
        return [partial(_json_lines, source.name, text)]
    data = text.encode()  # StringIO would hold four bytes a character.
    return [partial(_delimited_lines, source, data, separator) for separator in ",\t;|"]


def _delimited_lines(source: Source, data: bytes, separator: str) -> Lines:
    reader = csv.reader(
        io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        if source.peek and source.peek.last_line and reader.line_num >= source.peek.last_line:
            return  # Cut within a cell of several lines.
        raise _SyntaxError(
            "A quotation mark is unclosed or misplaced ({reason}).",
            source=source.name,
            row=number + 1,
            reason=error,
        ) from error


def _sheets(source: Source) -> list[Sequence[Sequence[object]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.read()))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
        return [sheet.to_python(skip_empty_area=False) for sheet in sheets]
    except CalamineError as error:
        raise InputError("The file cannot be read ({reason}).", source=source.name, reason=error) from error


def _sheet_lines(sheet: Sequence[Sequence[object]]) -> Lines:
    for number, values in enumerate(sheet, 1):
        yield number, [_cell_text(value) for value in values]


def _json_lines(name: str, text: str) -> Lines:
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = {key: _cell_text(value) for key, value in json.loads(line).items()}
            if b"\0" in "".join(record.values()).encode():  # Encoding also refuses a lone surrogate.
                raise ValueError
        except (ValueError, AttributeError, RecursionError) as error:
            raise _SyntaxError("The line is not a JSON object of text.", source=name, row=number) from error
        records.append((number, record))
    header = list(dict.fromkeys(key for _, record in records for key in record))
    yield 1, header
    for number, record in records:
        yield number, [guard(record.get(key, "")) for key in header]  # JSON has no guard to take off.


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)

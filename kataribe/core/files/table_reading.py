"""The one reader of tables: CSV, TSV, Excel and JSON Lines as people save them. No Django here."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, compress, filterfalse, islice, starmap
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from kataribe.core.errors import InputError, translatable
from kataribe.core.files import workbooks
from kataribe.core.files.table_lines import (
    BLOCK_ROWS,
    JSON_SUFFIXES,
    Converted,
    Lines,
    TableSyntaxError,
    readings,
)
from kataribe.core.files.table_writing import batched, unguard
from kataribe.core.sources import Source

TABLE_SUFFIXES = (".csv", ".tsv", *workbooks.SUFFIXES, *JSON_SUFFIXES)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(128) if chr(code).isalnum()}
_HEADER_SEARCH_ROWS = 30
_UNSPOKEN = re.compile(r"[\s_\ufeff\u200b]+|-(?!\d)")
_GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"\d+,\d+")
# What a spreadsheet makes of a long number, of 1-2, and of a cell that it took for a formula.
_DAMAGED_ID = re.compile(
    r"\d(?:[.,]\d+)?[Ee]\+\d{2,3}|\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\d\d?月\d\d?日"
    r"|#(?:NAME\?|REF!|VALUE!|NUM!|DIV/0!|N/A|####+)"
)

T = TypeVar("T")
Lookup = tuple[Sequence[str], Callable[["Row"], object]]


def fold(text: str) -> str:
    """Return a typed word without its case, width, spaces, underscores and hyphens. A minus sign stays."""
    return _UNSPOKEN.sub("", unicodedata.normalize("NFKC", text).casefold())


def plain_id(text: str) -> str:
    """Return an id with half-width digits and letters and composed accents, so that it compares equal."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_FULL_WIDTH))


def parse_number(text: str) -> float | None:
    """Return the finite number in a cell, or None. `1,234` is over a thousand and `1,5` one and a half."""
    if text.isdecimal() and len(text) < 300:
        return float(text)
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
    """A required column must be in the header and, unless it may be empty, filled in every row.

    A column with a `family` may be spread over several, such as “Motif 1” and “Motif 2”: every heading
    that matches the pattern, once folded, belongs to it.
    """

    name: str
    required: bool = True
    aliases: tuple[str, ...] = ()
    may_be_empty: bool = False
    family: re.Pattern[str] | None = None
    holds_ids: bool = False  # An id that a spreadsheet has damaged is then refused.

    def is_named(self, heading: str) -> bool:
        return fold(heading) in map(fold, (self.name, *self.aliases)) or self.is_in_family(heading)

    def is_in_family(self, heading: str) -> bool:
        return bool(self.family and len(heading) < 80 and self.family.fullmatch(fold(heading)))


@dataclass(slots=True)
class Row:
    table: "Table"
    number: int
    cells: list[str]

    def __getitem__(self, column: str) -> str:
        position = self.table.positions.get(column)
        return "" if position is None else self.cells[position]

    def each(self, column: str) -> list[str]:
        """Return the filled cells of a column that has a family."""
        return [self.cells[at] for at in self.table.families.get(column, ()) if self.cells[at]]

    def error(self, template: str, /, **values: object) -> InputError:
        return InputError(template, source=self.table.name, row=self.number, **values)


@dataclass
class Table:
    name: str
    header: list[str]
    positions: dict[str, int]
    required: list[int]
    lines: Lines
    families: dict[str, list[int]]
    ids: list[int]
    may_be_empty: bool = False

    @property
    def meanings(self) -> dict[int, str]:
        """Return the name of the column that is read at each position."""
        spread = {at: name for name, places in self.families.items() for at in places}
        return {at: name for name, at in self.positions.items()} | spread

    @property
    def others(self) -> dict[int, str]:
        """Return the headings of the columns that are not read. One that is repeated gets a number."""
        found, known, seen = {}, self.meanings, Counter[str]()
        for at, name in enumerate(self.header):
            if name and at not in known:
                seen[name] += 1
                found[at] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        return found

    def __iter__(self) -> Iterator[Row]:
        return self._required(filter(None, starmap(self._row, self.lines)))

    def _required(self, rows: Iterator[T]) -> Iterator[T]:
        first = list(islice(rows, 1))
        if not (first or self.may_be_empty):
            raise InputError("The table has no rows under its header.", source=self.name)
        return chain(first, rows)

    def _row(self, number: int, raw: list[str]) -> Row | None:
        cells = list(map(str.strip, raw))
        if "'" in "".join(cells):
            cells = list(map(unguard, cells))
        row = Row(self, number, cells)
        if len(cells) != len(self.header) or "" in cells:
            if not any(cells):
                return None
            self._fit_to_header(row)
        if cells[0].removeprefix("\ufeff") == self.header[0] and cells[1:] == self.header[1:]:
            return None  # Files joined end to end repeat it.
        for at in self.ids:
            if cells[at] and (isinstance(raw[at], Converted) or _DAMAGED_ID.fullmatch(cells[at])):
                raise row.error(
                    "A spreadsheet has turned the id in the column “{column}” into “{value}”. Import the"
                    " original file, or format the column as text and enter the ids again.",
                    column=self.header[at],
                    value=cells[at],
                )
        return row

    def blocks(self, *lookups: Lookup) -> Iterator["Block"]:
        """Yield the rows in blocks, calling a lookup's function once for each value of its columns.

        This is for millions of rows. No function may return None, and the lookups together must name
        every required column.
        """
        return self._required(self._blocks(lookups))

    def _blocks(self, lookups: Sequence[Lookup]) -> Iterator["Block"]:
        width = len(self.header)
        places = [[self.positions[name] for name in names if name in self.positions] for names, _ in lookups]
        memories: list[dict[object, Any]] = [{} for _ in lookups]
        for lines in batched(self.lines, BLOCK_ROWS):
            if set(map(len, map(itemgetter(1), lines))) != {width}:
                lines = [(at, (raw + [""] * width)[:width]) for at, raw in lines if self._row(at, raw)]
            rows, values, skipped = [raw for _, raw in lines], [], False
            for (_, look_up), place, known in zip(lookups, places, memories, strict=True):
                keys, first = list(map(itemgetter(*place), rows)), -1
                for key in filterfalse(known.__contains__, keys):
                    first = keys.index(key, first + 1)
                    if row := self._row(*lines[first]):
                        known[key] = look_up(row)
                    else:  # An empty row, or the header again.
                        skipped = True
                values.append(list(map(known.get, keys)))
            if skipped:
                kept = [None not in row for row in zip(*values, strict=True)]
                lines, values = list(compress(lines, kept)), [list(compress(each, kept)) for each in values]
            if lines:
                yield Block(lines, values)

    def _fit_to_header(self, row: Row) -> None:
        width = len(self.header)
        if any(row.cells[width:]):
            raise row.error("The row has more cells than the header. Quote a cell that holds the separator.")
        row.cells[width:] = [""] * (width - len(row.cells))
        for position in self.required:
            if not row.cells[position]:
                raise row.error("The column “{column}” is empty.", column=self.header[position])


class Block(NamedTuple):
    lines: list[tuple[int, list[str]]]
    values: list[list[Any]]  # For each lookup, what it gave for each line.


class MissingColumnsError(InputError):
    """No row near the top names every required column."""


def read_table(
    source: Source,
    columns: Sequence[Column],
    any_size: bool = False,
    keeps_others: bool = False,
    may_be_empty: bool = False,
) -> Table:
    """Return the table under the first line that names the required columns, whatever separates them.

    `any_size` is for a caller that keeps only a few numbers of each row, and `keeps_others` for one that
    stores the other columns as metadata. A table without rows is refused unless it `may_be_empty`.
    """
    tables = _tables(source, columns, any_size)
    sheet, table = next(tables)
    if sheet:
        filled = (pair for pair in chain([(sheet, table)], tables) if _has_rows(pair[1]))
        sheet, table = next(filled, (sheet, table))
        for other, _ in filled:
            raise InputError(
                "The sheets “{first}” and “{second}” both hold such a table. Join them, or hide one.",
                source=source.name,
                first=sheet,
                second=other,
            )
    _tell_columns(source, table, keeps_others)
    table.may_be_empty = may_be_empty
    return table


def _tell_columns(source: Source, table: Table, keeps_others: bool) -> None:
    read = [(table.header[at], name) for at, name in sorted(table.meanings.items())]
    shown = (typed if fold(typed) == fold(name) else f"{typed} → {name}" for typed, name in read)
    source.remark(translatable("Columns read: {items}."), shown)
    if keeps_others:
        source.remark(translatable("Columns kept as metadata: {items}."), table.others.values())
    else:
        source.remark(translatable("Columns left out: {items}."), table.others.values())


def _tables(source: Source, columns: Sequence[Column], any_size: bool) -> Iterator[tuple[str, Table]]:
    """Yield each table with these columns, and its sheet's name. It is an error if there is none."""
    names = {fold(word): column.name for column in columns for word in (column.name, *column.aliases)}
    families = [column for column in columns if column.family]

    def meaning(cell: str) -> str | None:
        named = names.get(fold(cell)) or names.get(fold(cell.replace(".", "")))  # R writes no.change.
        return named or next((column.name for column in families if column.is_in_family(cell)), None)

    required = [column.name for column in columns if column.required]
    nearest, nearest_row, any_found = required, None, False
    every, faults = readings(source, any_size), []
    for sheet, lines in every:
        try:
            for number, cells in islice(lines, _HEADER_SEARCH_ROWS):
                found = list(map(meaning, cells))
                missing = [name for name in required if name not in found]
                if not missing:
                    any_found = True
                    yield sheet, _table(source.name, number, cells, columns, found, lines)
                    break
                if len(missing) < len(nearest):
                    nearest, nearest_row = missing, number
        except TableSyntaxError as error:  # Usual with the wrong separator.
            faults.append(error)
    if faults and len(faults) == len(every) and not nearest_row:
        raise faults[0]
    if not any_found:
        raise MissingColumnsError(
            "The header lacks {missing}. The table needs the columns {required}.",
            source=source.name,
            row=nearest_row,
            missing=", ".join(nearest),
            required=", ".join(required),
        )


def _has_rows(table: Table) -> bool:
    first = list(islice((line for line in table.lines if any(line[1])), 1))
    table.lines = chain(first, table.lines)
    return bool(first)


def header_of(source: Source) -> list[str]:
    """Return the header of a table whose columns are not known: the first fullest row near the top."""
    best: list[str] = []
    most = 0
    for _, lines in readings(source):
        with suppress(TableSyntaxError):
            for _, cells in islice(lines, _HEADER_SEARCH_ROWS):
                names = [unguard(cell.strip()) for cell in cells if cell.strip()]
                # pandas and R leave the first column without a name.
                if (width := len(names) + (len(names) > 1 and not cells[0].strip())) > most:
                    best, most = names, width
    if len(best) < 2:
        raise InputError("The file has no table with a header.", source=source.name)
    return best


def _table(
    name: str, number: int, cells: list[str], columns: Sequence[Column], found: list[str | None], lines: Lines
) -> Table:
    header = [unguard(cell.strip()) for cell in cells]
    while header and not header[-1]:
        header.pop()
    positions, families, required = {}, {}, []
    for column in columns:
        matches = [position for position, match in enumerate(found) if match == column.name]
        if column.family:
            families[column.name] = matches = [
                at for at in matches if column.is_in_family(header[at])
            ] or matches
        else:
            matches = [at for at in matches if fold(header[at]) == fold(column.name)] or matches
        if len(matches) > 1 and not column.family:
            raise InputError("Two columns mean “{column}”.", source=name, row=number, column=column.name)
        if matches:
            positions[column.name] = matches[0]
        if column.required and not column.may_be_empty and len(matches) == 1:
            required += matches
    ids = [positions[column.name] for column in columns if column.holds_ids and column.name in positions]
    return Table(name, header, positions, required, lines, families, ids)

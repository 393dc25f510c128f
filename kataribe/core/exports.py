"""The one writer of tables. An exporter only yields rows. No Django here."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from kataribe.core.errors import InputError

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "jsonl": "application/jsonl; charset=utf-8",
}
_FORMULA = re.compile(r"'*(?![+-]\d+(\.\d+)?\Z)[=+\-@\t\r＝＋－＠]")
_FORMULA_STARTS = frozenset("'=+-@\t\r＝＋－＠")

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def guard(cell: str) -> str:
    """Keep a spreadsheet from running text as a formula. `unguard` reverses it exactly."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def write_file(path: Path, content: Iterable[bytes]) -> None:
    """For a file that a user asked for. A failure leaves an earlier one as it was."""
    # A pipe, a device or a link such as /dev/stdout must not be replaced.
    direct = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path.parent / f".{path.name}.part"
    try:
        try:
            with (path if direct else draft).open("wb") as file:
                file.writelines(content)
            if not direct:
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            "The file cannot be written ({reason}).", source=str(path), reason=error.strerror
        ) from error


@dataclass
class Export:
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]

    def stream(self, file_type: str) -> Iterator[bytes]:
        return self._json_lines() if file_type == "jsonl" else self._delimited(file_type)

    def save(self, path: Path) -> None:
        """Write in the format that the suffix names."""
        file_type = path.suffix.lower().removeprefix(".") or "csv"
        if file_type not in CONTENT_TYPES:
            raise InputError("End the file name in .csv, .tsv or .jsonl.", source=str(path))
        write_file(path, self.stream(file_type))

    def _json_lines(self) -> Iterator[bytes]:
        encode = json.JSONEncoder(ensure_ascii=False).encode
        for batch in batched(self.rows, 2000):
            yield "".join(encode(dict(zip(self.columns, row, strict=True))) + "\n" for row in batch).encode()

    def _delimited(self, file_type: str) -> Iterator[bytes]:
        def encode(rows: Iterable[Sequence[object]], encoding: str) -> bytes:
            text = io.StringIO()
            csv.writer(text, "excel-tab" if file_type == "tsv" else "excel").writerows(
                [guard(cell) if type(cell) is str and cell[:1] in _FORMULA_STARTS else cell for cell in row]
                for row in rows
            )
            return text.getvalue().encode(encoding)

        # Without the byte order mark Excel reads Japanese in the system's code page.
        yield encode([self.columns], "utf-8-sig")
        for batch in batched(self.rows, 2000):
            yield encode(batch, "utf-8")

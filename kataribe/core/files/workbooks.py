"""Reading a workbook in a process of its own, with bounded memory and time. No Django here.

A few kilobytes can describe billions of cells (two far corners, a repeated row, one long text used
everywhere), and the reader aborts when it cannot allocate them. No look at the file covers every way in
every format.
"""

import pickle
import subprocess
import sys
from typing import NamedTuple

from kataribe.core.errors import InputError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_LEAST_BYTES, _MOST_BYTES, _BYTES_A_BYTE = 2**29, 2**32, 200
_SECONDS = 120
_READER = """
import contextlib, io, pickle, sys
memory, rows, *sys.path[:] = sys.argv[1:]
with contextlib.suppress(ImportError, ValueError, OSError):  # Only Linux holds a process to this.
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (int(memory),) * 2)
from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum
def cells_of(book, name):
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    cells = sheet.to_python(skip_empty_area=False, nrows=int(rows) or None)
    for (top, left), (bottom, _) in merged:  # A cell merged downwards holds for each row beside it.
        for row in cells[top + 1 : bottom + 1]:
            if left < len(row) and row.count("") < len(row):
                value = cells[top][left]
                row[left] = (value + ".")[:-1] if type(value) is str else value  # A copy counts as memory.
    return cells
try:
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    result = [
        (sheet.name, cells_of(book, sheet.name))
        for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
    ]
except CalamineError as error:
    result = str(error)
pickler = pickle.Pickler(sys.stdout.buffer)
pickler.fast = True  # No cell is shared, so it need not remember each.
pickler.dump(result)
"""


class Sheet(NamedTuple):
    name: str
    rows: list[list[object]]


def read(data: bytes, name: str, rows: int = 0) -> list[Sheet]:
    """The sheets that are not hidden, or so many rows of each."""
    memory = min(max(_LEAST_BYTES, _BYTES_A_BYTE * len(data)), _MOST_BYTES)
    command = [sys.executable, "-I", "-S", "-c", _READER, str(memory), str(rows), *sys.path]
    try:
        output = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS, check=True).stdout
    except subprocess.SubprocessError as error:
        raise InputError(
            "The workbook is damaged or spans too many cells. Delete stray cells far from the table,"
            " or save it as CSV.",
            source=name,
        ) from error
    result = pickle.loads(output)
    if isinstance(result, str):
        raise InputError("The file cannot be read ({reason}).", source=name, reason=result)
    return [Sheet(*sheet) for sheet in result]

"""Reading a workbook in a process of its own, with bounded memory and time. No Django here.

A few kilobytes can describe billions of cells (two far corners, a repeated row, one long text used
everywhere), and the reader aborts when it cannot allocate them. No look at the file covers every way in
every format.
"""

import pickle
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from kataribe.core.errors import InputError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_LEAST_BYTES, _MOST_BYTES, _BYTES_A_BYTE = 2**29, 2**32, 200
_SECONDS = 120
_READER = str(Path(__file__).with_name("workbook_process.py"))


class Sheet(NamedTuple):
    name: str
    rows: list[list[object]]


def read(data: bytes, name: str, rows: int = 0) -> list[Sheet]:
    """Return the sheets that are not hidden, or so many rows of each."""
    memory = min(max(_LEAST_BYTES, _BYTES_A_BYTE * len(data)), _MOST_BYTES)
    command = [sys.executable, "-I", "-S", _READER, str(memory), str(rows), *sys.path]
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

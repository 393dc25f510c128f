"""Refusing a workbook that would take the reading process down. No Django here.

A few kilobytes can describe billions of cells (two far corners, a repeated row, one long text used
everywhere), and the reader aborts when it cannot allocate them. No look at the file covers every way in
every format, so it is first read in a process of its own, with bounded memory and time.
"""

import subprocess
import sys

from kataribe.core.errors import InputError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_LEAST_BYTES, _MOST_BYTES, _BYTES_A_BYTE = 2**29, 2**32, 200
_SECONDS = 120
_TRIAL = """
import contextlib, io, sys
with contextlib.suppress(ImportError, ValueError, OSError):  # Only Linux holds a process to this.
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]),) * 2)
sys.path[:] = sys.argv[2:]
from python_calamine import CalamineError, CalamineWorkbook
with contextlib.suppress(CalamineError):  # The real reading will name the fault.
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    cells = [sheet.to_python(skip_empty_area=False) for sheet in sheets]
"""


def check(data: bytes, name: str) -> None:
    memory = min(max(_LEAST_BYTES, _BYTES_A_BYTE * len(data)), _MOST_BYTES)
    command = [sys.executable, "-I", "-S", "-c", _TRIAL, str(memory), *sys.path]
    try:
        subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS, check=True)
    except subprocess.SubprocessError as error:
        raise InputError(
            "The workbook is damaged or spans too many cells. Delete stray cells far from the table,"
            " or save it as CSV.",
            source=name,
        ) from error

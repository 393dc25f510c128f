"""The program that `workbooks.read` runs: a workbook on its input becomes pickled sheets on its output."""

import contextlib
import io
import pickle
import sys
from typing import Any


def read(memory: int, rows: int) -> list[tuple[str, list[list[Any]]]] | str:
    """Return the visible sheets, or the reason why they cannot be read."""
    with contextlib.suppress(ImportError, ValueError, OSError):  # Only Linux holds a process to this.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return [(name, _cells(book, name, rows)) for name in visible]
    except CalamineError as error:
        return str(error)


def _cells(book: Any, name: str, rows: int) -> list[list[Any]]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False, nrows=rows or None)
    for (top, left), (bottom, _) in merged:  # A cell merged downwards holds for each row beside it.
        for row in cells[top + 1 : bottom + 1]:
            if left < len(row) and row.count("") < len(row):
                value = cells[top][left]
                row[left] = (value + ".")[:-1] if type(value) is str else value  # A copy counts as memory.
    return cells


if __name__ == "__main__":
    memory, rows, *sys.path[:] = sys.argv[1:]
    pickler = pickle.Pickler(sys.stdout.buffer)
    pickler.fast = True  # No cell is shared, so it need not remember each.
    pickler.dump(read(int(memory), int(rows)))

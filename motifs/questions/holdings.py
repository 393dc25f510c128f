"""Which of some tales hold which labels. Every question and the printed index start from here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from motifs.index import tree
from motifs.questions import label_matrix
from motifs.questions.label_matrix import Numbers, Standing


class Holdings:
    """`standings` has a row for each of `tales`, in their order, and a column for each of `codes`."""

    def __init__(self, tales: Sequence[int] | Numbers) -> None:
        self.index = tree.current()
        matrix = label_matrix.of(self.index)
        self.codes, self.above, self._columns = matrix.codes, matrix.above, matrix.columns
        self.is_type = np.arange(len(self.codes)) < len(self.index.types)
        self.tales: Numbers = np.asarray(tales, np.int64)
        self.standings = matrix.standings(self.tales)
        self._at_least: dict[Standing, Any] = {}

    def columns(self, codes: Sequence[str]) -> Numbers:
        return np.array([self._columns[code] for code in codes], np.int64)

    def at_least(self, least: Standing, rows: Numbers | None = None) -> Any:
        """Return these rows, or else all, with ones for the labels that stand so high."""
        if rows is None and least in self._at_least:
            return self._at_least[least]
        counted = self.standings.copy() if rows is None else self.standings[rows]
        counted.data = (counted.data >= least).astype(np.int32)
        counted.eliminate_zeros()
        return self._at_least.setdefault(least, counted) if rows is None else counted

    def having(self, tops: Numbers, least: Standing, rows: Numbers | None = None) -> Any:
        """Return a matrix of tales by these columns, with ones where a tale has the code or one below it."""
        found = self.at_least(least, rows) @ self.above[:, tops]
        found.data[:] = 1
        return found

    def in_use(self, least: Standing, rows: Numbers | None = None) -> Numbers:
        """Return the columns of the codes that these tales, or else any, are labelled with."""
        return np.flatnonzero(np.bincount(self.at_least(least, rows).indices))

    def lineage(self, code: str) -> list[str]:
        return [code, *self.index.path(code)]

    def brief(self, column: Any) -> dict[str, Any]:
        return self.index.brief(self.codes[column])

    def label(self, code: str, standing: Standing) -> dict[str, Any]:
        return {**self.index.brief(code), "standing": standing.name.lower(), "written": standing.mark(code)}

    def of_tale(self, row: int) -> dict[str, Standing]:
        """Return a tale's labels in Thompson's order, after its types."""
        cells = slice(*self.standings.indptr[row : row + 2])
        found = zip(self.standings.indices[cells].tolist(), self.standings.data[cells].tolist(), strict=True)
        return {self.codes[column]: Standing(standing) for column, standing in sorted(found)}

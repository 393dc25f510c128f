"""The tales that have this motif and that one, but not a third."""

from collections.abc import Iterable, Sequence

import numpy as np

from motifs.questions.label_matrix import Numbers, Standing
from motifs.questions.results import TALE_COLUMNS, Result, Row, Scope, tale_cells


class Matching(Result):
    def __init__(
        self,
        scope: Scope,
        all_of: Sequence[str] = (),
        any_of: Sequence[str] = (),
        none_of: Sequence[str] = (),
    ) -> None:
        self.scope, self.all_of, self.any_of, self.none_of = scope, all_of, any_of, none_of
        self.asked = {*all_of, *any_of, *none_of}
        self.rows = self._matching(scope.least)

    def _matching(self, least: Standing) -> Numbers:
        def held(tops: Sequence[str]) -> Numbers:
            return np.asarray(self.scope.having(self.scope.columns(tops), least).sum(axis=1) if tops else 0)

        wanted = (held(self.all_of) == len(self.all_of)) & (held(self.any_of) >= bool(self.any_of))
        return np.flatnonzero(np.broadcast_to(wanted & (held(self.none_of) == 0), len(self.scope.tales)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice) -> list[Row]:
        return [{**tale, "labels": self._labels(row)} for row, tale in self.scope.describe(self.rows[part])]

    def _labels(self, row: int) -> list[Row]:
        return [
            {**self.scope.label(code, standing), "asked": not self.asked.isdisjoint(self.scope.lineage(code))}
            for code, standing in self.scope.of_tale(row).items()
        ]

    def summary(self) -> Row:
        doubtful = np.setdiff1d(self._matching(Standing.DOUBTFUL), self.rows, assume_unique=True)
        return {**super().summary(), "more_if_doubtful": len(doubtful)}

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        def cells(row: Row) -> list[object]:
            asked = [label for label in row["labels"] if label["asked"]]
            return ["; ".join(label["written"] for label in labels) for labels in (asked, row["labels"])]

        return [*TALE_COLUMNS, "matching", "labels"], (tale_cells(row) + cells(row) for row in self)

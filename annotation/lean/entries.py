"""Laying entries out as the lean model's grid: a row for each participant, and a column for each feature."""

from collections.abc import Iterable, Mapping

import numpy as np

from annotation.lean.inference import LeanModel
from annotation.lean.inference.grid import Array
from annotation.models import Argument
from crowd.answers.answer_arrays import AnswerArrays
from kataribe.core.db.bulk import CHUNK_ROWS
from kataribe.core.files.table_writing import batched


class Grid:
    """The layout of entries in rows and columns.

    `rows` and `columns` give the place of each entry, in the order in which they were given.
    """

    def __init__(self, arguments: Array, features: Array) -> None:
        self.argument_ids, self.rows = np.unique(arguments, return_inverse=True)
        self.feature_ids, self.columns = np.unique(features, return_inverse=True)
        self.shape = len(self.argument_ids), len(self.feature_ids)
        fields = ("sentence", "sentence__language", "word", "sentence__verb", "case")
        about = [
            row
            for ids in batched(self.argument_ids.tolist(), CHUNK_ROWS)
            for row in Argument.objects.filter(pk__in=ids).order_by("pk").values_list(*fields)
        ]
        self.sentences = _numbered(sentence for sentence, *_ in about)
        self.nouns = _numbered((language, word) for _, language, word, _, _ in about)
        self.verbs = _numbered((language, verb, case) for _, language, _, verb, case in about)

    def new_model(self) -> LeanModel:
        return LeanModel(self.nouns, self.verbs, len(self.feature_ids))

    def mask(self, chosen: Array) -> Array:
        """Return the grid with these entries marked."""
        marked = np.zeros(self.shape, bool)
        marked[self.rows[chosen], self.columns[chosen]] = True
        return marked


def _numbered(keys: Iterable[object]) -> Array:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def right_labels(checks: AnswerArrays, labels: Mapping[int, int]) -> Array:
    """Return the known label of each answered gold question."""
    return np.array([labels[check] for check in checks.tasks.tolist()], np.int64)

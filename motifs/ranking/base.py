"""What every ranker does."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from kataribe.core.errors import InputError, translatable
from kataribe.core.jobs.progress import SILENT, Progress
from motifs.ranking.arrays import Floats, Ints, best
from motifs.ranking.examples import LabelledTales
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Ranking, Suggestion, Tale, TypeSuggestion
from motifs.ranking.text.tale_windows import TaleWindows

LEARNING = translatable("Learning from labelled tales")
NO_WORDS = translatable("No word of this text occurs in the index or in a labelled tale.")
NO_ENGLISH = translatable(
    "This text is not in English, and nothing that is set up can read it. Add an English translation, or use"
    " the hybrid method with its multilingual model."
)
UNREADABLE = translatable(
    "The model cannot read the language of this text. Add a translation into a widely written language."
)
NO_LABELS = translatable("This method needs labelled tales other than this one. Label some first.")


class UnreadableError(Exception):
    """Carries the translatable reason why a tale cannot be scored."""

    @classmethod
    def of(cls, windowed: TaleWindows) -> Self:
        if not windowed.readable:
            return cls(UNREADABLE)
        return cls(NO_WORDS if windowed.english or not windowed.spans else NO_ENGLISH)


@dataclass
class Scored:
    """A score for every label, minus infinity where nothing speaks for it."""

    scores: Floats
    #: For the given labels, the window that shows each and the labelled tales that it leans on.
    explain: Callable[[Ints], Iterable[tuple[int, tuple[Hashable, ...]]]]
    chosen: Ints | None = None  # The label set, from a method that decides one.
    chapters: Floats | None = None
    teaching: float = 0.0
    confidences: Floats | None = None
    tale_types: Mapping[int, str] = field(default_factory=dict)  # The type that lends a label.
    #: Given how many tale types are wanted and which to skip, the suggestions.
    suggest_types: Callable[[int, Collection[str]], tuple[TypeSuggestion, ...]] = lambda top, skip: ()


class Ranker(BaseEstimator):  # type: ignore[misc]
    """`level` is "motif", or "chapter" to rank the chapters instead."""

    index: MotifIndex
    level = "motif"
    GRID: Mapping[str, Sequence[Any]] = {}
    USES_REJECTIONS = False
    NO_REFIT: frozenset[str] = frozenset()  # Settings that can change after fitting.

    def fit(self, tales: Iterable[Tale], progress: Progress = SILENT) -> Self:
        if not len(self.index):
            raise InputError("The motif index is empty. Import it first.")
        if self.level not in ("motif", "chapter"):
            raise ValueError(f"level must be 'motif' or 'chapter', not {self.level!r}")
        tales = list(tales)
        self.labels_ = self.index.labels(self.level)
        self.examples_ = LabelledTales(tales, self.index, self.level, self.USES_REJECTIONS)
        self.warnings_: list[InputError] = []
        self._fit(tales, progress)
        return self

    def read(self, tale: Tale) -> TaleWindows:
        return TaleWindows(tale)

    def score_labels(self, windowed: TaleWindows) -> Scored:
        """Raises UnreadableError if no signal can read the tale."""
        raise NotImplementedError

    def suggest(
        self,
        tale: Tale,
        top: int = 20,
        skip: Collection[str] = (),
        *,
        top_types: int = 5,
        skip_types: Collection[str] = (),
    ) -> Ranking:
        check_is_fitted(self)
        windowed = self.read(tale)
        try:
            scored = self.score_labels(windowed)
        except UnreadableError as error:
            return Ranking(problem=str(error))
        usable = np.isfinite(scored.scores)
        usable[self.index.locate(skip, self.level)] = False
        labels = np.flatnonzero(usable)[best(scored.scores[usable], top)]
        suggestions = (
            Suggestion(
                self.labels_[label],
                float(scored.scores[label]),
                *windowed.spans[window],
                neighbours,
                confidence=None if scored.confidences is None else float(scored.confidences[label]),
                tale_type=scored.tale_types.get(label, ""),
            )
            for label, (window, neighbours) in zip(labels, scored.explain(labels), strict=True)
        )
        return Ranking(
            tuple(suggestions),
            teaching=scored.teaching,
            types=scored.suggest_types(top_types, skip_types),
            read_language=windowed.read_language,
        )

    def for_chapters(self) -> "Ranker | None":
        """Return an unfitted ranker of chapters, or None if this one scores them along with the motifs."""
        ranker: Ranker = clone(self).set_params(level="chapter")
        return ranker

    def _fit(self, tales: Sequence[Tale], progress: Progress) -> None:
        raise NotImplementedError

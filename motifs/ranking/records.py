"""What goes into a ranker and what comes out. Offsets count code points of a tale's original text."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace

from kataribe.core.errors import translatable

METHODS = ("hybrid", "bm25", "ovr")
#: A suggestion whose confidence is below these is not worth a reader's time.
GOOD_TYPE, GOOD_MOTIF = 0.3, 0.1

#: The paper's ten, and the share of tales with a right label among the first ten.
METRICS = {
    "average_precision": translatable("Average precision"),
    "hit_at_10": translatable("Hit in the top ten"),
    "one_error": translatable("One-error"),
    "coverage": translatable("Coverage"),
    "ranking_loss": translatable("Ranking loss"),
    "hamming_loss": translatable("Hamming loss"),
    "subset_accuracy": translatable("Subset accuracy"),
    "accuracy": translatable("Accuracy"),
    "precision": translatable("Precision"),
    "recall": translatable("Recall"),
    "f1": translatable("F1"),
}
LOWER_IS_BETTER = ("one_error", "coverage", "ranking_loss", "hamming_loss")


@dataclass(frozen=True)
class Motif:
    """An entry of the index. A heading (a chapter or a range) shapes the tree but is never suggested."""

    code: str
    caption: str
    parent: str = ""
    notes: str = ""  # An explanation, read with the caption. A bibliography would only blur it.
    heading: bool = False


@dataclass(frozen=True)
class Passage:
    """A part of a tale that was given motifs. They count as accepted for the tale too."""

    start: int
    end: int
    motifs: Collection[str]


@dataclass(frozen=True)
class Translation:
    language: str
    text: str


@dataclass(frozen=True)
class Tale:
    """`accepted` and `rejected` are motifs, and `types` and `rejected_types` are tale types."""

    id: Hashable
    text: str
    language: str = ""  # A tag such as "en" or "fa-IR". Without one, English is recognised.
    translation: str = ""  # In English.
    accepted: Collection[str] = ()
    rejected: Collection[str] = ()
    passages: Sequence[Passage] = ()
    title: str = ""
    types: Collection[str] = ()
    rejected_types: Collection[str] = ()
    translations: Sequence[Translation] = ()  # In any language. The best readable one is used.

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(self.accepted).union(*(passage.motifs for passage in self.passages))

    def without_decisions(self) -> "Tale":
        return replace(self, accepted=(), rejected=(), passages=(), types=(), rejected_types=())


@dataclass(frozen=True)
class Suggestion:
    """Scores order one tale's suggestions; they mean nothing across methods."""

    code: str
    score: float
    start: int
    end: int
    neighbours: tuple[Hashable, ...] = ()  # Labelled tales that it leans on, nearest first.
    confidence: float | None = None  # The probability that it is right, from a method that knows it.
    tale_type: str = ""  # The type that it leans on.


@dataclass(frozen=True)
class EpisodeMatch:
    """An episode of a type and its passage. `supported` is None if the tale cannot be read."""

    text: str
    start: int
    end: int
    supported: bool | None
    optional: bool = False


@dataclass(frozen=True)
class ChecklistItem:
    """A motif of a type and its passage, which is empty where the tale gives it no support."""

    code: str
    episode: int | None  # Its position among the type's episodes.
    start: int
    end: int
    supported: bool | None
    confidence: float | None = None  # The probability that the tale has the motif, if it is of this type.


@dataclass(frozen=True)
class Alignment:
    """A type laid beside a tale, in story order."""

    episodes: tuple[EpisodeMatch, ...]
    checklist: tuple[ChecklistItem, ...]


@dataclass(frozen=True)
class TypeSuggestion:
    code: str
    score: float
    confidence: float
    start: int
    end: int
    neighbours: tuple[Hashable, ...]  # Tales that are labelled with it, nearest first.
    alignment: Alignment


@dataclass(frozen=True)
class Ranking:
    """`problem` is a translatable sentence that says why a tale has no suggestions."""

    suggestions: tuple[Suggestion, ...] = ()
    problem: str = ""
    teaching: float = 0.0  # From 0 to 1: how much a review of this tale would teach the ranker.
    types: tuple[TypeSuggestion, ...] = ()
    read_language: str = ""  # The language of the translation that was read, if one was.

    @property
    def no_good_type(self) -> bool:
        return all(each.confidence < GOOD_TYPE for each in self.types)

    @property
    def no_good_motif(self) -> bool:
        return all(each.confidence is not None and each.confidence < GOOD_MOTIF for each in self.suggestions)


@dataclass(frozen=True)
class Report:
    """Means over the labelled test tales, keyed like `METRICS`. `dataclasses.asdict` makes it JSON.

    MAP is `motif["average_precision"]`, and chapter AP is `chapter["average_precision"]`.
    """

    tales: int
    unreadable: int  # Tales that the method could not read. They count as misses.
    motif: dict[str, float]
    chapter: dict[str, float]

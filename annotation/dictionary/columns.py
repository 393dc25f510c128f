"""A dictionary in memory: a list of sentences, and entries in named columns. No Django here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.language.cases import CASES
from annotation.language.records import Argument

Array = NDArray[Any]

MODEL_LABELLED = "model-labelled"


@dataclass
class DictionarySentence:
    place: int  # In the dictionary's list of sentences.
    text: str
    frame: str
    verb: str
    language: str
    arguments: dict[str, Argument] = field(default_factory=dict)  # By case.


@dataclass(frozen=True)
class Entries:
    """A dictionary's entries as columns.

    The first two arrays hold names. The others have an element for each entry, NaN where it is unknown.
    """

    feature_keys: Array
    source_names: Array
    sentence: Array  # A place in the dictionary's list of sentences.
    case: Array  # A place in CASES.
    feature: Array  # A place in `feature_keys`.
    source: Array  # A place in `source_names`.
    probabilities: Array  # Of each of the four changes.
    answers: Array
    votes: Array  # For each of the four changes.
    difficulty: Array
    unsure: Array

    @cached_property
    def by_model(self) -> Array:
        """Whether an entry is a model's bare label, whose certainty nobody has measured."""
        return np.asarray((self.source_names == MODEL_LABELLED)[self.source] & np.isnan(self.votes[:, 0]))

    @cached_property
    def counted_answers(self) -> Array:
        """Each entry's number of answers. A model's bare label does not count as one."""
        return np.where(self.by_model, 0, np.nan_to_num(self.answers)).astype(np.int32)

    def has_feature(self, key: str) -> Array:
        keys = self.feature_keys.tolist()
        return np.asarray(self.feature == (keys.index(key) if key in keys else -1))


class NewEntry(NamedTuple):
    """An entry as it is read. An imported dictionary's digest depends on the order of these fields."""

    sentence: int
    case: str
    feature: str
    probabilities: tuple[float, ...]
    answers: int | None
    difficulty: float | None
    source: str
    votes: tuple[int, ...] | None = None
    unsure: bool = False


@dataclass
class NewDictionary:
    """A dictionary that is collected entry by entry, from a table or from the lexicon's file."""

    sentences: list[DictionarySentence] = field(default_factory=list)
    entries: list[NewEntry] = field(default_factory=list)
    _known: dict[tuple[str, str, str], DictionarySentence] = field(default_factory=dict)

    def sentence(
        self, text: str, frame: str, verb: str, language: str, edition: str = ""
    ) -> DictionarySentence:
        """Return the sentence with this text, frame and edition, and add it if it is new."""
        key = text, frame, edition
        if key not in self._known:
            self._known[key] = DictionarySentence(len(self.sentences), text, frame, verb, language)
            self.sentences.append(self._known[key])
        return self._known[key]

    def columns(self) -> Entries:
        entries, no_votes = self.entries, (np.nan,) * 4
        feature_keys, features = coded([entry.feature for entry in entries])
        source_names, sources = coded([entry.source for entry in entries])
        return Entries(
            feature_keys,
            source_names,
            sentence=np.array([entry.sentence for entry in entries], np.int32),
            case=np.array([CASES.index(entry.case) for entry in entries], np.int8),
            feature=features,
            source=sources,
            probabilities=_four_wide(entry.probabilities for entry in entries),
            answers=np.array([entry.answers for entry in entries], float),
            votes=_four_wide(entry.votes or no_votes for entry in entries),
            difficulty=np.array([entry.difficulty for entry in entries], float),
            unsure=np.array([entry.unsure for entry in entries], bool),
        )


def _four_wide(rows: Iterable[Sequence[float]]) -> Array:
    return np.fromiter(rows, np.dtype((float, 4)))


def coded(names: Sequence[str]) -> tuple[Array, Array]:
    """Return the distinct names in the order in which they first come, and each name's place among them."""
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    return np.array(list(places), str), np.fromiter(map(places.get, names), np.int32)


def nullable(numbers: Array, kind: type = float) -> Array:
    """Return a column as a table or the database takes it, with None in place of NaN."""
    return np.where(np.isnan(numbers), np.array(None), np.nan_to_num(numbers).astype(kind))

"""What passes between the readers, the frame builder and the sentence generator."""

import hashlib
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

LANGUAGES = ("ja", "en")
METHODS = ("joint", "corpus", "paper")  # `corpus` is `joint` with no sentence from the lexicon.
FROM_LEXICON = -1  # The origin of a frame that no import gave.


class Hint(StrEnum):
    """What a corpus showed about a noun. The values are stored, so they never change."""

    PARTIAL = "partial"  # The verb also had something that three cases cannot hold, such as a clause.
    VAGUE = "vague"  # A number, a time, a formal noun or a fragment.
    OUTSIDE = "outside"  # Not in the text: the writer, the reader or people in general.
    DISTANT = "distant"  # In the text, but not attached to the verb.
    RELATIVE = "relative"  # The noun that the verb's clause modifies.
    TOPIC = "topic"  # Marked by は or も, so its case is a guess.
    MODIFIED = "modified"  # It had a phrase or clause with it that was left out.
    DESCRIBED = "described"  # It had an adjective that was left out.
    ACTION = "action"  # A verbal noun, such as 提供.
    NAME = "name"
    PLACE = "place"
    PERSON = "person"
    PLURAL = "plural"
    SINGULAR = "singular"
    INDEFINITE = "a"
    BARE = "bare"  # No article.
    INDIRECT = "indirect"  # An indirect object with no preposition.
    COUNTED = "counted"  # In a ready-made frame that a program counted from a corpus, and nobody chose.


class Filler(NamedTuple):
    """A noun in a case. `marker` is an English preposition; `form` is hints separated by spaces."""

    case: str
    word: str
    count: float  # type: ignore[assignment]  # Hides tuple.count, which nothing needs.
    marker: str = ""
    form: str = ""

    def has(self, *hints: str) -> bool:
        """Return whether it has any of these hints."""
        return any(hint in hints for hint in self.form.split())

    def hinted(self, *hints: str) -> "Filler":
        return self._replace(form=" ".join(sorted({*self.form.split(), *hints})))

    def without(self, hint: str) -> "Filler":
        return self._replace(form=" ".join(other for other in self.form.split() if other != hint))


Use = dict[str, Filler]
"""The nouns that one verb took in one sentence, by case."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """One use of a verb in a corpus (`frame` is empty), or one ready-made frame."""

    key: str
    language: str
    verb: str
    frame: str
    count: float
    fillers: tuple[Filler, ...]
    origin: int = 0


@dataclass(frozen=True, slots=True)
class Frame:
    """One sense of a verb, with its nouns.

    `together` is the best nouns seen in one sentence: empty if none will do, None if ready-made.
    """

    language: str
    verb: str
    label: str
    count: float
    origin: int
    fillers: tuple[Filler, ...]
    together: tuple[Filler, ...] | None = None


class Argument(NamedTuple):
    case: str
    word: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    arguments: tuple[Argument, ...]


def corpus_use(language: str, verb: str, place: tuple[str, str, int], use: Use, partial: bool) -> Evidence:
    """Return the evidence of one use. `place` is the sentence's id and text, and the verb's position.

    The key names the place and not the analysis, so a better reader will not count a use again.
    """
    fillers = tuple(filler.hinted(Hint.PARTIAL) if partial else filler for filler in use.values())
    return Evidence(_key(language, *place), language, verb, "", 1, fillers)


def ready_made(language: str, verb: str, label: str, fillers: Iterable[Filler], count: float = 0) -> Evidence:
    ranked = by_count(fillers)
    key = _key(language, verb, label, sorted(ranked))
    return Evidence(key, language, verb, label, count or fullest_case(ranked), ranked)


def by_count(fillers: Iterable[Filler]) -> tuple[Filler, ...]:
    return tuple(sorted(fillers, key=lambda filler: -filler.count))


def fullest_case(fillers: tuple[Filler, ...]) -> float:
    """Return the highest total count of any case. The frame was seen at least that often."""
    cases = {filler.case for filler in fillers}
    return max((math.fsum(f.count for f in fillers if f.case == case) for case in cases), default=0)


def check_method(method: str) -> None:
    if method not in METHODS:
        raise ValueError(f"The method must be one of {METHODS}, not {method!r}.")


def word_set(text: str) -> frozenset[str]:
    """Split a list of words at its spaces. _ stands for a space inside an entry."""
    return frozenset(word.replace("_", " ") for word in text.split())


def _key(*content: object) -> str:
    return hashlib.blake2b(json.dumps(content).encode(), digest_size=16).hexdigest()

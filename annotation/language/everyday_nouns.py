"""What is known of everyday nouns, from their model-written classes."""

import re
import tomllib
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from annotation.language.records import LANGUAGES, Filler, Hint
from kataribe.core.lemmas import lemmas

_SOMEBODY = re.compile(".+(?:さん|たち|達)|...+(?:[^l]ist|cian|rian|sman|woman|keeper|maker|smith|herd)")


class Kind(StrEnum):
    PERSON = "person"
    BEING = "being"
    ANIMAL = "animal"
    BODY = "body"
    OBJECT = "object"
    PLACE = "place"
    NATURE = "nature"
    NOTION = "notion"
    UNKNOWN = "unknown"


class NounClass(NamedTuple):
    name: str
    kind: Kind
    role: str = ""  # Somebody who deals with such things.

    @property
    def is_human(self) -> bool:
        return self.kind in (Kind.PERSON, Kind.BEING)

    @property
    def feels(self) -> bool:
        return self.is_human or self.kind is Kind.ANIMAL

    @property
    def is_concrete(self) -> bool:
        return self.kind not in (Kind.NOTION, Kind.UNKNOWN)


SOMEBODY = NounClass("others", Kind.BEING)
UNKNOWN = NounClass("", Kind.UNKNOWN)


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(files("annotation").joinpath("data/nouns.toml").read_text("utf-8"))


@cache
def _classes(language: str) -> dict[str, NounClass]:
    """Return the class of each noun, and of each Japanese ending after a hyphen."""
    classes: dict[str, NounClass] = {}
    for name, listed in _file()["classes"].items():
        roles = dict(zip(sorted(LANGUAGES), listed.get("role", ()), strict=False))
        words = [*listed[language].split(), *(f"-{kanji}" for kanji in listed.get("endings", ""))]
        classes |= dict.fromkeys(words, NounClass(name, Kind(listed["kind"]), roles.get(language, "")))
    return classes


@lru_cache(maxsize=50_000)
def head(language: str, noun: str) -> str:
    """Return the form under which a noun is listed: `apple` for "green apples", and 弁当 for お弁当."""
    classes = _classes(language)
    if language == "ja":
        return noun if noun in classes or noun[0] != "お" or noun[1:] not in classes else noun[1:]
    word = noun.split()[-1].lower()
    return word if word in classes else (lemmas(word, "NOUN") or [word])[0]


def class_of(language: str, filler: Filler) -> NounClass:
    """Return a noun's class. A compound is of the class of its last word."""
    classes, word = _classes(language), head(language, filler.word)
    if word in classes:
        return classes[word]
    if filler.has(Hint.PERSON) or _SOMEBODY.fullmatch(word):
        return SOMEBODY
    if language == "en":
        return UNKNOWN
    endings = [word[start:] for start in range(1, len(word) - 1)] + [f"-{word[-1]}"] * (len(word) > 2)
    return next((classes[ending] for ending in endings if ending in classes), UNKNOWN)


def is_listed(language: str, noun: str) -> bool:
    """Return whether the whole noun is known, and not only its last word."""
    return " " not in noun and head(language, noun) in _classes(language)


def gist(language: str, fillers: tuple[Filler, ...]) -> tuple[str, ...]:
    """Return what two sentences of a verb share when they differ only in who acts, or in number."""
    return tuple(head(language, f.word) for f in fillers if f.case != "ga" or len(fillers) == 1)


@cache
def _uncountable() -> frozenset[str]:
    return frozenset(_file()["uncountable"].split())


def is_uncountable(noun: str) -> bool:
    return noun.split()[-1] in _uncountable()


def is_english(word: str, part_of_speech: str) -> bool:
    """Return whether LemmInflect's dictionary has a noun, or has a verb as a base form."""
    known = lemmas(word, part_of_speech)
    return word.lower() in known if part_of_speech == "VERB" else bool(known)

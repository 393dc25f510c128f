"""What is known of everyday words, from the lists of nouns and from the lexicon. Both are model-written."""

import re
import tomllib
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from annotation.language.english.words import PREPOSITIONS
from annotation.language.records import Filler, Hint
from kataribe.core.lemmas import lemmas

_JAPANESE_BEING = re.compile(".+(?:[人者員師士客民官兵]|さん|たち|達)")
_JAPANESE_THING = re.compile("..+[機器車船品店館室服靴紙袋箱瓶茶酒肉油薬剤石花草木鳥魚虫券]")


class Kind(IntEnum):
    PERSON = 0
    BEING = 1
    THING = 2
    NOTION = 3
    UNKNOWN = 4


class Pattern(NamedTuple):
    """How the lexicon uses a verb in one sense."""

    feels: dict[str, bool]  # For each case that it has, whether the noun can feel.
    subject: str
    preposition: str
    changes: bool


@cache
def _lists(language: str) -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files("annotation").joinpath("data/nouns.toml").read_text("utf-8"))[language]
    return {name: frozenset(words.split()) for name, words in lists.items()}


@cache
def _kinds(language: str) -> dict[str, Kind]:
    from annotation import lexicon  # It is built on this package.

    kinds = {
        _head(language, participant.filler.word): Kind.BEING if participant.feels else Kind.NOTION
        for sense in lexicon.senses(language)
        for case, participant in sense.participants.items()
    }
    names = {"notions": Kind.NOTION, "beings": Kind.BEING, "things": Kind.THING, "people": Kind.PERSON}
    for name, kind in {
        "animals": Kind.BEING,
        "uncountable": Kind.THING,
        "parts": Kind.THING,
        **names,
    }.items():
        kinds |= dict.fromkeys(_lists(language).get(name, ()), kind)
    return kinds


@lru_cache(maxsize=50_000)
def _head(language: str, noun: str) -> str:
    if language == "ja":
        return noun
    word = noun.split()[-1].lower()
    return (lemmas(word, "NOUN") or [word])[0]


def kind_of(language: str, filler: Filler) -> Kind:
    """A compound is of the kind of its last word."""
    kinds = _kinds(language)
    if language == "en":
        word = filler.word.split()[-1].lower()
        return kinds.get(word, kinds.get(_head(language, word), Kind.UNKNOWN))
    word = filler.word
    if (kind := kinds.get(word)) is not None:
        return kind
    for start in range(1, len(word) - 1):
        if (kind := kinds.get(word[start:])) is not None:
            return max(kind, Kind.BEING)
    if filler.has(Hint.PERSON) or _JAPANESE_BEING.fullmatch(word):
        return Kind.BEING
    return Kind.THING if _JAPANESE_THING.fullmatch(word) else Kind.UNKNOWN


def is_listed(language: str, noun: str) -> bool:
    """Return whether the whole noun is known, and not only its last word."""
    return " " not in noun and _head(language, noun) in _kinds(language)


def gist(language: str, fillers: tuple[Filler, ...]) -> tuple[str, ...]:
    """Return what two sentences of a verb share when they differ only in who acts, or in number."""
    return tuple(_head(language, f.word) for f in fillers if f.case != "ga" or len(fillers) == 1)


def is_animal(language: str, noun: str) -> bool:
    return noun in _lists(language)["animals"]


def is_uncountable(noun: str) -> bool:
    return noun.split()[-1] in _lists("en")["uncountable"]


def needs_an_owner(noun: str) -> bool:
    return _head("en", noun) in _lists("en")["parts"]


def is_english(word: str, part_of_speech: str) -> bool:
    """Return whether LemmInflect's dictionary has a noun, or has a verb as a base form."""
    known = lemmas(word, part_of_speech)
    return word.lower() in known if part_of_speech == "VERB" else bool(known)


def patterns(language: str, verb: str) -> list[Pattern]:
    from annotation import lexicon

    found = []
    for sense in lexicon.senses(language, verb):
        first = sense.participants["ni"].filler.word.split()[0] if "ni" in sense.participants else ""
        feels = {case: participant.feels for case, participant in sense.participants.items()}
        changes = any(participant.changes for participant in sense.participants.values())
        subject = sense.participants["ga"].filler.word if "ga" in feels else ""
        found.append(Pattern(feels, subject, first if first in PREPOSITIONS else "", changes))
    return found

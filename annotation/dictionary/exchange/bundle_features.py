"""Matching a bundle's features with those here. Two labs may use one key for different things."""

from collections.abc import Iterable
from itertools import count
from typing import Any

from django.db import transaction

from annotation import features
from annotation.dictionary.exchange import cards
from annotation.models import Feature
from kataribe.core.files.table_reading import fold
from kataribe.core.messages import Text, message

Described = dict[str, Any]  # A feature as a card gives it.


class BundleFeatures:
    """Maps a bundle's features to ours.

    A feature is one of ours if it is worded alike. Any other is added, under a key that is free.
    """

    def __init__(self, described: Iterable[Described]) -> None:
        self.ours, self.names = list(features.every()), features.names()
        self.taken = features.taken_words()
        self.keys: dict[str, str] = {}  # From the bundle's to ours.
        self.new: list[Described] = []
        for theirs in described:
            self.keys[theirs["key"]] = self._same_as(theirs) or self._plan(theirs)

    def key_for(self, word: str) -> str | None:
        """Return our key for a feature that the table names. The card's keys come before any name here."""
        folded = (ours for theirs, ours in self.keys.items() if fold(theirs) == fold(word))
        if key := self.keys.get(word) or next(folded, None):
            return key
        question = self.names.find(word)
        return question.key if question else None

    def _same_as(self, theirs: Described) -> str | None:
        alike = [one.question.key for one in self.ours if _is_worded_as(one, theirs)]
        free = [key for key in alike if key not in self.keys.values()]
        return theirs["key"] if theirs["key"] in free else next(iter(free), None)

    def _plan(self, theirs: Described) -> str:
        numbered = (f"{theirs['key'][:45]}_{number}" for number in count(2))
        key: str = theirs["key"]
        while fold(key) in self.taken:
            key = next(numbered)
        wording = {
            code: {**parts, "name": f"{parts['name']} ({key})"}
            if fold(parts["name"]) in self.taken
            else parts
            for code, parts in theirs["wording"].items()
        }
        self.taken |= {fold(key), *(fold(parts["name"]) for parts in wording.values())}
        self.new.append({"key": key, "group": theirs["group"], "wording": wording})
        return key

    @transaction.atomic
    def store(self) -> None:
        for feature in self.new:
            features.save(**feature)

    def notes(self) -> list[Text]:
        notes = [
            message(
                "Its feature “{theirs}” is “{ours}” here: features match by wording, not by key.",
                theirs=theirs,
                ours=ours,
            )
            for theirs, ours in self.keys.items()
            if theirs != ours
        ]
        if added := ", ".join(feature["key"] for feature in self.new):
            notes.append(message("Added its features: {features}.", features=added))
        return notes


def _is_worded_as(feature: Feature, theirs: Described) -> bool:
    def words(wording: dict[str, dict[str, str]]) -> dict[tuple[str, str], str]:
        added = f" ({feature.question.key})"  # To a name that was taken.
        return {
            (code, part): fold(text.removesuffix(added))
            for code, parts in wording.items()
            for part, text in parts.items()
        }

    return words(cards.wording_of(feature)) == words(theirs["wording"])

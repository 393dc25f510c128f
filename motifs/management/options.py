"""Options that several commands share."""

from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.errors import InputError
from motifs.models import Collection
from motifs.suggestions.methods import FEATURES, PENALTIES


def add_settings(parser: CommandParser) -> None:
    group = parser.add_argument_group("the paper's methods")
    group.add_argument("--tune", action="store_true", help="grid-search k and b, or C, on the labelled tales")
    group.add_argument("--wordnet", metavar="FOLDER", help="bm25: add synonyms and hypernyms from WordNet")
    group.add_argument("--features", choices=FEATURES, help="ovr: which words count")
    group.add_argument("--penalty", choices=PENALTIES, help="ovr: the regularisation")


def settings(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ("tune", "wordnet", "features", "penalty")}


def add_collection(parser: CommandParser) -> None:
    parser.add_argument("--collection", metavar="NAME", help="only the tales of this collection")


def collection(options: dict[str, Any]) -> Collection | None:
    name = options["collection"]
    found = Collection.objects.filter(name=name).first() if name else None
    if name and found is None:
        raise InputError("There is no collection called “{name}”.", name=name)
    return found

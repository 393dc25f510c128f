"""A release as arrays. Reading 250,000 rows takes the database most of a second; these take milliseconds."""

import io
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from django.db import models
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from annotation import features
from annotation.models import Argument, Case, Entry, Origin, PackedEntries, Release
from crowd.labels import CHANGES
from kataribe.core.database import CHUNK_ROWS, chunks
from kataribe.core.exports import batched

Array = NDArray[Any]


@dataclass(frozen=True)
class Arrays:
    """But for `sentence_ids`, each has an element an entry, in the order of `key`."""

    sentence_ids: Array
    key: Array  # A hash of text, case, word and feature: the same in every release that has the entry.
    entry: Array
    sentence: Array  # A place in `sentence_ids`.
    case: Array
    feature: Array
    likeliest: Array
    top: Array  # The probability of the likeliest answer.
    answers: Array  # A model's label is not one.
    probabilities: Array

    @property
    def changing(self) -> Array:
        """Whether the likeliest answer is a rise or a fall."""
        return self.likeliest < CHANGES.index("no_change")


def of(release: Release) -> Arrays:
    return _load(release.pk, release.created)


def feature_places(release: Release) -> Array:
    """For each entry, the place of its feature among the release's."""
    ids = features.ids()
    places = np.zeros(max(ids.values()) + 1, np.intp)
    places[[ids[key] for key in release.features]] = range(len(release.features))
    return places[of(release).feature]


@lru_cache(maxsize=4)
def _load(pk: int, created: datetime) -> Arrays:
    """`created` is part of the key because a restored database can give an id to another release."""
    data = PackedEntries.objects.filter(pk=pk).values_list("data", flat=True).first()
    with np.load(io.BytesIO(data or pack(Release.objects.get(pk=pk)))) as stored:
        return Arrays(**stored)


def pack(release: Release) -> bytes:
    by_people = Coalesce(models.Case(models.When(~models.Q(origin=Origin.MODEL), then="answers")), 0)
    entries = Entry.objects.filter(release=release).annotate(given=by_people)
    fields = ("argument", "feature", "likeliest", "given", *CHANGES)
    table = np.concatenate([np.array(chunk, np.float64) for chunk in chunks(entries, *fields)])
    entry, argument, feature, likeliest, answers = table[:, :5].astype(np.int64).T
    argument_ids, place = np.unique(argument, return_inverse=True)
    owners, cases, hashes = _describe(argument_ids.tolist())
    sentence_ids, sentence = np.unique(owners, return_inverse=True)
    columns = {
        "key": hashes[place] + feature.astype(np.uint64),
        "entry": entry,
        "sentence": sentence[place].astype(np.int32),
        "case": cases[place],
        "feature": feature.astype(np.int32),
        "likeliest": likeliest.astype(np.int8),
        "top": table[:, 5:].max(axis=1).astype(np.float32),
        "answers": answers.astype(np.int32),
        "probabilities": table[:, 5:].astype(np.float32),
    }
    order = np.argsort(columns["key"])
    file = io.BytesIO()
    ordered: dict[str, Any] = {name: column[order] for name, column in columns.items()}
    np.savez(file, sentence_ids=sentence_ids, **ordered)
    PackedEntries.objects.bulk_create(
        [PackedEntries(release=release, data=file.getvalue())], ignore_conflicts=True
    )
    return file.getvalue()


def _describe(argument_ids: list[int]) -> tuple[Array, Array, Array]:
    """Each argument's sentence, case and hash."""
    owners, cases, hashes = [], [], []
    places = {case: place for place, case in enumerate(Case.values)}
    seen: Counter[str] = Counter()  # An imported dictionary may have one text under two frames.
    for batch in batched(argument_ids, CHUNK_ROWS):
        arguments = Argument.objects.filter(pk__in=batch).order_by("pk")
        for sentence, text, case, word in arguments.values_list("sentence", "sentence__text", "case", "word"):
            name = f"{text}\0{case}\0{word}"
            seen[name] += 1
            owners.append(sentence)
            cases.append(places[case])
            hashes.append(blake2b(f"{name}\0{seen[name]}".encode(), digest_size=8).digest())
    return np.array(owners), np.array(cases, np.int8), np.frombuffer(b"".join(hashes), "<u8")

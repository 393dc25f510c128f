"""A release as arrays. Reading 250,000 rows takes the database most of a second; these take milliseconds."""

import io
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation import features
from annotation.changes import CHANGES
from annotation.dictionary.confidence import SURE_FROM, confidences
from annotation.models import VOTES, Argument, Case, Entry, Origin, PackedEntries, Release
from crowd.answers import provenance
from kataribe.core.db.bulk import CHUNK_ROWS, chunks
from kataribe.core.files.exports import batched

Array = NDArray[Any]


@dataclass(frozen=True)
class Arrays:
    """But for `sentence_ids` and `source_names`, each has an element an entry, in the order of `key`."""

    sentence_ids: Array
    source_names: Array
    key: Array  # A hash of text, case, word and feature: the same in every release that has the entry.
    entry: Array
    sentence: Array  # A place in `sentence_ids`.
    case: Array
    feature: Array
    likeliest: Array
    top: Array  # The probability of the likeliest answer.
    confidence: Array
    answers: Array  # A model's bare label is not one.
    source: Array  # A place in `source_names`.
    probabilities: Array

    @property
    def changing(self) -> Array:
        """Whether the likeliest answer is a rise or a fall."""
        return self.likeliest < CHANGES.index("no_change")

    @property
    def unsure(self) -> Array:
        return self.confidence < np.float32(SURE_FROM)

    def sources_by(self, groups: Array, size: int) -> list[str]:
        """The sources of each group's entries, such as each sentence's."""
        return provenance.by_group(groups, self.source, self.source_names.tolist(), size)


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
    table, source, source_names = _read(release)
    numbers, probabilities, votes = np.hsplit(table, [-2 * len(CHANGES), -len(CHANGES)])
    entry, argument, feature, likeliest, settled, doubted = numbers[:, :-1].astype(np.int64).T
    answers = numbers[:, -1]
    by_model = (source_names == Origin.MODEL.value)[source] & np.isnan(votes[:, 0])
    confidence = confidences(probabilities, votes, answers, doubted > 0, (settled > 0) | by_model)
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
        "top": probabilities.max(axis=1).astype(np.float32),
        "confidence": confidence.astype(np.float32),
        "answers": (np.nan_to_num(answers) * ~by_model).astype(np.int32),
        "source": source,
        "probabilities": probabilities.astype(np.float32),
    }
    order = np.argsort(columns["key"])
    file = io.BytesIO()
    ordered: dict[str, Any] = {name: column[order] for name, column in columns.items()}
    np.savez(file, sentence_ids=sentence_ids, source_names=source_names, **ordered)
    PackedEntries.objects.bulk_create(
        [PackedEntries(release=release, data=file.getvalue())], ignore_conflicts=True
    )
    return file.getvalue()


def _read(release: Release) -> tuple[Array, Array, Array]:
    """The entries' numbers with NaN for what is unknown, each one's source, and the sources' names."""
    fields = ("argument", "feature", "likeliest", "settled", "doubted", "answers", *CHANGES, *VOTES)
    usual, places = (release.source_of(), release.source_of(settled=True)), dict[str, int]()
    tables, sources = [], []
    for chunk in chunks(Entry.objects.filter(release=release), *fields, "origin"):
        *numbers, origins = zip(*chunk, strict=True)
        tables.append(np.array(numbers, np.float64).T)
        for origin, settled in zip(origins, numbers[1 + fields.index("settled")], strict=True):
            sources.append(places.setdefault(origin or usual[settled], len(places)))
    return np.concatenate(tables), np.array(sources, np.int32), np.array(list(places))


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

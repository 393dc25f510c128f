"""The cache of a release's entries as arrays, which every search, comparison and export reads.

Reading 250,000 rows takes the database most of a second. The arrays load in milliseconds.
"""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from annotation import features, language
from annotation.changes import CHANGES, NO_CHANGE
from annotation.dictionary.columns import MODEL_LABELLED, Array, DictionarySentence, Entries, coded
from annotation.dictionary.confidence import SURE_FROM, confidences
from annotation.models import VOTES, Argument, PackedEntries, Release
from crowd.answers import provenance
from kataribe.core.db.bulk import CHUNK_ROWS, chunks
from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import batched

# The fields of `Entry` that the cache is made from. A null becomes NaN.
_STORED = {
    **dict.fromkeys(("argument", "feature", "likeliest"), np.int64),
    **dict.fromkeys(("settled", "doubted", "lean"), bool),
    **dict.fromkeys((*CHANGES, "answers", *VOTES, "difficulty"), float),
    "origin": object,
}


@dataclass(frozen=True)
class StoredEntries(Entries):
    """A release's entries, in the order of `key`."""

    sentence_ids: Array  # The id of the sentence at each place.
    id: Array
    key: Array  # A hash of text, case, word and feature: the same in every release that has the entry.
    likeliest: Array  # A place in CHANGES.
    confidence: Array

    @property
    def changing(self) -> Array:
        """Whether the likeliest answer is a rise or a fall."""
        return self.likeliest < NO_CHANGE

    def sources_by(self, groups: Array, size: int) -> list[str]:
        """Return the sources of each group's entries, such as each sentence's."""
        return provenance.by_group(groups, self.source, self.source_names.tolist(), size)


def of(release: Release) -> StoredEntries:
    return _load(release.pk, release.created)


@lru_cache(maxsize=4)
def _load(pk: int, created: datetime) -> StoredEntries:
    """Read a release's cache, or make it anew if it is missing or lacks a column.

    `created` is part of the key because a restored database can give an id to another release.
    """
    if data := PackedEntries.objects.filter(pk=pk).values_list("data", flat=True).first():
        with np.load(io.BytesIO(data)) as stored:
            if set(stored) == {column.name for column in fields(StoredEntries)}:
                return StoredEntries(**stored)
    release = Release.objects.get(pk=pk)
    return save(release, arrange(release, _stored_columns(release)))


def sentences(release: Release) -> list[DictionarySentence]:
    """Return the sentences that the release's entries refer to by place."""
    ids, found = of(release).sentence_ids.tolist(), dict[int, DictionarySentence]()
    about = ("sentence__text", "sentence__frame", "sentence__verb", "sentence__language")
    for batch in batched(ids, CHUNK_ROWS):
        arguments = Argument.objects.filter(sentence__in=batch).order_by("sentence_id")
        for pk, case, word, start, *sentence in arguments.values_list(
            "sentence", "case", "word", "start", *about
        ):
            if pk not in found:
                found[pk] = DictionarySentence(len(found), *sentence)
            found[pk].arguments[case] = language.Argument(case, word, start, start + len(word))
    if len(found) < len(ids):
        raise InputError("The release was deleted while it was being read.")
    return list(found.values())


def _stored_columns(release: Release) -> dict[str, Array]:
    row_type = np.dtype([("id", np.int64), *_STORED.items()])
    rows = np.concatenate([np.array(chunk, row_type) for chunk in chunks(release.entries.all(), *_STORED)])
    if len(rows) < release.entry_count:
        raise InputError("The release was deleted while it was being read.")
    return {name: rows[name] for name in ("id", *_STORED)}


def arrange(release: Release, rows: Mapping[str, Array]) -> StoredEntries:
    """Make the cache from columns that are named like the fields of `Entry`."""
    named, origin = coded(rows["origin"].tolist())
    pairs, pair = np.unique(origin * 2 + rows["settled"], return_inverse=True)
    source_names, source = coded([named[each // 2] or release.source_of(each % 2) for each in pairs])
    probabilities, votes = (np.column_stack([rows[name] for name in names]) for names in (CHANGES, VOTES))
    votes, answers = votes.astype(np.float32), rows["answers"].astype(float)
    given = rows["settled"] | ((source_names == MODEL_LABELLED)[source[pair]] & np.isnan(votes[:, 0]))
    confidence = confidences(probabilities, votes, answers, rows["doubted"], given, rows["lean"])
    argument_ids, argument = np.unique(rows["argument"], return_inverse=True)
    owners, cases, hashes = _describe(argument_ids.tolist())
    sentence_ids, sentence = np.unique(owners, return_inverse=True)
    feature_ids = list(map(features.ids().__getitem__, release.features))  # They ascend.
    key = hashes[argument] + rows["feature"].astype(np.uint64)
    order = np.argsort(key)
    return StoredEntries(
        feature_keys=np.array(release.features),
        source_names=source_names,
        sentence_ids=sentence_ids,
        id=rows["id"][order],
        key=key[order],
        sentence=sentence.astype(np.int32)[argument][order],
        case=cases[argument][order],
        feature=np.searchsorted(feature_ids, rows["feature"]).astype(np.int32)[order],
        source=source[pair][order],
        probabilities=probabilities.take(order, axis=0),
        likeliest=rows["likeliest"].astype(np.int8)[order],
        answers=answers.astype(np.float32)[order],
        votes=votes.take(order, axis=0),
        difficulty=rows["difficulty"][order],
        confidence=confidence.astype(np.float32)[order],
        unsure=(confidence < SURE_FROM)[order],
    )


def save(release: Release, entries: StoredEntries) -> StoredEntries:
    file = io.BytesIO()
    np.savez(file, **vars(entries))
    packed = PackedEntries(release=release, data=file.getbuffer())
    PackedEntries.objects.bulk_create(
        [packed], update_conflicts=True, update_fields=["data"], unique_fields=["release"]
    )
    return entries


def _describe(argument_ids: list[int]) -> tuple[Array, Array, Array]:
    """Return each argument's sentence, case and hash."""
    owners, cases, hashes = [], [], []
    seen: Counter[str] = Counter()  # An imported dictionary may have one text under two frames.
    for batch in batched(argument_ids, CHUNK_ROWS):
        arguments = Argument.objects.filter(pk__in=batch).order_by("pk")
        for sentence, text, case, word in arguments.values_list("sentence", "sentence__text", "case", "word"):
            name = f"{text}\0{case}\0{word}"
            seen[name] += 1
            owners.append(sentence)
            cases.append(language.CASES.index(case))
            hashes.append(blake2b(f"{name}\0{seen[name]}".encode(), digest_size=8).digest())
    return np.array(owners), np.array(cases, np.int8), np.frombuffer(b"".join(hashes), "<u8")

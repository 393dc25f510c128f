"""Writing a release in short transactions, and then showing all of it at once."""

import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext

from annotation.dictionary.columns import Array
from annotation.dictionary.query import arrays
from annotation.frames import sentences
from annotation.models import LEXICON_NUMBER, DeletedRelease, Entry, Feature, Origin, Release, Sentence
from crowd.inference.agreement import alpha_of_votes
from kataribe.core.db import locks
from kataribe.core.db.bulk import CHUNK_ROWS, chunks, writing
from kataribe.core.db.columns import insert_columns, read_numbers
from kataribe.core.jobs.progress import Progress


def draft(feature_ids: Array, votes: Array | None, sources: Iterable[str], **fields: Any) -> Release:
    """Create a release without a number, which nothing shows, for entries with these features and votes.

    The drafts of runs that died are deleted first.
    """
    for abandoned in Release.objects.filter(number=None, created__lt=timezone.now() - timedelta(days=1)):
        discard(abandoned)
    used = np.flatnonzero(np.bincount(feature_ids)).tolist()
    keys = dict(Feature.objects.filter(pk__in=used).values_list("pk", "question__key"))
    if votes is not None:
        by_feature = {key: _alpha(votes[feature_ids == pk]) for pk, key in keys.items()}
        fields["agreement"] = {"overall": _alpha(votes), "features": by_feature}
    named = set(re.findall(r"[\w-]+", " ".join(sources)))  # One cell may name several sources.
    return Release.objects.create(
        features=list(keys.values()),
        entry_count=len(feature_ids),
        simulated=Origin.SIMULATED in named,
        model_labelled=Origin.MODEL in named,
        **fields,
    )


def _alpha(votes: Array) -> float | None:
    found = alpha_of_votes(votes)
    return None if found is None else round(found, 4)


def publish(release: Release, columns: dict[str, Array], sentences: Array, progress: Progress) -> Release:
    """Store a draft's entries and number it. If the same dictionary got there first, return that instead.

    The columns are named like the fields of `Entry`, with NaN for null. They are emptied to free memory.
    """
    columns["id"] = _write_entries(release, columns, sentences, progress)
    entries = arrays.arrange(release, columns)
    columns.clear()
    arrays.save(release, entries)
    with transaction.atomic(), locks.hold(locks.Lock.RELEASE_NUMBERS):
        progress.confirm()
        twin = with_digest(release.digest) or _latest_with(release.content)
        outdated = [release] if twin else _number(release)
    for old in outdated:
        discard(old)
    return twin or release


def _write_entries(
    release: Release, columns: Mapping[str, Array], sentences: Array, progress: Progress
) -> Array:
    """Return each entry's id. Exports rely on their being stored sentence by sentence."""
    order, ids = np.argsort(sentences, kind="stable"), np.zeros(len(sentences), np.int64)
    for start in range(0, len(order), CHUNK_ROWS):
        progress(gettext("Writing the release"), start, len(order))
        part = order[start : start + CHUNK_ROWS]
        with writing(bulk=len(order) > CHUNK_ROWS):
            insert_columns(
                Entry, {name: column[part] for name, column in columns.items()}, release=release.pk
            )
    ids[order] = read_numbers(release.entries.all())["pk"]
    return ids


def _latest_with(content: str) -> Release | None:
    latest = Release.objects.crowd().first()
    return latest if latest and content and latest.content == content else None


def _number(release: Release) -> list[Release]:
    """Number the release, and return what it displaces: a new lexicon takes the place of the old."""
    if release.kind == Release.Kind.LEXICON:
        release.number = LEXICON_NUMBER
    else:
        taken = (
            model.objects.aggregate(last=Max("number", default=0)) for model in (Release, DeletedRelease)
        )
        release.number = max(found["last"] for found in taken) + 1
    holders = Release.objects.filter(number=release.number)
    displaced = list(holders)
    holders.update(number=None)
    release.save(update_fields=["number"])
    return displaced


def with_digest(digest: str) -> Release | None:
    return Release.objects.published().filter(digest=digest).first() if digest else None


def discard(release: Release) -> None:
    for chunk in chunks(release.entries.all()):
        with writing(bulk=len(chunk) == CHUNK_ROWS):
            release.entries.filter(pk__range=(chunk[0][0], chunk[-1][0])).delete()
    for chunk in chunks(Sentence.everywhere.filter(release=release), size=500):
        sentences.remove([pk for (pk,) in chunk])
    release.delete()

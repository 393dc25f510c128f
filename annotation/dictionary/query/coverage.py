"""How much a release knows about each feature."""

from dataclasses import dataclass

import numpy as np

from annotation import features
from annotation.changes import CHANGES
from annotation.dictionary.exchange import exporting
from annotation.dictionary.query import arrays
from annotation.models import Feature, Release
from kataribe.core.files.table_writing import Export

_COLUMNS = ("sentences", "share", "entries", "answers", *CHANGES, "unsure", "alpha", "source")


@dataclass(frozen=True)
class Coverage:
    """A release's counts for one feature. The four changes count entries by their likeliest answer."""

    feature: Feature
    sentences: int
    share: float
    entries: int
    answers: int
    increase: int
    decrease: int
    no_change: int
    not_applicable: int
    unsure: int | None
    alpha: float | None
    source: str

    @property
    def key(self) -> str:
        return self.feature.question.key

    @property
    def answers_each(self) -> float:
        return self.answers / self.entries


def by_feature(release: Release) -> list[Coverage]:
    """Return a row for every feature, also for those that the release lacks."""
    entries, lacking = arrays.of(release), len(release.features)
    size = lacking + 1  # The last place has no entries.
    covered = np.zeros((size, len(entries.sentence_ids)), bool)
    covered[entries.feature, entries.sentence] = True
    sentences = covered.sum(axis=1).tolist()
    cells = entries.feature * len(CHANGES) + entries.likeliest
    changes = np.bincount(cells, minlength=size * len(CHANGES)).reshape(size, -1).tolist()
    answers = np.bincount(entries.feature, entries.counted_answers, size)
    unsure = np.bincount(entries.feature[entries.unsure], minlength=size)
    sources = entries.sources_by(entries.feature, size)

    def row(feature: Feature) -> Coverage:
        key = feature.question.key
        at = release.features.index(key) if key in release.features else lacking
        return Coverage(
            feature,
            sentences=sentences[at],
            share=round(sentences[at] / release.sentence_count, 4),
            entries=sum(changes[at]),
            answers=int(answers[at]),
            unsure=int(unsure[at]) if release.answer_count or not release.model_labelled else None,
            alpha=release.agreement.get("features", {}).get(key),
            source=sources[at] or release.source_of(),
            **dict(zip(CHANGES, changes[at], strict=True)),
        )

    return [row(feature) for feature in features.every()]


def export(release: Release) -> Export:
    rows = [(row.key, *(getattr(row, column) for column in _COLUMNS)) for row in by_feature(release)]
    return Export(exporting.file_name(release, "coverage"), ("feature", *_COLUMNS), rows)

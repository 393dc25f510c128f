"""How much a release knows about each feature."""

from dataclasses import dataclass

import numpy as np

from annotation import features
from annotation.changes import CHANGES
from annotation.dictionary.exchange import exporting
from annotation.dictionary.query import arrays
from annotation.models import Feature, Release
from kataribe.core.files.exports import Export

_COLUMNS = ("sentences", "share", "entries", "answers", *CHANGES, "unsure", "alpha", "source")


@dataclass(frozen=True)
class Coverage:
    """The four changes count entries by their likeliest answer."""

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
    """Every feature, also those that the release lacks."""
    data, every = arrays.of(release), list(features.every())
    size = max(feature.pk for feature in every) + 1
    covered = np.zeros((size, len(data.sentence_ids)), bool)
    covered[data.feature, data.sentence] = True
    sentences = covered.sum(axis=1).tolist()
    cells = data.feature * len(CHANGES) + data.likeliest
    changes = np.bincount(cells, minlength=size * len(CHANGES)).reshape(size, -1).tolist()
    answers = np.bincount(data.feature, data.answers, size)
    unsure = np.bincount(data.feature[data.unsure], minlength=size)
    sources = data.sources_by(data.feature, size)
    return [
        Coverage(
            feature,
            sentences=sentences[feature.pk],
            share=round(sentences[feature.pk] / release.sentence_count, 4),
            entries=sum(changes[feature.pk]),
            answers=int(answers[feature.pk]),
            unsure=int(unsure[feature.pk]) if release.answer_count or not release.model_labelled else None,
            alpha=release.agreement.get("features", {}).get(feature.question.key),
            source=sources[feature.pk] or release.source_of(),
            **dict(zip(CHANGES, changes[feature.pk], strict=True)),
        )
        for feature in every
    ]


def export(release: Release) -> Export:
    rows = [(row.key, *(getattr(row, column) for column in _COLUMNS)) for row in by_feature(release)]
    return Export(exporting.file_name(release, "coverage"), ("feature", *_COLUMNS), rows)

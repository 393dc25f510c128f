"""How often a crowd gave the lexicon's label, where a campaign asked the lexicon's sentences."""

from dataclasses import dataclass

import numpy as np

from annotation import lexicon
from annotation.changes import CHANGES, NO_CHANGE
from annotation.dictionary.columns import MODEL_LABELLED, Array
from annotation.dictionary.query import arrays
from annotation.language.cases import CASES
from annotation.models import Release

_ABSENT = -1


@dataclass(frozen=True)
class Share:
    agreed: int
    entries: int

    @property
    def share(self) -> float | None:
        return self.agreed / self.entries if self.entries else None


@dataclass(frozen=True)
class Agreement:
    """How often the crowd and the lexicon agree.

    Most entries are "no change" on both sides, so those that name a change are also counted apart.
    """

    overall: Share
    lexicon_changes: Share
    crowd_changes: Share


def of(release: Release) -> Agreement | None:
    """Compare each entry's commonest answer with the lexicon, or return None if they share no entry.

    The votes count and not the fitted probabilities, which a model's predictions may have informed.
    "No change" and "does not apply" count as one answer, and a tied vote is left out.
    """
    if release.kind != Release.Kind.CROWD:
        return None
    entries = arrays.of(release)
    labels = _labels(release, entries.feature_keys.tolist())[entries.sentence, entries.case, entries.feature]
    shared = np.flatnonzero(labels != _ABSENT)
    labels, votes = labels[shared], np.nan_to_num(entries.votes[shared])
    votes = np.column_stack([votes[:, :NO_CHANGE], votes[:, NO_CHANGE:].sum(axis=1)])
    decided = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) == 1
    by_model = np.array([MODEL_LABELLED in name for name in entries.source_names.tolist()])
    compared, chosen = decided & ~by_model[entries.source[shared]], votes.argmax(axis=1)

    def share(among: Array) -> Share:
        return Share(int((among & (chosen == labels)).sum()), int(among.sum()))

    if not compared.any():
        return None
    return Agreement(share(compared), *(share(compared & (side < NO_CHANGE)) for side in (labels, chosen)))


def _labels(release: Release, features: list[str]) -> Array:
    """Return the lexicon's label by sentence, case and feature. A sentence has to match word for word."""
    sentences = arrays.sentences(release)
    labels = np.full((len(sentences), len(CASES), len(features)), _ABSENT, np.int8)
    known = [at for at, key in enumerate(features) if key in lexicon.FEATURES]
    for sentence in sentences:
        for sense in lexicon.senses(sentence.language, sentence.verb):
            if sense.sentence.text != sentence.text:
                continue
            for argument in set(sense.sentence.arguments) & set(sentence.arguments.values()):
                own = (CHANGES.index(sense.label(argument.case, features[at])) for at in known)
                labels[sentence.place, CASES.index(argument.case), known] = [min(at, NO_CHANGE) for at in own]
    return labels

"""Finding a release's sentences by what they change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from annotation import features
from annotation.changes import CHANGES, SPELLINGS
from annotation.dictionary.confidence import SURE_FROM
from annotation.dictionary.exchange import exporting
from annotation.dictionary.query import arrays, lookup
from annotation.dictionary.query.listing import Listing
from annotation.language.cases import parse_case
from annotation.models import Argument, Case, Entry, Release, Sentence
from crowd.answer_files.labels import meanings
from kataribe.core.errors import InputError
from kataribe.core.files.exports import Export

MAX_EFFECTS = 10


class Effect(NamedTuple):
    """A condition on a sentence. An empty case means any participant."""

    case: str
    feature: int
    change: str


class Change(NamedTuple):
    feature: str
    name: str
    change: str
    probability: float
    unsure: bool


@dataclass(frozen=True)
class FoundSentence:
    sentence: Sentence
    score: float | None
    changes: list[tuple[Argument, list[Change]]]  # The rises and falls of each participant that has any.
    source: str
    unsure: bool  # Whether the search found it by an unsure entry, or without effects whether it has any.


def parse_effects(texts: Sequence[str]) -> list[Effect]:
    """From `wo:fear:increase`, or `fear:increase` for any participant."""
    if len(texts) > MAX_EFFECTS:
        raise InputError("Search for at most {most} effects at once.", most=MAX_EFFECTS)
    effects, known = [], features.names()
    for text in texts:
        *where, name, word = ["", *text.replace("：", ":").split(":")]
        case = parse_case(where[1]) if len(where) == 2 else "" if len(where) == 1 else None
        change = meanings([word], CHANGES, SPELLINGS).get(word)
        feature = known.find(name)
        if case is None or change is None or feature is None:
            raise InputError("“{text}” is not an effect. Write one like wo:fear:increase.", text=text)
        effects.append(Effect(case, feature.pk, change))
    return effects


def find(release: Release, search: str = "", effects: Sequence[Effect] = ()) -> Listing[FoundSentence]:
    """Sentences where each effect is the likeliest answer. The score is the lowest of their confidences."""
    data = arrays.of(release)
    scores = lookup.matching(release, search).astype(np.float64)
    for effect in effects:
        found = (data.feature == effect.feature) & (data.likeliest == CHANGES.index(effect.change))
        if effect.case:
            found &= data.case == Case.values.index(effect.case)
        best = np.zeros_like(scores)
        np.maximum.at(best, data.sentence[found], data.confidence[found])
        scores = np.minimum(scores, best)
    unsure = scores < np.float32(SURE_FROM) if effects else None
    return _ranked(release, scores, scored=bool(effects), unsure=unsure)


def similar(release: Release, sentence: Sentence) -> Listing[FoundSentence]:
    """By the cosine of their effects: increase less decrease, where either is the likeliest answer."""
    data = arrays.of(release)
    at = np.flatnonzero(data.changing)
    owners, cells = data.sentence[at], data.feature[at] * len(Case) + data.case[at]
    values = (data.probabilities[at, 0] - data.probabilities[at, 1]).astype(np.float64)
    values *= data.confidence[at] / data.top[at]  # An unsure effect weighs less.
    place, count = np.searchsorted(data.sentence_ids, sentence.pk), len(data.sentence_ids)
    wanted = np.zeros(cells.max(initial=0) + 1)
    wanted[cells[owners == place]] = values[owners == place]
    lengths = np.sqrt(np.bincount(owners, values**2, count))
    scores = np.bincount(owners, values * wanted[cells], count) / np.maximum(lengths * lengths[place], 1e-9)
    scores[place] = 0
    return _ranked(release, scores, scored=True)


def entries_of(release: Release, sentence: Sentence) -> QuerySet[Entry]:
    data = arrays.of(release)
    ids = data.entry[data.sentence == np.searchsorted(data.sentence_ids, sentence.pk)].tolist()
    entries = Entry.objects.filter(pk__in=ids).select_related("argument__sentence", "feature__question")
    return entries.prefetch_related("release").order_by("argument__start", "feature")


def sentence_in(release: Release, **filters: object) -> Sentence | None:
    held = arrays.of(release).sentence_ids
    found = lookup.sentences_for(release).filter(**filters).prefetch_related("arguments")
    return next((sentence for sentence in found if sentence.pk in held), None)


def export(release: Release, events: Listing[FoundSentence]) -> Export:
    def row(event: FoundSentence) -> tuple[object, ...]:
        effects = {
            f"{a.case}:{c.feature}:{c.change}": c.unsure for a, changes in event.changes for c in changes
        }
        about = event.sentence.text, event.sentence.frame, event.score, " ".join(effects), event.source
        return *about, exporting.YES_NO[event.unsure], " ".join(compress(effects, effects.values()))

    columns = ("sentence", "frame", "score", "effects", "source", "unsure", "unsure_effects")
    return Export(exporting.file_name(release, "events"), columns, map(row, events))


def _ranked(
    release: Release, scores: arrays.Array, scored: bool, unsure: arrays.Array | None = None
) -> Listing[FoundSentence]:
    data, scores = arrays.of(release), scores.round(6)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
    names = {feature.pk: (feature.question.key, str(feature)) for feature in features.every()}
    cases, count = Case.values, len(data.sentence_ids)
    sources, doubtful = data.sources_by(data.sentence, count), data.unsure
    flagged = np.bincount(data.sentence[doubtful], minlength=count) > 0 if unsure is None else unsure

    def read(part: slice) -> list[FoundSentence]:
        places = order[part]
        at = np.flatnonzero(np.isin(data.sentence, places) & data.changing)
        columns = (data.sentence, data.case, data.feature, data.likeliest, data.top, doubtful)
        changes = defaultdict(list)
        for place, case, feature, change, top, doubt in sorted(
            zip(*(c[at].tolist() for c in columns), strict=True)
        ):
            changes[place, cases[case]].append(Change(*names[feature], CHANGES[change], round(top, 6), doubt))
        ids = data.sentence_ids[places].tolist()
        sentences = Sentence.everywhere.prefetch_related("arguments").in_bulk(ids)
        events = []
        for place, pk in zip(places.tolist(), ids, strict=True):
            arguments = sorted(sentences[pk].arguments.all(), key=lambda argument: argument.start)
            changed = [(a, changes[place, a.case]) for a in arguments if (place, a.case) in changes]
            score = float(scores[place]) if scored else None
            events.append(FoundSentence(sentences[pk], score, changed, sources[place], bool(flagged[place])))
        return events

    return Listing(len(order), read)

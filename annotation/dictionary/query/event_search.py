"""Finding a release's sentences by what they change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from annotation import features
from annotation.changes import CHANGES, SPELLINGS
from annotation.dictionary.columns import Array
from annotation.dictionary.confidence import SURE_FROM
from annotation.dictionary.exchange import exporting
from annotation.dictionary.query import arrays, lookup
from annotation.dictionary.query.listing import Listing
from annotation.language.cases import CASES, parse_case
from annotation.models import Argument, Entry, Release, Sentence
from crowd.answer_files.labels import meanings
from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import Export

MAX_EFFECTS = 10


class Effect(NamedTuple):
    """A condition on a sentence. An empty case means any participant."""

    case: str
    feature: str
    change: str


class Change(NamedTuple):
    """A rise or a fall that is an entry's likeliest answer."""

    argument: Argument
    feature: str
    name: str
    change: str
    probability: float
    unsure: bool


@dataclass(frozen=True)
class FoundSentence:
    sentence: Sentence
    score: float | None
    changes: list[Change]  # In the order of the participants in the sentence.
    source: str
    unsure: bool  # Whether the search found it by an unsure entry, or without effects whether it has any.


def parse_effects(texts: Sequence[str]) -> list[Effect]:
    """Read effects that are written like `wo:fear:increase`, or `fear:increase` for any participant."""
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
        effects.append(Effect(case, feature.key, change))
    return effects


def find(release: Release, search: str = "", effects: Sequence[Effect] = ()) -> Listing[FoundSentence]:
    """Find the sentences where each effect is the likeliest answer. The lowest confidence is the score."""
    entries = arrays.of(release)
    scores = lookup.matching_sentences(release, search).astype(np.float64)
    for effect in effects:
        found = entries.has_feature(effect.feature) & (entries.likeliest == CHANGES.index(effect.change))
        if effect.case:
            found &= entries.case == CASES.index(effect.case)
        best = np.zeros_like(scores)
        np.maximum.at(best, entries.sentence[found], entries.confidence[found])
        scores = np.minimum(scores, best)
    unsure = scores < np.float32(SURE_FROM) if effects else None
    return _ranked(release, scores, scored=bool(effects), unsure=unsure)


def similar(release: Release, sentence: Sentence) -> Listing[FoundSentence]:
    """Rank the other sentences by the cosine of their effects. An effect is increase less decrease."""
    entries = arrays.of(release)
    at = np.flatnonzero(entries.changing)
    owners, cells = entries.sentence[at], entries.feature[at] * len(CASES) + entries.case[at]
    increase, decrease = (entries.probabilities[at, change].astype(np.float32) for change in (0, 1))
    values = (increase - decrease).astype(np.float64)
    values *= entries.confidence[at] / np.maximum(increase, decrease)  # An unsure effect weighs less.
    place, count = np.searchsorted(entries.sentence_ids, sentence.pk), len(entries.sentence_ids)
    wanted = np.zeros(cells.max(initial=0) + 1)
    wanted[cells[owners == place]] = values[owners == place]
    lengths = np.sqrt(np.bincount(owners, values**2, count))
    scores = np.bincount(owners, values * wanted[cells], count) / np.maximum(lengths * lengths[place], 1e-9)
    scores[place] = 0
    return _ranked(release, scores, scored=True)


def entries_of(release: Release, sentence: Sentence) -> QuerySet[Entry]:
    entries = arrays.of(release)
    ids = entries.id[entries.sentence == np.searchsorted(entries.sentence_ids, sentence.pk)].tolist()
    found = Entry.objects.filter(pk__in=ids).select_related("argument__sentence", "feature__question")
    return found.prefetch_related("release").order_by("argument__start", "feature")


def sentence_in(release: Release, **filters: object) -> Sentence | None:
    held = arrays.of(release).sentence_ids
    found = lookup.sentences_for(release).filter(**filters).prefetch_related("arguments")
    return next((sentence for sentence in found if sentence.pk in held), None)


def export(release: Release, listing: Listing[FoundSentence]) -> Export:
    def row(found: FoundSentence) -> tuple[object, ...]:
        effects = {f"{one.argument.case}:{one.feature}:{one.change}": one.unsure for one in found.changes}
        about = found.sentence.text, found.sentence.frame, found.score, " ".join(effects), found.source
        return *about, "yes" if found.unsure else "no", " ".join(compress(effects, effects.values()))

    columns = ("sentence", "frame", "score", "effects", "source", "unsure", "unsure_effects")
    return Export(exporting.file_name(release, "events"), columns, map(row, listing))


def _ranked(
    release: Release, scores: Array, scored: bool, unsure: Array | None = None
) -> Listing[FoundSentence]:
    entries, scores = arrays.of(release), scores.round(6)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
    names = {feature.question.key: str(feature) for feature in features.every()}
    count = len(entries.sentence_ids)
    sources = entries.sources_by(entries.sentence, count)
    flagged = np.bincount(entries.sentence[entries.unsure], minlength=count) > 0 if unsure is None else unsure

    def read(part: slice) -> list[FoundSentence]:
        places = order[part]
        ids = entries.sentence_ids[places].tolist()
        sentences = Sentence.everywhere.prefetch_related("arguments").in_bulk(ids)
        arguments = {
            (place, CASES.index(argument.case)): argument
            for place, pk in zip(places.tolist(), ids, strict=True)
            for argument in sentences[pk].arguments.all()
        }
        at = np.flatnonzero(np.isin(entries.sentence, places) & entries.changing)
        at = at[np.argsort(entries.feature[at])]
        tops = entries.probabilities[at, entries.likeliest[at]].astype(np.float32).astype(float).round(6)
        columns = (entries.sentence, entries.case, entries.feature, entries.likeliest, entries.unsure)
        changes = defaultdict(list)
        for place, case, feature, change, doubt, top in zip(
            *(c[at].tolist() for c in columns), tops.tolist(), strict=True
        ):
            key = release.features[feature]
            changes[place].append(
                Change(arguments[place, case], key, names[key], CHANGES[change], top, doubt)
            )
        return [
            FoundSentence(
                sentences[pk],
                float(scores[place]) if scored else None,
                sorted(changes[place], key=attrgetter("argument.start")),
                sources[place],
                bool(flagged[place]),
            )
            for place, pk in zip(places.tolist(), ids, strict=True)
        ]

    return Listing(len(order), read)

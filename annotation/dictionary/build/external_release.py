"""Storing a dictionary that was not made from answers here: an imported one, or the lexicon."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext

from annotation import language
from annotation.changes import CHANGES
from annotation.dictionary.build import publishing
from annotation.frames import sentences
from annotation.language import Argument as Span
from annotation.models import VOTES, Argument, Feature, Origin, Release
from kataribe.core.db.bulk import writing
from kataribe.core.files.exports import batched
from kataribe.core.jobs.progress import Progress


@dataclass
class ExternalSentence:
    """A sentence, with the arguments met so far."""

    place: int
    text: str
    frame: str
    verb: str
    language: str
    arguments: dict[str, Span] = field(default_factory=dict)


class ExternalEntry(NamedTuple):
    """An entry. `event` is its event's place."""

    event: int
    case: str
    feature: str
    probabilities: tuple[float, ...]
    answers: int | None
    difficulty: float | None
    source: str
    votes: tuple[int, ...] | None = None
    unsure: bool = False


@dataclass
class ExternalDictionary:
    events: dict[tuple[str, str, str], ExternalSentence] = field(default_factory=dict)
    entries: list[ExternalEntry] = field(default_factory=list)

    def event(self, text: str, frame: str, verb: str, language: str, edition: str = "") -> ExternalSentence:
        key = text, frame, edition
        if key not in self.events:
            self.events[key] = ExternalSentence(len(self.events), text, frame, verb, language)
        return self.events[key]


def store(dictionary: ExternalDictionary, progress: Progress, **fields: Any) -> Release:
    """It gets sentences of its own, so it shares nothing with what campaigns ask."""
    by_field = zip(*dictionary.entries, strict=True)
    events, cases, keys, shares, answers, difficulties, sources, votes, unsure = by_field
    ids = dict(Feature.objects.filter(question__key__in=set(keys)).values_list("question__key", "pk"))
    features = np.array([ids[key] for key in keys])
    voted = np.array([counts is not None for counts in votes])
    counts = np.array([counts or (0,) * len(CHANGES) for counts in votes])
    release = publishing.draft(
        features=list(ids),
        **publishing.marks(sources),
        agreement=publishing.agreement(features, counts) if voted.any() else {},
        sentence_count=len(dictionary.events),
        entry_count=len(keys),
        answer_count=sum(
            entry.answers or 0 for entry in dictionary.entries if entry.votes or entry.source != Origin.MODEL
        ),
        **fields,
    )
    arguments = _store_sentences(list(dictionary.events.values()), release, progress)
    probabilities, origins = np.array(shares), np.array(sources, object)
    columns = {
        "release": np.full(len(keys), release.pk),
        "argument": np.array([arguments[pair] for pair in zip(events, cases, strict=True)]),
        "feature": features,
        **dict(zip(CHANGES, probabilities.T, strict=True)),
        "likeliest": probabilities.argmax(axis=1),
        "answers": np.array(answers, object),
        "difficulty": np.array(difficulties, object),
        "settled": origins == Origin.SETTLED.value,
        "doubted": np.array(unsure),
        "origin": origins,
    }
    if voted.any():
        columns.update(zip(VOTES, np.where(voted, counts.T.astype(object), np.array(None)), strict=True))
    publishing.write_entries(columns, np.argsort(events, kind="stable"), progress)
    return publishing.publish(release, progress)


def _store_sentences(
    events: list[ExternalSentence], release: Release, progress: Progress
) -> dict[tuple[int, str], int]:
    """Returns the id of each argument, by its event's place and its case."""
    ids = {}
    for batch in batched(events, 500):
        progress(gettext("Storing sentences"), batch[0].place, len(events))
        drafts = [
            (
                language.Sentence(event.text, tuple(event.arguments.values())),
                {"language": event.language, "verb": event.verb, "frame": event.frame, "release": release},
            )
            for event in batch
        ]
        with writing(bulk=len(events) > len(batch)):
            stored = sentences.store(drafts)
        places = {sentence.pk: event.place for sentence, event in zip(stored, batch, strict=True)}
        arguments = Argument.objects.filter(sentence__in=places).values_list("sentence", "case", "pk")
        ids.update({(places[sentence], case): pk for sentence, case, pk in arguments})
    return ids

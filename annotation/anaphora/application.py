"""What a dictionary says of a text or of a resolved problem, as plain JSON, and what it lacks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotation.anaphora.dictionary import Dictionary, Frame, likeliest
from annotation.anaphora.gap_sentences import sentence_for
from annotation.anaphora.parsing import parser
from annotation.anaphora.parsing.events import Analysis
from annotation.anaphora.parsing.predicates import UNCLEAR
from annotation.anaphora.parsing.voice import Event, Participant
from annotation.anaphora.resolving import cues
from annotation.anaphora.resolving.mentions import Mention
from annotation.anaphora.resolving.resolvers import Resolution
from annotation.language.cases import CASES
from annotation.language.japanese.words import SCRIPT
from annotation.lexicon import NEED_A_MIND
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Progress

MAX_TEXT = 100_000
COLUMNS = (
    *("event", "sentence", "predicate", "negated", "voice", "mood", "word", "case", "start", "end"),
    *("feature", "change", "probability", "frame", "source", "unsure"),
)

Json = dict[str, Any]


def analyse(text: str, progress: Progress = SILENT, step: str = "") -> Analysis:
    if len(text) > MAX_TEXT:
        raise InputError("The text has more than {most} characters. Split it.", most=f"{MAX_TEXT:,}")
    if not SCRIPT.search(text):
        raise InputError("The text is not Japanese.")
    return Analysis(text, parser.parse([text], progress, step)[0])


def apply(text: str, dictionary: Dictionary | None = None, estimate: bool = False) -> list[Json]:
    """Return each event of a Japanese text with its participants' changes. The default is the lexicon."""
    return describe(analyse(text), dictionary or Dictionary.starter(), estimate)


def describe(analysis: Analysis, dictionary: Dictionary, estimate: bool = False) -> list[Json]:
    sentences = list(parser.sentences(analysis.text))
    described = []
    for written in analysis.events:
        predicate = written.predicate
        frame = dictionary.find(written, estimate and predicate.kind != "noun")
        event = frame.read(written) if frame else written
        if predicate.kind == "noun" and not frame:  # 彼は医者だ is no event.
            continue
        head = analysis.words[predicate.first]
        offset, sentence = sentences[head.sentence]
        participants = [
            {
                "word": participant.text,
                "case": participant.case,
                "particle": participant.particle,
                "start": participant.start,
                "end": participant.end,
                "inferred": participant.inferred,
                "feels": participant.feels,
                "known": bool(frame and frame.has(participant.case)),
                "changes": _changes(dictionary, event, frame, participant),
            }
            for participant in event.participants
            if participant.case
        ]
        place = {"start": head.start, "end": analysis.words[predicate.last].end}
        around = {"sentence": sentence, "sentence_start": offset}
        described.append({**_about(event, frame), **place, **around, "participants": participants})
    return described


def _about(event: Event | None, frame: Frame | None) -> Json:
    own_entry = bool(event and frame and frame.verb == event.predicate.causative)
    return {
        "predicate": (event.predicate.causative if own_entry else event.predicate.lemma) if event else "",
        "negated": bool(event and event.predicate.negated),
        "voice": event.predicate.voice if event else "",
        "mood": event.predicate.mood if event else "",
        "frame": frame.name if frame else "",
        "example": frame.sentence if frame else "",
        "source": frame.source if frame else "missing",
        "similar": list(frame.similar) if frame else [],
    }


def _changes(
    dictionary: Dictionary, event: Event, frame: Frame | None, participant: Participant, flip: bool = False
) -> list[Json]:
    """Return the likeliest changes. Only those that the text states are named `increase` or `decrease`."""
    predicate, case = event.predicate, participant.case
    if not frame or not frame.has(case) or predicate.mood == UNCLEAR:
        return []
    denied = predicate.negated and predicate.mood in ("", "ability")
    prefix = "no_" if denied else "would_" if predicate.mood else ""
    feels = participant.feels or participant.text == frame.words.get(case)
    values = frame.values[CASES.index(case)]
    return [
        {
            "feature": feature,
            "change": prefix + ("increase", "decrease")[outcome ^ flip],
            "probability": round(float(chances[outcome]), 3),
            "unsure": (case, feature) in frame.unsure,
        }
        for feature, chances, outcome in zip(dictionary.features, values, likeliest(values), strict=True)
        if outcome < 2 and (feels or feature not in NEED_A_MIND)
    ]


def table(events: Iterable[Json]) -> Iterator[tuple[object, ...]]:
    """Yield a row for each change. An event or participant without one still has a row."""
    for number, event in enumerate(events, 1):
        for participant in event["participants"] or [{}]:
            for change in participant.get("changes") or [{}]:
                row = {**event, "start": None, "end": None, **participant, **change, "event": number}
                yield tuple(map(row.get, COLUMNS))


def explain(resolution: Resolution, dictionary: Dictionary, estimate: bool = True) -> Json:
    """Return an answer with the feature changes behind it. The paper's methods use no estimates."""
    reading = resolution.reading

    def about(mention: Mention) -> Json:
        event = mention.event
        frame = dictionary.find(event, estimate) if event else None
        participant, sign = cues.bearer(reading, mention) if estimate else (mention.participant, 1)
        if event and frame:
            written, event = event, frame.read(event)
            participant = participant and event.participants[written.participants.index(participant)]
        case = (participant.case if participant else "") if frame else mention.case
        if participant and participant.head != (mention.participant and mention.participant.head):
            participant = replace(participant, feels=True)  # An owner feels for what is owned.
        return {
            "word": mention.text,
            "start": mention.start,
            "end": mention.end,
            "case": case,
            "known": bool(frame and frame.has(case)),
            **_about(event, frame),
            "changes": _changes(dictionary, event, frame, participant, sign < 0)
            if event and participant
            else [],
        }

    reasons = sorted(resolution.reasons.items(), key=lambda pair: -abs(pair[1]))
    return {
        "text": reading.problem.text,
        "antecedent": resolution.antecedent,
        "margin": round(resolution.margin, 3),
        "connective": cues.connective(reading),
        "pronoun": about(reading.pronoun),
        "candidates": [about(candidate) for candidate in reading.candidates],
        "reasons": [{"cue": cue, "weight": round(part, 2)} for cue, part in reasons if abs(part) >= 0.005],
    }


def missing(analyses: Iterable[Analysis], dictionary: Dictionary) -> list[Json]:
    """List the verbs and adjectives without an entry, commonest first, each with a sentence to ask.

    One is left out if none of its uses gives a sentence that is sure to be grammatical.
    """
    uses: dict[str, list[tuple[Analysis, Event]]] = {}
    for analysis in analyses:
        for event in analysis.events:
            if event.predicate.kind != "noun" and not dictionary.find(event):
                uses.setdefault(event.predicate.normal, []).append((analysis, event))
    found = []
    for own in sorted(uses.values(), key=len, reverse=True):
        made = [(e.predicate, *sentence) for analysis, e in own if (sentence := sentence_for(analysis, e))]
        if made:
            ranks = [(len(words), predicate.voice == "active") for predicate, _, words in made]
            predicate, text, words = made[ranks.index(max(ranks))]
            found.append({"predicate": predicate.plain, "count": len(own), "sentence": text, "words": words})
    return found

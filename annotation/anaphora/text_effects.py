"""What a dictionary says of a text or of a resolved problem, as plain JSON, and what it lacks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotation.anaphora.dictionary import Dictionary, Frame, likeliest
from annotation.anaphora.english import entries, sentences
from annotation.anaphora.english.events import EnglishAnalysis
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
from annotation.language.readers.conllu import ENGLISH_GRAMMAR
from annotation.lexicon import NEED_A_MIND
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Progress

MAX_TEXT = 100_000
COLUMNS = (
    *("event", "sentence", "predicate", "negated", "voice", "mood", "word", "case", "start", "end"),
    *("feature", "change", "probability", "frame", "source", "unsure", "marker"),
)
NOT_COVERED = "not_covered"
_FEWEST_TELLING_WORDS = 12

Json = dict[str, Any]
AnyAnalysis = Analysis | EnglishAnalysis


def language_of(text: str) -> str:
    """Return the language that most of a text is in, and refuse any other than Japanese and English."""
    japanese, words = len(SCRIPT.findall(text)), re.findall("[^\\W\\d_]+", SCRIPT.sub(" ", text).lower())
    if japanese and japanese >= len(words):
        return "ja"
    grammar = sum(word in ENGLISH_GRAMMAR for word in words)
    foreign = len(words) >= _FEWEST_TELLING_WORDS and grammar < 0.1 * len(words)
    if foreign or 2 * sum(map(str.isascii, words)) <= len(words):
        raise InputError("The text is neither Japanese nor English.")
    return "en"


def sentences_of(text: str) -> Iterator[str]:
    """Yield the sentences that a text would be parsed in. This needs no parser."""
    if language_of(text) == "en":
        return (sentence.text for sentence in sentences.split(text))
    return (sentence for _, sentence in parser.sentences(text))


def analyse(text: str, progress: Progress = SILENT, step: str = "") -> AnyAnalysis:
    if len(text) > MAX_TEXT:
        raise InputError("The text has more than {most} characters. Split it.", most=f"{MAX_TEXT:,}")
    if language_of(text) == "en":
        return EnglishAnalysis(text, progress, step)
    return Analysis(text, parser.parse([text], progress, step)[0])


def apply(text: str, dictionary: Dictionary | None = None, estimate: bool = False) -> list[Json]:
    """Return each event of a text with its participants' changes. The default is the lexicon."""
    analysis = analyse(text)
    return describe(analysis, dictionary or Dictionary.starter(analysis.language), estimate)


def describe(analysis: AnyAnalysis, dictionary: Dictionary, estimate: bool = False) -> list[Json]:
    dictionary, described = dictionary.only(analysis.language), []
    for written in analysis.events:
        predicate = written.predicate
        frame = dictionary.find(written, estimate and predicate.kind != "noun")
        event = frame.read(written) if frame else written
        if predicate.kind == "noun" and not frame:  # 彼は医者だ is no event.
            continue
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
        others = [
            {"word": other.text, "particle": other.particle, "start": other.start, "end": other.end}
            for other in analysis.left_out(event)
        ]
        place = analysis.place(event)._asdict()
        described.append({**_about(event, frame), **place, "participants": participants, NOT_COVERED: others})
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
        others = [{**other, "changes": [{"change": NOT_COVERED}]} for other in event.get(NOT_COVERED, ())]
        for participant in event["participants"] + others or [{}]:
            for change in participant.get("changes") or [{}]:
                row = {**event, "start": None, "end": None, **participant, **change, "event": number}
                row["marker"] = participant.get("particle")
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


def missing(analyses: Iterable[AnyAnalysis], dictionary: Dictionary) -> list[Json]:
    """List the verbs and adjectives without an entry, commonest first, each with a sentence to ask.

    One is left out if none of its uses gives a sentence that is sure to be grammatical.
    """
    uses: dict[str, list[tuple[AnyAnalysis, Event]]] = {}
    for analysis in analyses:
        for event in analysis.events:
            if event.predicate.kind != "noun" and not dictionary.only(analysis.language).find(event):
                uses.setdefault(event.predicate.normal, []).append((analysis, event))
    found = []
    for own in sorted(uses.values(), key=len, reverse=True):
        made = [(e.predicate, *sentence) for analysis, e in own if (sentence := _to_ask(analysis, e))]
        if made:
            ranks = [(len(words), predicate.voice == "active") for predicate, _, words in made]
            predicate, text, words = made[ranks.index(max(ranks))]
            found.append({"predicate": predicate.plain, "count": len(own), "sentence": text, "words": words})
    return found


def _to_ask(analysis: AnyAnalysis, event: Event) -> tuple[str, dict[str, str]] | None:
    return sentence_for(analysis, event) if isinstance(analysis, Analysis) else entries.sentence_for(event)

"""What a dictionary says of a text or of a resolved problem, as plain JSON, and what it lacks."""

from collections.abc import Iterable, Iterator
from typing import Any

from annotation.anaphora import cues, parser
from annotation.anaphora.dictionary import Dictionary, Frame, likeliest
from annotation.anaphora.events import Analysis, Event
from annotation.anaphora.mentions import Mention
from annotation.anaphora.resolvers import Resolution
from annotation.language.cases import CASES
from annotation.language.japanese.grammar import ANYONE
from annotation.language.japanese.words import SCRIPT
from annotation.language.sentences import japanese_sentence
from kataribe.core.errors import InputError
from kataribe.core.progress import SILENT, Progress

MAX_TEXT = 100_000
COLUMNS = (
    *("event", "sentence", "predicate", "negated", "voice", "mood", "word", "case", "start", "end"),
    *("feature", "change", "probability", "frame", "source"),
)
_LONGEST_NOUN = 30

Json = dict[str, Any]


def analyse(text: str, progress: Progress = SILENT, step: str = "") -> Analysis:
    if len(text) > MAX_TEXT:
        raise InputError("The text has more than {most} characters. Split it.", most=f"{MAX_TEXT:,}")
    if not SCRIPT.search(text):
        raise InputError("The text is not Japanese.")
    return Analysis(text, parser.parse([text], progress, step)[0])


def apply(text: str, dictionary: Dictionary | None = None, estimate: bool = False) -> list[Json]:
    """Each event of a Japanese text with its participants' changes. By default, by the starter lexicon."""
    return describe(analyse(text), dictionary or Dictionary.starter(), estimate)


def describe(analysis: Analysis, dictionary: Dictionary, estimate: bool = False) -> list[Json]:
    sentences = list(parser.sentences(analysis.text))
    described = []
    for event in analysis.events:
        predicate = event.predicate
        frame = dictionary.find(event, estimate and predicate.kind != "noun")
        if predicate.kind == "noun" and not frame:  # 彼は医者だ is no event.
            continue
        head = analysis.words[predicate.first]
        offset, sentence = sentences[head.sentence]
        participants = [
            {
                "word": participant.text,
                "case": case,
                "particle": participant.particle,
                "start": participant.start,
                "end": participant.end,
                "inferred": participant.inferred,
                "known": bool(frame and frame.has(case)),
                "changes": _changes(dictionary, event, frame, case),
            }
            for participant in event.participants
            if (case := frame.case_for(event, participant) if frame else participant.case)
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
    dictionary: Dictionary, event: Event, frame: Frame | None, case: str, flip: bool = False
) -> list[Json]:
    """The likeliest changes. Those of a negated event do not come about, and are named so."""
    if not frame or not frame.has(case):
        return []
    values = frame.values[CASES.index(case)]
    prefix = "no_" if event.predicate.negated else ""
    return [
        {
            "feature": feature,
            "change": prefix + ("increase", "decrease")[outcome ^ flip],
            "probability": round(float(chances[outcome]), 3),
        }
        for feature, chances, outcome in zip(dictionary.features, values, likeliest(values), strict=True)
        if outcome < 2
    ]


def table(events: Iterable[Json]) -> Iterator[tuple[object, ...]]:
    """A row for each change. An event or participant without one still has a row."""
    for number, event in enumerate(events, 1):
        for participant in event["participants"] or [{}]:
            for change in participant.get("changes") or [{}]:
                row = {**event, "start": None, "end": None, **participant, **change, "event": number}
                yield tuple(map(row.get, COLUMNS))


def explain(resolution: Resolution, dictionary: Dictionary, estimate: bool = True) -> Json:
    """An answer with the feature changes behind it. The paper's methods use no estimates."""
    reading = resolution.reading

    def about(mention: Mention) -> Json:
        event = mention.event
        frame = dictionary.find(event, estimate) if event else None
        participant, sign = cues.bearer(reading, mention) if estimate else (mention.participant, 1)
        case = frame.case_for(event, participant) if event and frame else mention.case
        return {
            "word": mention.text,
            "start": mention.start,
            "end": mention.end,
            "case": case,
            "known": bool(frame and frame.has(case)),
            **_about(event, frame),
            "changes": _changes(dictionary, event, frame, case, sign < 0) if event else [],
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
    """The verbs and adjectives without an entry, commonest first, each with a sentence to ask workers."""
    uses: dict[str, list[tuple[Event, dict[str, str]]]] = {}
    for analysis in analyses:
        for event in analysis.events:
            if event.predicate.kind != "noun" and not dictionary.find(event):
                uses.setdefault(event.predicate.normal, []).append((event, _nouns(analysis, event)))
    found = []
    for own in sorted(uses.values(), key=len, reverse=True):
        event, words = max(own, key=lambda use: (len(use[1]), use[0].predicate.voice == "active"))
        verb = event.predicate.plain
        words = {"ga": ANYONE.word, **words}
        sentence = japanese_sentence(verb, words).text
        found.append({"predicate": verb, "count": len(own), "sentence": sentence, "words": words})
    return found


def _nouns(analysis: Analysis, event: Event) -> dict[str, str]:
    """Those that make sense out of context."""
    return {
        participant.case: participant.text
        for participant in event.participants
        if participant.case
        and len(participant.text) <= _LONGEST_NOUN
        and participant.text.isprintable()
        and analysis.words[participant.head].normal not in ("こと", "事", "の")
    }

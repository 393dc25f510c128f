"""The starter lexicon: common Japanese predicates with model-labelled changes. No Django here."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from annotation.dictionary.columns import MODEL_LABELLED, NewDictionary, NewEntry
from annotation.language.cases import CASES
from annotation.language.sentences import japanese_sentence

_EMOTIONS = ("joy", "trust", "surprise", "disgust", "fear", "sadness", "anger", "anticipation")
_SENSATIONS = ("pain", "sleepiness", "tiredness")
_RELATIONS = ("contact", "influence", "power", "possession", "social_relation")
FEATURES = (*_EMOTIONS, "polarity", *_SENSATIONS, *_RELATIONS)

NEED_A_MIND = frozenset((*_EMOTIONS, *_SENSATIONS, "power", "social_relation"))
_SIGNS = {"+": "increase", "-": "decrease"}
_LABELS = ("increase", "decrease", "no_change", "not_applicable")
_CERTAIN = {chosen: tuple(float(label == chosen) for label in _LABELS) for chosen in _LABELS}


@dataclass(frozen=True)
class Participant:
    word: str
    feels: bool
    changes: dict[str, str]

    def label(self, feature: str, alone: bool) -> str:
        """A feature that the file does not list stays as it is, if the participant has it at all."""
        lacks = (feature in NEED_A_MIND and not self.feels) or (feature in _RELATIONS and alone)
        return self.changes.get(feature, "not_applicable" if lacks else "no_change")


@dataclass(frozen=True)
class Sense:
    verb: str
    frame: str
    participants: dict[str, Participant]


@cache
def senses() -> tuple[Sense, ...]:
    text = files("annotation").joinpath("data/lexicon.tsv").read_text("utf-8")
    _, *lines = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    seen: Counter[str] = Counter()
    found = []
    for verb, *cells in lines:
        seen[verb] += 1
        participants = {case: _participant(cell) for case, cell in zip(CASES, cells, strict=False) if cell}
        found.append(Sense(verb, f"{verb}:lexicon{seen[verb]}", participants))
    return tuple(found)


def _participant(cell: str) -> Participant:
    noun, *changes = cell.split()
    return Participant(noun.removesuffix("*"), noun.endswith("*"), {c[1:]: _SIGNS[c[0]] for c in changes})


def load() -> NewDictionary:
    """Return the lexicon, for storing or for applying. The one answer of each entry is the model's."""
    dictionary = NewDictionary()
    for sense in senses():
        words = {case: participant.word for case, participant in sense.participants.items()}
        written = japanese_sentence(sense.verb, words)
        spans = {argument.case: argument for argument in written.arguments}
        sentence = dictionary.sentence(written.text, sense.frame, sense.verb, "ja")
        for case, participant in sense.participants.items():
            sentence.arguments[case] = spans[case]
            for feature in FEATURES:
                shares = _CERTAIN[participant.label(feature, alone=len(words) == 1)]
                dictionary.entries.append(
                    NewEntry(sentence.place, case, feature, shares, 1, None, MODEL_LABELLED)
                )
    return dictionary


def rows() -> Iterator[dict[str, Any]]:
    """Yield each entry as a row of a release's long export."""
    dictionary = load()
    for entry in dictionary.entries:
        sentence = dictionary.sentences[entry.sentence]
        argument = sentence.arguments[entry.case]
        yield {
            "sentence": sentence.text,
            "frame": sentence.frame,
            "case": entry.case,
            "word": argument.word,
            "feature": entry.feature,
            **dict(zip(_LABELS, entry.probabilities, strict=True)),
            "answers": entry.answers,
            "language": sentence.language,
            "verb": sentence.verb,
            "start": argument.start,
            "end": argument.end,
            "source": entry.source,
        }

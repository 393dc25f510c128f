"""The starter lexicon: common Japanese predicates with model-labelled changes. No Django here."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from annotation.language.cases import CASES
from annotation.language.sentences import japanese_sentence

SOURCE = "model-labelled"
_EMOTIONS = ("joy", "trust", "surprise", "disgust", "fear", "sadness", "anger", "anticipation")
_SENSATIONS = ("pain", "sleepiness", "tiredness")
_RELATIONS = ("contact", "influence", "power", "possession", "social_relation")
FEATURES = (*_EMOTIONS, "polarity", *_SENSATIONS, *_RELATIONS)

_NEED_A_MIND = frozenset((*_EMOTIONS, *_SENSATIONS, "power", "social_relation"))
_SIGNS = {"+": "increase", "-": "decrease"}
_LABELS = ("increase", "decrease", "no_change", "not_applicable")


@dataclass(frozen=True)
class Participant:
    word: str
    feels: bool
    changes: dict[str, str]

    def label(self, feature: str, alone: bool) -> str:
        """A feature that the file does not list stays as it is, if the participant has it at all."""
        lacks = (feature in _NEED_A_MIND and not self.feels) or (feature in _RELATIONS and alone)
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


def rows() -> Iterator[dict[str, Any]]:
    """As the long export of a release. The one answer of each entry is the model's."""
    for sense in senses():
        words = {case: participant.word for case, participant in sense.participants.items()}
        sentence = japanese_sentence(sense.verb, words)
        starts = {argument.case: argument.start for argument in sentence.arguments}
        for case, participant in sense.participants.items():
            for feature in FEATURES:
                chosen = participant.label(feature, alone=len(words) == 1)
                yield {
                    "sentence": sentence.text,
                    "frame": sense.frame,
                    "case": case,
                    "word": participant.word,
                    "feature": feature,
                    **{label: float(label == chosen) for label in _LABELS},
                    "answers": 1,
                    "language": "ja",
                    "verb": sense.verb,
                    "start": starts[case],
                    "end": starts[case] + len(participant.word),
                    "source": SOURCE,
                }

"""The starter lexicon: common Japanese and English predicates with model-labelled changes. No Django here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256
from importlib.resources import files
from typing import Any

from annotation.changes import CHANGES
from annotation.dictionary.columns import MODEL_LABELLED, NewDictionary, NewEntry
from annotation.language.cases import CASES
from annotation.language.records import LANGUAGES, Filler, Hint, Sentence
from annotation.language.sentences import compose

_FORMS = ("length", "size", "width", "girth", "thickness")
_COLOURS = (
    *("redness", "orangeness", "yellowness", "greenness", "blueness", "purpleness", "brownness"),
    *("whiteness", "blackness", "brightness"),
)
_TOUCH = ("temperature", "hardness", "roughness", "stickiness")
_TASTES = ("sweetness", "sourness", "bitterness", "spiciness", "astringency")
_EMOTIONS = ("joy", "trust", "surprise", "disgust", "fear", "sadness", "anger", "anticipation")
_SENSATIONS = ("pain", "sleepiness", "tiredness")
_RELATIONS = ("contact", "influence", "power", "possession", "social_relation", "closeness")
_MATERIAL = (*_FORMS, *_COLOURS, *_TOUCH, "good_smell", "bad_smell", "quietness", *_TASTES, "density")
FEATURES = (*_MATERIAL, "quantity", *_EMOTIONS, "polarity", *_SENSATIONS, *_RELATIONS)
NEED_A_BODY = frozenset(_MATERIAL)
NEED_A_MIND = frozenset((*_EMOTIONS, *_SENSATIONS, "power", "social_relation"))

_FILES = {"ja": "data/lexicon.tsv", "en": "data/lexicon_en.tsv"}
_SIGNS = {"+": "increase", "-": "decrease"}
_CERTAIN = {chosen: tuple(float(label == chosen) for label in CHANGES) for chosen in CHANGES}
_RESPELLINGS = (
    *(
        (r"(?<=\w\w[iy])se$", "ze"),
        (r"(?<=\w\w)our$", "or"),
        (r"(?<=\w\w[aeiou])l$", "ll"),
        (r"^mould", "mold"),
    ),
    *((r"^plough", "plow"), (r"^practise", "practice"), (r"^enquire", "inquire"), (r"^centre", "center")),
)


@dataclass(frozen=True)
class Participant:
    filler: Filler  # As the grammar takes it. An English one in the case `ni` starts with its preposition.
    feels: bool
    changes: dict[str, str]  # `increase` or `decrease`, by feature.


@dataclass(frozen=True)
class Sense:
    """One line of a lexicon file."""

    language: str
    verb: str
    frame: str
    participants: dict[str, Participant]  # By case.

    @cached_property
    def sentence(self) -> Sentence:
        return compose(self.language, self.verb, {case: p.filler for case, p in self.participants.items()})

    def label(self, case: str, feature: str) -> str:
        """Return the answer about a participant's feature.

        A feature that the file does not list stays as it is, if the participant has it at all.
        """
        participant = self.participants[case]
        lacks = feature in (_TASTES if participant.feels else NEED_A_MIND)
        needs_another = feature in _RELATIONS and len(self.participants) == 1
        return participant.changes.get(feature, "not_applicable" if lacks or needs_another else "no_change")


def senses(language: str = "", verb: str = "") -> list[Sense]:
    """Return the senses of both languages, of one, or of a verb as it is spelt, the main one first."""
    by_verbs = map(_read, [language] if language else LANGUAGES)
    if verb:
        found = (sense for by_verb in by_verbs for sense in by_verb.get(spelling(verb), ()))
        return [sense if sense.verb == verb else replace(sense, verb=verb) for sense in found]
    return [sense for by_verb in by_verbs for own in by_verb.values() for sense in own]


def spelling(verb: str) -> str:
    """Return the lexicon's spelling of a verb such as "realise" or 騙す, and any other as it is."""
    if not verb.isascii():
        return _other_spellings().get(verb, verb)
    if verb in _read("en"):
        return verb
    first, space, rest = verb.partition(" ")
    spelt = (re.sub(british, american, first) + space + rest for british, american in _RESPELLINGS)
    return next((other for other in spelt if other in _read("en")), verb)


def _lines(language: str) -> list[list[str]]:
    text = files("annotation").joinpath(_FILES[language]).read_text("utf-8")
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")][1:]


@cache
def _other_spellings() -> dict[str, str]:
    written = (line[0].split("|") for line in _lines("ja"))
    return {other: verb for verb, *others in written for other in others}


@cache
def _read(language: str) -> dict[str, list[Sense]]:
    by_verb: dict[str, list[Sense]] = {}
    for spellings, *cells in _lines(language):
        verb = spellings.partition("|")[0]
        own = by_verb.setdefault(verb, [])
        found = {case: _participant(case, cell) for case, cell in zip(CASES, cells, strict=False) if cell}
        own.append(Sense(language, verb, f"{verb}:lexicon{len(own) + 1}", found))
    return by_verb


def _participant(case: str, cell: str) -> Participant:
    noun, *changes = re.split(" (?=[+-])", cell)
    filler = Filler(case, noun.removesuffix("*").replace("~", ""), 1, form=Hint.BARE if "~" in noun else "")
    return Participant(filler, noun.endswith("*"), {change[1:]: _SIGNS[change[0]] for change in changes})


def digest() -> str:
    """Return a hash that tells this edition of the lexicon from any other."""
    lines = [(sense.language, sense.frame, sense.participants) for sense in senses()]
    return sha256(repr((FEATURES, lines)).encode()).hexdigest()


def load(language: str = "") -> NewDictionary:
    """Return the lexicon, for storing or for applying. The one answer of each entry is the model's."""
    dictionary = NewDictionary()
    for sense in senses(language):
        spans = {argument.case: argument for argument in sense.sentence.arguments}
        sentence = dictionary.sentence(sense.sentence.text, sense.frame, sense.verb, sense.language)
        for case in sense.participants:
            sentence.arguments[case] = spans[case]
            dictionary.entries += (
                NewEntry(sentence.place, case, key, _CERTAIN[sense.label(case, key)], 1, None, MODEL_LABELLED)
                for key in FEATURES
            )
    return dictionary


def rows() -> Iterator[dict[str, Any]]:
    """Yield each entry of both languages as a row of a release's long export."""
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
            **dict(zip(CHANGES, entry.probabilities, strict=True)),
            "answers": entry.answers,
            "language": sentence.language,
            "verb": sentence.verb,
            "start": argument.start,
            "end": argument.end,
            "source": entry.source,
        }

"""How like the lexicon's sentences a use of a verb is, in its cases and in the classes of its nouns."""

from typing import NamedTuple

from annotation.language import everyday_nouns
from annotation.language.english.words import DETERMINERS, PREPOSITIONS, head_noun, is_plural
from annotation.language.everyday_nouns import Kind, NounClass
from annotation.language.records import Filler, Hint

# How far apart two nouns of one kind are, if their classes differ.
_WITHIN = {Kind.ANIMAL: 0.1, Kind.PLACE: 0.3, Kind.OBJECT: 0.6, Kind.BODY: 0.7, Kind.NOTION: 0.8}


class Noun(NamedTuple):
    filler: Filler
    kind: NounClass


class Example(NamedTuple):
    """An example is one sense in the lexicon."""

    nouns: dict[str, Noun]  # By case.
    changes: bool


class Match(NamedTuple):
    distance: float
    example: Example


def examples(language: str, verb: str) -> list[Example]:
    from annotation import lexicon  # It is built on this package.

    return [
        Example(
            {case: _noun(language, p.filler, p.feels) for case, p in sense.participants.items()},
            any(participant.changes for participant in sense.participants.values()),
        )
        for sense in lexicon.senses(language, verb)
    ]


def _noun(language: str, filler: Filler, feels: bool) -> Noun:
    """Return a phrase of the lexicon as a corpus would give it, without its preposition and article."""
    if language == "en":
        first, *rest = filler.word.split()
        if filler.case == "ni" and first in PREPOSITIONS:
            filler = filler._replace(marker=first, word=" ".join(rest))
        plural = is_plural(filler.word)
        word = " ".join(word for word in filler.word.split() if word not in DETERMINERS)
        filler = filler._replace(word=word or filler.word).hinted(Hint.PLURAL if plural else Hint.SINGULAR)
    kind = everyday_nouns.class_of(language, filler._replace(word=head_noun(filler.word)))
    return Noun(filler, everyday_nouns.SOMEBODY if feels and not kind.feels else kind)


def nearest(language: str, nouns: dict[str, Noun], known: list[Example]) -> Match:
    """Return the example that the nouns are most like. A missing subject counts as a person."""
    nouns = {"ga": Noun(Filler("ga", "", 1), everyday_nouns.SOMEBODY), **nouns}
    return min(
        (Match(_distance(language, nouns, example.nouns), example) for example in known),
        key=lambda match: match.distance,
    )


def _distance(language: str, own: dict[str, Noun], usual: dict[str, Noun]) -> float:
    distance = 2.2 * (("wo" in own) != ("wo" in usual))
    if "ni" in own and "ni" in usual:
        distance += 1.2 * ((own["ni"].filler.marker or "to") != (usual["ni"].filler.marker or "to"))
    elif "ni" in own:
        distance += 1.2
    elif "ni" in usual:
        distance += 0.6 if "wo" in own else 1.4
    for case in own.keys() & usual.keys():
        word, other = own[case].filler.word, usual[case].filler.word
        if word and everyday_nouns.head(language, word) == everyday_nouns.head(language, head_noun(other)):
            distance -= 0.3 * (case != "ga" or len(own) == 1)
        elif case == "ga":
            distance += _apart_as_subjects(
                own[case].kind, usual[case].kind, alone=language == "ja" and len(own) == 1
            )
        else:
            distance += apart(own[case].kind, usual[case].kind)
    return distance


def apart(one: NounClass, other: NounClass) -> float:
    """Return how unlike two classes are, from 0 to 1.5."""
    if Kind.UNKNOWN in (one.kind, other.kind):
        return 1.0 + 0.2 * other.feels + 0.5 * one.feels
    if one.feels != other.feels:
        return 1.5
    if one.is_human and other.is_human:
        return 0.6 if (one.name == "organisations") != (other.name == "organisations") else 0.3
    if one.name == other.name:
        return 0.0
    if one.kind is other.kind:
        return _WITHIN[one.kind]
    return 0.8 if one.feels else 1.0 if one.is_concrete and other.is_concrete else 1.4


def _apart_as_subjects(own: NounClass, usual: NounClass, alone: bool) -> float:
    if own.is_human and usual.is_human:
        return 0.3 * (own.name == "organisations" != usual.name)
    if own.feels and usual.feels and own.is_human != usual.is_human:
        return 1.0 if own.is_human else 0.3  # Animals in tales do what people do, but people do not bark.
    if alone and not own.feels and not usual.feels:
        return 0.7 * apart(own, usual)  # It has nothing to clash with.
    return apart(own, usual)

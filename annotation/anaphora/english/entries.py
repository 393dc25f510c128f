"""Fitting an English event to an entry: which of a verb's senses it is, and who fills the third case."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from annotation import lexicon
from annotation.anaphora.english import nouns, trees
from annotation.anaphora.parsing.predicates import UNCLEAR
from annotation.anaphora.parsing.voice import Event, Participant
from annotation.language.english import ANYONE
from annotation.language.english.words import DETERMINERS, PREPOSITIONS, head_noun
from annotation.language.records import Filler, word_set
from annotation.language.sentences import compose

if TYPE_CHECKING:
    from annotation.anaphora.dictionary import Frame

_ALIKE = {"onto": "on", "upon": "on", "into": "in", "inside": "in", "toward": "to", "towards": "to"}
_ALIKE |= {"out of": "from", "off": "from", "off of": "from"}
# A person who is the only object of one of these receives something: "told him", "paid the maid".
_ADDRESSING = word_set("tell teach pay write promise serve")
_COMPLETING = word_set("to at on upon into from against after")
_NOT_NOUNS = word_set("""
    i me you he him she her it we us they them who whom what which that this these those one nobody nothing
    none anyone anybody anything myself yourself himself herself itself ourselves themselves other
""")


def find(frames: Mapping[str, Sequence["Frame"]], event: Event) -> "Frame | None":
    """Return the sense that fits an event best. Of equally good ones, the first is the verb's main sense."""
    verb = lexicon.spelling(event.predicate.lemma)
    found = list(frames.get(verb, ()))
    if not event.filling("wo"):  # "Looked after the child" has an entry of its own.
        for participant in event.participants:
            phrase = f"{verb} {participant.particle}"
            phrasal = [frame for frame in frames.get(phrase, ()) if _takes_as_object(frame, participant)]
            known = any("wo" in sense.participants for sense in lexicon.senses("en", phrase))
            if phrasal or (known and phrase not in frames):
                found = phrasal
    if event.filling("wo"):  # Who grows tomatoes does not grow.
        found = [frame for frame in found if "wo" in frame.words or _may_have_object(frame)]
    return max(found, key=lambda frame: _fit(frame, event), default=None)


def _takes_as_object(frame: "Frame", participant: Participant) -> bool:
    """Return whether a participant fits as the object of a verb with a preposition.

    Who runs into a friend meets them, and who runs into a forest only runs.
    """
    if "wo" not in frame.words:
        return False
    return frame.verb.startswith("look ") or nouns.is_feeling(frame.words["wo"]) == participant.feels


def _may_have_object(frame: "Frame") -> bool:
    """Return whether the entry's verb has an object.

    A campaign may have asked about the subject alone, so the entry's sentence has to tell.
    """
    rest = frame.sentence.rstrip(".").partition(frame.words.get("ga", "\0"))[2].split()
    after = rest[len(frame.verb.split()) :]
    return bool(after) and after[0] not in PREPOSITIONS


def _preposition(frame: "Frame") -> str:
    """Return what marks the entry's third participant. An indirect object counts as marked by "to"."""
    before = re.split(rf"\b{re.escape(frame.words['ni'])}(?!\w)", frame.sentence)[-2:][0].split()
    marks = [word for word in before if word not in DETERMINERS][-2:]
    if " ".join(marks) in _ALIKE:
        return " ".join(marks)
    return marks[-1] if marks and marks[-1] in PREPOSITIONS else "to"


def read(frame: "Frame", event: Event) -> Event:
    """Return the event as an entry has it. An unknown noun that may be a person is one if the entry's is."""
    event = _in_cases(frame, event)
    people = {case for case, noun in frame.words.items() if nouns.is_feeling(noun)}
    participants = (
        replace(p, feels=True) if p.case in people and nouns.may_be_a_person(p.noun) else p
        for p in event.participants
    )
    return replace(event, participants=tuple(participants))


def _in_cases(frame: "Frame", event: Event) -> Event:
    """Return the event in the entry's cases, or as unclear if the entry cannot be what the text means."""
    spare = [participant for participant in event.participants if not participant.case]
    if frame.verb != event.predicate.lemma and " " in frame.verb and " " not in event.predicate.lemma:
        event = event.moved({p: "wo" for p in spare if frame.verb.endswith(f" {p.particle}")})
        event = replace(event, predicate=replace(event.predicate, forms=(frame.verb,)))
    elif "ni" in frame.words:
        wanted = _ALIKE.get(mark := _preposition(frame), mark)
        marked = [p for p in spare if _ALIKE.get(p.particle, p.particle) == wanted]
        if not marked and frame.verb in _ADDRESSING and nouns.is_feeling(frame.words["ni"]):
            marked = [p for p in event.filling("wo") if p.feels]
        event = event.moved(dict.fromkeys(marked, "ni"))
    if "wo" in frame.words and not event.filling("wo") and event.predicate.voice != "passive":
        things = [
            p for p in event.filling("ga") if not (p.feels or p.noun == "it" or nouns.may_be_a_person(p.noun))
        ]
        if things and nouns.is_feeling(frame.words.get("ga", "someone")):  # The bread cuts easily.
            return event.as_unclear()
    return event.as_unclear() if any(_is_figurative(frame, p) for p in event.participants) else event


def _is_figurative(frame: "Frame", participant: Participant) -> bool:
    """Return whether the entry would change an abstract noun physically.

    A broken promise gets no smaller, as the entry's vase does, and news that hits touches nobody.
    """
    if not nouns.is_abstract(participant.noun):
        return False
    physical = frame.changed(participant.case) & lexicon.NEED_A_BODY
    if participant.case == "ga" and "ga" in frame.words:
        physical |= frame.changed("wo") & {*lexicon.NEED_A_BODY, "contact"}
    if not physical:
        return False
    return not nouns.is_abstract(head_noun(frame.words[participant.case]).removesuffix("s"))


def _fit(frame: "Frame", event: Event) -> float:
    score, event = 0.0, _in_cases(frame, event)
    for case, weight in (("ga", 0.5), ("wo", 1), ("ni", 1)):
        written, noun = event.filling(case), frame.words.get(case)
        if written and noun:
            same = head_noun(noun).lower() in (written[0].noun, written[0].text.lower())
            alike = nouns.is_feeling(noun) == written[0].feels
            abstract = nouns.is_abstract(head_noun(noun)) == nouns.is_abstract(written[0].noun)
            score += weight * (1 + 2 * same + (1 if alike else -1) + 0.25 * abstract)
        elif noun and case != "ga":
            score -= 2 if case == "wo" else 0.2
    return score


def sentence_for(event: Event) -> tuple[str, dict[str, str]] | None:
    """Return a sentence to ask about a verb and its nouns by case, or None if it might not be grammatical."""
    predicate = event.predicate
    if predicate.mood == UNCLEAR or not trees.is_listed(predicate.lemma.split()[0], "VERB"):
        return None
    if not event.filling("ga") and predicate.voice == "active":  # Its subject may have been misread.
        return None
    senses = lexicon.senses("en", predicate.lemma)
    if senses and event.filling("wo") and not any("wo" in sense.participants for sense in senses):
        return None  # The parser takes the subject of "in came the lady" for an object.
    use = {"ga": ANYONE}
    for participant in event.participants:
        completes = participant.particle in _COMPLETING and not event.filling("wo") and "ni" not in use
        if case := participant.case or ("ni" if completes else ""):
            if not (word := _in_a_new_sentence(participant)):
                return None
            use[case] = Filler(case, word, 1, participant.particle if case == "ni" else "")
    made = compose("en", predicate.lemma, use)
    words = {argument.case: argument.word for argument in made.arguments}
    return (made.text, words) if len({word.lower() for word in words.values()}) == len(words) else None


def _in_a_new_sentence(participant: Participant) -> str:
    """Return the words that stand for a participant outside its text, or nothing if it is no plain noun."""
    word = participant.text
    if word.lower() in _NOT_NOUNS:
        return "someone" if participant.feels else "something"
    if not participant.noun.islower():  # A name.
        return word if word.replace(" ", "").isalpha() else ""
    plain = all(trees.is_listed(part, "NOUN") for part in word.lower().split())
    return word.lower() if plain and participant.noun not in nouns.TIMES else ""

"""Putting an English sentence together."""

import re
from collections.abc import Iterator

from annotation.language.english import words
from annotation.language.records import Filler, Hint, Use, word_set

ANYONE = Filler("ga", "someone", 1, form=Hint.OUTSIDE)

_PARTICLES = word_set("up down out off away back over on in around apart aside together")
# A pronoun goes before a particle ("turns it on"), but in these the second word is a preposition.
_INSEPARABLE = word_set("""
    rely_on depend_on count_on focus_on insist_on call_on pick_on step_on sit_on work_on wait_on land_on
    believe_in result_in live_in get_on get_off get_in get_over go_over trip_over fall_off climb_up
""")
_NO_ARTICLE = word_set("""
    people breakfast lunch dinner supper tennis football soccer baseball basketball golf chess cards home
    love happiness sadness anger fear courage patience advice help fun weight sleep peace nature gravity
    hunger stress exercise music
""")
_NO_ARTICLE_AFTER = word_set("""
    to_school to_bed to_work to_church to_prison at_school at_work in_bed by_bus by_train
""")
_NO_PREPOSITION = word_set("home here there abroad upstairs downstairs outside inside")
_COMMON_CAPITALS = word_set("TV PC CD DVD CEO DJ ATM VIP UFO ID T-shirt X-ray")

Piece = tuple[str, str]


def pieces(verb: str, use: Use) -> Iterator[Piece]:
    """Return the sentence in order, each piece with the case it fills, if any."""
    first, *rest = verb.split()
    particle = [(" ".join(rest), "")] if rest else []
    thing = _phrase(use["wo"]) if "wo" in use else []
    pronoun = "wo" in use and _pronoun(use["wo"].word)
    if pronoun and len(rest) == 1 and rest[0] in _PARTICLES and verb not in _INSEPARABLE:
        after = [*thing, *particle]
    else:
        after = [*particle, *thing]
    if goal := use.get("ni"):
        if goal.has(Hint.INDIRECT) and not pronoun:
            after = [*_phrase(goal), *after]
        else:
            after += _prepositional(
                goal, bool(rest) and rest[-1] in words.PREPOSITIONS - _PARTICLES and not thing
            )
    sentence: list[Piece] = [*_phrase(use["ga"]), (_agree(first, use["ga"]), ""), *after]
    (opening, case), others = sentence[0], sentence[1:]
    yield opening[0].upper() + opening[1:], case
    for piece in others:
        yield " ", ""
        yield piece
    if not others[-1][0].endswith("."):
        yield ".", ""


def _agree(verb: str, subject: Filler) -> str:
    pronoun = _pronoun(subject.word)
    if pronoun:
        plural = pronoun in ("you", "we", "they")
    elif subject.has(Hint.PLURAL, Hint.SINGULAR, Hint.OUTSIDE):
        plural = subject.has(Hint.PLURAL)
    else:
        plural = words.is_plural(subject.word)
    return words.present_tense(verb, pronoun, plural)


def _pronoun(word: str) -> str:
    """Return the subject form of a personal pronoun, or nothing. US and IT are not pronouns."""
    if len(word) > 1 and word.isupper():
        return ""
    word = word.lower()
    return word if word in words.OBJECT_FORMS else words.SUBJECT_FORMS.get(word, "")


def _prepositional(goal: Filler, verb_has_one: bool) -> list[Piece]:
    first, _, rest = goal.word.partition(" ")
    if rest and first in words.PREPOSITIONS and goal.marker in ("", first):
        goal = goal._replace(marker=first, word=rest)
    if not goal.marker:
        if verb_has_one or goal.word in _NO_PREPOSITION:
            return _phrase(goal if verb_has_one else goal.hinted(Hint.BARE))
        goal = goal._replace(marker="to")
    return [(goal.marker, ""), *_phrase(goal)]


def _phrase(filler: Filler) -> list[Piece]:
    if pronoun := _pronoun(filler.word):
        form = pronoun if filler.case == "ga" else words.OBJECT_FORMS[pronoun]
        return [("I" if form == "i" else form, filler.case)]
    first, _, rest = filler.word.partition(" ")
    if rest and first.lower() in words.ARTICLES | words.POSSESSIVES and not filler.form:
        return [(first if rest[0].isupper() else first.lower(), ""), (rest, filler.case)]
    determiner = _determiner(filler)
    return [(determiner, ""), (filler.word, filler.case)] if determiner else [(filler.word, filler.case)]


def _determiner(filler: Filler) -> str:
    word = filler.word
    if filler.has(Hint.BARE) or word.lower() in words.INDEFINITE_PRONOUNS:
        return ""
    if filler.has(Hint.INDEFINITE):
        return words.indefinite_article(word)
    if filler.has(Hint.PLURAL, Hint.SINGULAR):  # From a corpus, which gave its determiner too.
        return next((hint for hint in filler.form.split() if hint in words.POSSESSIVES), "the")
    first, head = word.split()[0], words.head_noun(word)
    own = first.lower() in words.DETERMINERS or first.isdigit() or re.match(r"[A-Z].*['’]s? ", word)
    name = head[0].isupper() and head.removesuffix("s") not in _COMMON_CAPITALS
    bare = word in _NO_ARTICLE or f"{filler.marker} {word}" in _NO_ARTICLE_AFTER
    return "" if own or name or bare else "the"

"""Choosing the few uses of a verb in a corpus that are worth paying for.

Each use collects doubt: for being unlike the lexicon's sentences of the verb, and for a noun that is
unfamiliar, abstract or cut off from its modifier. The weights were set by reading samples.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from annotation.language import english, everyday_nouns, japanese, likeness, stand_ins
from annotation.language.cases import CASES, PARTICLES
from annotation.language.english.words import POSSESSIVES, is_plural
from annotation.language.everyday_nouns import Kind, NounClass
from annotation.language.likeness import Example, Noun
from annotation.language.records import Evidence, Filler, Frame, Hint, Use, word_set
from annotation.language.sentences import top_nouns

# Raise it when the rules, the nouns or the lexicon would choose other sentences. Stored ones then stay.
RULES = 2
SENTENCES_A_VERB = 5
# The most doubt in a further sentence of a verb, in its first, and in its first if the lexicon lacks it.
_GOOD = {"ja": 0.7, "en": 0.5}
_FAIR = {"ja": 1.05, "en": 0.95}
_PASSABLE = {"ja": 2.0, "en": 2.7}
_LAST_RESORT = 3.9  # The most in a verb's first sentence, for a user who wants only the corpus's own.
# A case that this share of a verb's uses fill is one that the verb needs, given enough uses to tell.
_NEEDED_SHARE = {"wo": 0.6, "ni": 0.75}
_ENOUGH_USES = 4
_VERBATIM = (0.45, 0.27)  # The share of its doubt that a whole clause keeps, without an object and with one.
_REPEATED = 0.2  # The doubt that goes each time a frame's count doubles.
_SENSE = {"ja": japanese.sensible_part, "en": english.sensible_part}
_LEFT_OUT = {"ja": 0.4, "en": 0.7}
_VAGUE_VERBS = word_set("""
    have do take make get give put set keep hold go come turn run bring draw leave lay drive try miss pull
""")
_MEALS = word_set("breakfast lunch dinner supper")
_BARE_PLACES = word_set("school college church bed home town sea prison jail market work bus train car")
_DOING = word_set("する やる 行う")
_OUR_FIRM = re.compile("[当弊同本](?:社|店|院|館|校|サイト)")
_PLAIN_ENDINGS = dict(zip("えけげせてべめれ", "うくぐすつぶむる", strict=True))
_NO_PLAIN_VERB = re.compile(r"^[ぁ-ゖ]{1,2}$|[ゐゑ0-9]|^[おご御].*する$|られる$|[ぁ-ゖ].する$|.{9}")
_AWKWARD_VERB = re.compile(
    "[ァ-ヺー]する$|.{4}する$|^.する$|.(?:まくる|続ける|始める|合う|過ぎる)$|^[ぁ-ゖ]+$"
)
_ONE_SCRIPT = re.compile("[ァ-ヺー]+|[ぁ-ゖ]+|.")
_POLITE = re.compile("[ご御].+|.+様")


class _Candidate(NamedTuple):
    doubt: float
    fillers: tuple[Filler, ...]
    label: str


class Choice(NamedTuple):
    uses: dict[str, tuple[Filler, ...]]  # The nouns to ask about, by the frame's label.
    all_poor: bool = False  # The verb has uses, but the lexicon's sentence is better than any of them.


def best_uses(frames: dict[str, list[Evidence]], lexicon_stands_in: bool) -> Choice:
    """Choose among one verb's frames, whatever their order."""
    candidates = sorted(
        _candidates(frames), key=lambda c: (c.doubt, -len(frames[c.label]), c.fillers, c.label)
    )
    if not candidates:
        return Choice({})
    first = frames[candidates[0].label][0]
    examples = likeness.examples(first.language, first.verb)
    most = SENTENCES_A_VERB if not examples or any(example.changes for example in examples) else 1
    chosen: dict[str, tuple[Filler, ...]] = {}
    said = set()
    for doubt, fillers, label in candidates:
        limit = (_GOOD if chosen else _FAIR if examples else _PASSABLE)[first.language]
        if len(chosen) == most or doubt > (limit if chosen or lexicon_stands_in else _LAST_RESORT):
            break
        nouns = everyday_nouns.gist(first.language, fillers)
        if label not in chosen and nouns not in said:
            chosen[label] = fillers
            said.add(nouns)
    return Choice(chosen, lexicon_stands_in and bool(examples) and not chosen)


def telling_nouns(frame: Frame) -> tuple[Filler, ...]:
    """Return a counted frame's top nouns, passing over pronouns and empty nouns while a case has others."""
    top = top_nouns(frame.fillers)
    for case in top:
        own = (f for f in frame.fillers if f.case == case and not japanese.is_empty(f))
        top[case] = next((f for f in own if not stand_ins.is_pronoun(f) and f.word != "人"), top[case])
    return () if any(map(japanese.is_empty, top.values())) else tuple(top.values())


def _candidates(frames: dict[str, list[Evidence]]) -> Iterator[_Candidate]:
    if not frames:
        return
    first = next(iter(frames.values()))[0]
    language, verb = first.language, first.verb
    uses = [(label, {f.case: f for f in item.fillers}) for label, group in frames.items() for item in group]
    needed = _needed_cases([use for _, use in uses])
    examples = likeness.examples(language, verb)
    roles = stand_ins.Roles(language, verb, [use for _, use in uses])
    for label, whole in uses:
        for part in _parts(language, whole, examples):
            if not (needed <= part.keys() and (use := _SENSE[language](verb, part))):
                continue
            nouns = stand_ins.classed(language, use)
            match = likeness.nearest(language, nouns, examples) if examples else None
            doubt = match.distance if match else _doubt_of_verb(language, verb, nouns, len(uses))
            doubt += _doubt_of_nouns(language, nouns, compared=match is not None)
            if match and whole.keys() == use.keys() and _is_verbatim(language, nouns, match.example):
                doubt *= _VERBATIM["wo" in use]
            if not stand_ins.is_needed(language, use.get("wo") or use.get("ni") or use["ga"]):
                doubt -= _REPEATED * min(math.log2(len(frames[label])), 3)
            left_out = sum(not whole[case].has(Hint.OUTSIDE) for case in whole.keys() - use.keys())
            use = roles.filled(nouns, match)
            doubt += _LEFT_OUT[language] * left_out + _idiom_doubt(language, verb, use)
            fillers = (use[case] for case in CASES if case in use)
            yield _Candidate(
                round(doubt, 3), tuple(map(_with_article, fillers) if language == "en" else fillers), label
            )


def _is_verbatim(language: str, nouns: dict[str, Noun], example: Example) -> bool:
    """Return whether a use keeps its whole clause.

    Such a use is a clause that somebody wrote, so it makes sense even if it is unlike the lexicon's.
    """
    subject, usual = nouns.get("ga"), example.nouns
    if not subject or stand_ins.is_needed(language, subject.filler) or ("wo" in usual) > ("wo" in nouns):
        return False
    if language == "en" and not _may_be_whole(subject.kind, nouns, usual):
        return False
    for filler, kind in nouns.values():
        if filler.has(Hint.DISTANT, Hint.NAME) or (filler.has(Hint.MODIFIED) and not kind.feels):
            return False
    known = (case for case in nouns.keys() & usual.keys() if nouns[case].kind.name or len(nouns) == 1)
    return all(_can_be(case, nouns[case].kind, usual[case].kind) for case in known)


def _can_be(case: str, own: NounClass, usual: NounClass) -> bool:
    """Return whether a noun's class can stand in for the usual one.

    A shop may act as a clerk does, and a cow may be sold as a car is.
    """
    return own.feels == usual.feels or own.kind is (Kind.PLACE if case == "ga" else Kind.ANIMAL)


def _may_be_whole(subject: NounClass, nouns: dict[str, Noun], usual: dict[str, Noun]) -> bool:
    """Return whether an English use has probably lost no needed phrase.

    An English clause often loses something: "the price rises" by a cent, "the king consents" to it.
    """
    if "wo" in nouns:
        return subject.is_concrete
    return subject.feels and (len(nouns) >= len(usual) or subject.kind is Kind.ANIMAL)


def _needed_cases(uses: list[Use]) -> set[str]:
    filled = Counter(case for use in uses for case in use)
    shares = _NEEDED_SHARE if len(uses) >= _ENOUGH_USES else {}
    return {case for case, share in shares.items() if filled[case] >= share * len(uses)}


def _parts(language: str, use: Use, examples: list[Example]) -> Iterator[Use]:
    """Yield the use, and what is left of it without a noun that the lexicon shows the verb can spare."""
    if not any(filler.has(Hint.PARTIAL) for filler in use.values()) and (thing := use.get("wo")):
        if thing.has(Hint.DISTANT) and everyday_nouns.class_of(language, thing).is_concrete:
            use = use | {"wo": thing.without(Hint.DISTANT).hinted(Hint.TOPIC)}
        if "ni" in use and any(example.nouns.keys() == {"ga", "wo"} for example in examples):
            yield {case: filler for case, filler in use.items() if case != "ni"}
        subject = use.get("ga")
        unnamed = subject and (subject.has(Hint.NAME) or _OUR_FIRM.fullmatch(subject.word))
        if language == "ja" and unnamed and any(example.nouns["ga"].kind.is_human for example in examples):
            yield {case: filler for case, filler in use.items() if case != "ga"}
    yield use


def _idiom_doubt(language: str, verb: str, use: Use) -> float:
    """Return the doubt that comes from signs of an idiom.

    Idioms show in a missing article, "opens fire", and in a vague verb: "does nails", りんごをする.
    """
    if language == "ja":
        last = "wo" if "wo" in use else "ni" if "ni" in use else "ga"
        if likeness.examples("ja", use[last].word + PARTICLES[last] + verb):
            return 3.0  # The noun of 足を運ぶ is no participant.
        return 1.5 * (verb in _DOING and "wo" in use and everyday_nouns.class_of("ja", use["wo"]).is_concrete)
    doubt = 0.0
    for filler in use.values():
        if filler.has(Hint.BARE) and _with_article(filler) != filler:
            doubt += 1.3
        kind = everyday_nouns.class_of("en", filler)
        if not (filler.has(*POSSESSIVES) or everyday_nouns.is_uncountable(filler.word)):
            doubt += 1.2 * (kind.kind is Kind.BODY or kind.name == "abilities")
        doubt += 0.7 * (kind.name == "family" and filler.case != "ga")  # Whose, the sentence seldom says.
        doubt += 3.0 * (filler.has(Hint.PLURAL) and kind.is_human and not is_plural(filler.word))
    return doubt + 0.4 * (verb.split()[0] in _VAGUE_VERBS)


def _with_article(filler: Filler) -> Filler:
    kind = everyday_nouns.class_of("en", filler).kind
    if filler.has(Hint.NAME, Hint.PERSON, Hint.PLURAL) or kind is Kind.UNKNOWN:
        return filler
    if filler.marker and everyday_nouns.head("en", filler.word) in _BARE_PLACES:
        return filler
    general = filler.word in _MEALS or (filler.case == "ga" and kind is Kind.NOTION)
    if general and everyday_nouns.is_uncountable(filler.word) and not filler.has(*POSSESSIVES):
        return filler.without(Hint.INDEFINITE).hinted(Hint.BARE)
    return filler.without(Hint.INDEFINITE if everyday_nouns.is_uncountable(filler.word) else Hint.BARE)


def _doubt_of_nouns(language: str, nouns: dict[str, Noun], compared: bool) -> float:
    """Return the doubt about all the nouns of a use.

    A use with only pronouns and names has nothing of the corpus left in it.
    """
    unnamed = [noun.filler for noun in nouns.values() if stand_ins.is_needed(language, noun.filler)]
    own = [noun for noun in nouns.values() if noun.filler not in unnamed]
    doubt = sum(map(_pronoun_doubt, unnamed)) + sum(_noun_doubt(language, noun, compared) for noun in own)
    anybody = "ga" not in nouns or nouns["ga"].filler in unnamed  # It may not suit the person acted on.
    return doubt + 1.5 * (not own) + 0.3 * (anybody and any(noun.kind.is_human for noun in own))


def _pronoun_doubt(filler: Filler) -> float:
    if filler.case == "ga":
        return 0.4 if filler.has(Hint.NAME) else 0.1
    return 2.0 if filler.word in ("them", "自分") else 0.5


def _noun_doubt(language: str, noun: Noun, compared: bool) -> float:
    """Return the doubt about one noun.

    `compared` says that the noun's class has been judged against the lexicon's.
    """
    filler, kind = noun
    if filler.has(Hint.NAME):
        return 1.0 if filler.has(Hint.PLACE) else 2.8
    doubt = 0.0 if kind.is_concrete else (0.1 if compared else 0.3) if kind.kind is Kind.NOTION else 0.5
    if not everyday_nouns.is_listed(language, filler.word):
        doubt += 0.3 + _strangeness(language, filler, kind.kind)
    if filler.has(Hint.MODIFIED, Hint.RELATIVE):
        doubt += 0.2 if kind.is_concrete else 0.4 if kind.kind is Kind.NOTION else 0.7
    elif filler.has(Hint.DESCRIBED) and not kind.is_concrete:
        doubt += 0.3
    return doubt + 0.4 * filler.has(Hint.DISTANT, Hint.TOPIC)


def _strangeness(language: str, filler: Filler, kind: Kind) -> float:
    """Return the further doubt about a noun that is not listed.

    Jargon, fragments and misspellings look different from the common words that no list holds.
    """
    word, unknown = filler.word, kind is Kind.UNKNOWN
    if language == "ja":
        odd = (unknown and _ONE_SCRIPT.fullmatch(word)) or _POLITE.fullmatch(word)
        return 0.4 * (len(word) > 4) + 0.9 * bool(odd)
    bare = unknown and filler.has(Hint.BARE) and filler.has(Hint.SINGULAR)
    misspelt = unknown and not everyday_nouns.is_english(word.split()[-1], "NOUN")
    return (0.8 if kind in (Kind.PERSON, Kind.BEING) else 0.3) * (" " in word) + 1.0 * bare + 2.0 * misspelt


def _doubt_of_verb(language: str, verb: str, nouns: dict[str, Noun], times_seen: int) -> float:
    """Judge a verb that the lexicon lacks. It is safest where a thing is handled, or changes by itself."""
    if not _is_plain_verb(language, verb):
        return 4.0
    acts = "ga" not in nouns or nouns["ga"].kind.feels
    doubt = 0.3 * (times_seen == 1) + 0.7 * ("ni" in nouns) + 1.2 * (not acts and len(nouns) > 1)
    if "wo" in nouns:
        doubt += 0.7 * nouns["wo"].kind.feels
    elif acts:
        doubt += 0.8
    if language == "ja":
        return 0.5 + doubt + 0.7 * bool(_AWKWARD_VERB.search(verb))
    plain, _, particle = verb.partition(" ")
    if particle and "wo" in nouns and (examples := likeness.examples("en", plain)):
        return 0.8 + doubt + likeness.nearest("en", nouns, examples).distance  # "Wipe off" is like "wipe".
    may_be_a_noun = everyday_nouns.is_english(plain, "NOUN")
    return 0.3 + doubt + 1.2 * bool(particle) + 0.8 * may_be_a_noun


def _is_plain_verb(language: str, verb: str) -> bool:
    """Return whether a verb is no misspelling, parser's slip or potential form such as 隠せる."""
    if language == "en":
        return everyday_nouns.is_english(verb.split()[0], "VERB")
    potential = verb.endswith("る") and verb[-2:-1] in _PLAIN_ENDINGS
    if potential and likeness.examples("ja", verb[:-2] + _PLAIN_ENDINGS[verb[-2]]):
        return False
    return not _NO_PLAIN_VERB.search(verb)

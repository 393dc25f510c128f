"""Choosing the few uses of a verb in a corpus that are worth paying for.

Each use collects doubt: for a noun that is unfamiliar, abstract or cut off from its modifier, and for cases
that the lexicon does not give the verb. The weights were set by reading samples.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from annotation.language import english, familiar, japanese, stand_ins
from annotation.language.cases import CASES
from annotation.language.english.words import POSSESSIVES
from annotation.language.familiar import Kind, Pattern
from annotation.language.records import Evidence, Filler, Hint, Use, word_set

# Raise it when the rules, the nouns or the lexicon would choose other sentences. Stored ones then stay.
RULES = 1
SENTENCES_A_VERB = 5
# A verb's best use is kept up to the first doubt, and its further ones up to the second.
_PASSABLE = {"ja": 3.9, "en": 3.9}
_GOOD = 1.0
# A case that this share of a verb's uses fill is one that the verb needs, given enough uses to tell.
_NEEDED_SHARE = {"wo": 0.6, "ni": 0.75}
_ENOUGH_USES = 4
_MANY_FRAMES = 8  # A verb with more has too many senses for one subject.
_SENSE = {"ja": japanese.sensible_part, "en": english.sensible_part}
_DOUBT = {Kind.PERSON: 0, Kind.BEING: 0, Kind.THING: 0, Kind.NOTION: 0.6, Kind.UNKNOWN: 1.3}
_LEFT_OUT = {"ja": 0.5, "en": 0.9}
_VAGUE_VERBS = word_set("have do take make get give put set keep hold go come turn run bring draw leave lay")
_DOING = word_set("する やる 行う")
_OUR_FIRM = re.compile("[当弊同本](?:社|店|院|館|校|サイト)")
_PLAIN_ENDINGS = dict(zip("えけげせてべめれ", "うくぐすつぶむる", strict=True))
_NO_PLAIN_VERB = re.compile(r"^[ぁ-ゖ]{1,2}$|[ゐゑ0-9]|^[おご御].*する$|られる$|.{9}")
_ONE_SCRIPT = re.compile("[ァ-ヺー]+|[ぁ-ゖ]+|.")


class _Candidate(NamedTuple):
    doubt: float
    fillers: tuple[Filler, ...]
    label: str


def best_uses(frames: dict[str, list[Evidence]]) -> dict[str, tuple[Filler, ...]]:
    """Return the nouns to ask about, by label, for one verb's best frames, whatever their order."""
    candidates = sorted(_candidates(frames), key=lambda c: (c.doubt, -len(frames[c.label]), c[1:]))
    if not candidates:
        return {}
    first = frames[candidates[0].label][0]
    patterns = familiar.patterns(first.language, first.verb)
    most = SENTENCES_A_VERB if not patterns or any(pattern.changes for pattern in patterns) else 1
    chosen: dict[str, tuple[Filler, ...]] = {}
    said = set()
    for doubt, fillers, label in candidates:
        if len(chosen) == most or doubt > (_GOOD if chosen else _PASSABLE[first.language]):
            break
        nouns = familiar.gist(first.language, fillers)
        if label not in chosen and nouns not in said:
            chosen[label] = fillers
            said.add(nouns)
    return chosen


def _candidates(frames: dict[str, list[Evidence]]) -> Iterator[_Candidate]:
    if not frames:
        return
    first = next(iter(frames.values()))[0]
    language, verb = first.language, first.verb
    uses = [(label, {f.case: f for f in item.fillers}) for label, group in frames.items() for item in group]
    needed = _needed_cases([use for _, use in uses])
    patterns = familiar.patterns(language, verb)
    roles = stand_ins.roles(language, [use for _, use in uses])
    repeats = Counter((label, case, filler.word) for label, use in uses for case, filler in use.items())
    for label, whole in uses:
        for part in _parts(language, whole, patterns):
            if not (needed <= part.keys() and (use := _SENSE[language](verb, part))):
                continue
            support = sum(repeats[label, case, filler.word] for case, filler in use.items()) / len(use)
            left_out = sum(not whole[case].has(Hint.OUTSIDE) for case in whole.keys() - use.keys())
            doubt = _verb_doubt(language, verb, use, patterns, len(uses)) - 0.3 * (1 - 1 / support)
            doubt += sum(_noun_doubt(language, filler, alone=len(use) == 1) for filler in use.values())
            usual = stand_ins.usual_roles(language, use, patterns) if len(frames) < _MANY_FRAMES else []
            use = stand_ins.replaced(language, verb, use, roles + usual)
            doubt += _LEFT_OUT[language] * left_out + _idiom_doubt(language, verb, use)
            fillers = (use[case] for case in CASES if case in use)
            yield _Candidate(
                round(doubt, 3), tuple(map(_with_article, fillers) if language == "en" else fillers), label
            )


def _needed_cases(uses: list[Use]) -> set[str]:
    filled = Counter(case for use in uses for case in use)
    shares = _NEEDED_SHARE if len(uses) >= _ENOUGH_USES else {}
    return {case for case, share in shares.items() if filled[case] >= share * len(uses)}


def _parts(language: str, use: Use, patterns: list[Pattern]) -> Iterator[Use]:
    """Yield the use, and what is left of it without a noun that the lexicon shows the verb can spare."""
    if not any(filler.has(Hint.PARTIAL) for filler in use.values()) and (thing := use.get("wo")):
        if thing.has(Hint.DISTANT) and familiar.kind_of(language, thing) <= Kind.THING:
            use = use | {"wo": thing.without(Hint.DISTANT).hinted(Hint.TOPIC)}
        if "ni" in use and any(pattern.feels.keys() == {"ga", "wo"} for pattern in patterns):
            yield {case: filler for case, filler in use.items() if case != "ni"}
        subject = use.get("ga")
        unnamed = subject and (subject.has(Hint.NAME) or _OUR_FIRM.fullmatch(subject.word))
        if language == "ja" and unnamed and any(pattern.feels.get("ga") for pattern in patterns):
            yield {case: filler for case, filler in use.items() if case != "ga"}
    yield use


def _idiom_doubt(language: str, verb: str, use: Use) -> float:
    """Idioms show in a missing article, "opens fire", and in a vague verb: "does nails", りんごをする."""
    if language == "ja":
        return 1.5 * (verb in _DOING and "wo" in use and familiar.kind_of("ja", use["wo"]) <= Kind.THING)
    doubt = 0.0
    for filler in use.values():
        if filler.has(Hint.BARE) and _with_article(filler) != filler:
            doubt += 1.3
        if familiar.needs_an_owner(filler.word) and not filler.has(*POSSESSIVES):
            doubt += 1.2
    return doubt + 0.5 * (verb.split()[0] in _VAGUE_VERBS) + 0.3 * (" " in verb)


def _with_article(filler: Filler) -> Filler:
    if filler.has(Hint.NAME, Hint.PERSON, Hint.PLURAL) or familiar.kind_of("en", filler) is Kind.UNKNOWN:
        return filler
    odd = Hint.INDEFINITE if familiar.is_uncountable(filler.word) else Hint.BARE
    if odd is Hint.BARE and filler.marker and familiar.kind_of("en", filler) is Kind.THING:
        return filler  # To bed, by train.
    return filler.without(odd)


def _noun_doubt(language: str, filler: Filler, alone: bool) -> float:
    if stand_ins.is_needed(language, filler) or filler.has(Hint.OUTSIDE):
        if filler.case == "ga":
            return 0.6 if filler.has(Hint.NAME) else 0.2
        return 2.0 if filler.word in ("them", "自分") else 0.7
    if filler.has(Hint.NAME):
        return 1.3 if filler.has(Hint.PLACE) else 2.8
    kind = familiar.kind_of(language, filler)
    doubt = _DOUBT[kind]
    if not familiar.is_listed(language, filler.word):
        doubt += 0.5 * (kind is not Kind.UNKNOWN) + _strangeness(language, filler, kind)
    if filler.has(Hint.MODIFIED, Hint.RELATIVE):
        doubt += 0.3 if kind <= Kind.THING else 0.6 if kind is Kind.NOTION else 1.1
        doubt += 0.5 * (kind is Kind.UNKNOWN and filler.has(Hint.ACTION))
    elif filler.has(Hint.DESCRIBED) and kind > Kind.THING:
        doubt += 0.4
    if filler.case != "wo" and kind > Kind.THING and not alone:
        doubt += 0.6
    doubt += 0.4 * filler.has(Hint.DISTANT, Hint.TOPIC)
    return doubt * (0.7 if alone and filler.case == "ga" else 1)  # It has nothing to clash with.


def _strangeness(language: str, filler: Filler, kind: Kind) -> float:
    """Jargon, fragments and misspellings look different from the common words that no list holds."""
    word = filler.word
    if language == "ja":
        return 0.5 * (len(word) > 4) + 0.5 * (kind is Kind.UNKNOWN and bool(_ONE_SCRIPT.fullmatch(word)))
    unknown = kind is Kind.UNKNOWN
    bare = unknown and filler.has(Hint.BARE) and filler.has(Hint.SINGULAR)
    misspelt = unknown and not familiar.is_english(word.split()[-1], "NOUN")
    return 0.6 * (" " in word) + 0.5 * bare + 2.0 * misspelt


def _verb_doubt(language: str, verb: str, use: Use, patterns: list[Pattern], times_seen: int) -> float:
    if patterns:
        return min(_mismatch(language, use, pattern) for pattern in patterns)
    if not _is_plain_verb(language, verb):
        return 4.0
    acts = "ga" not in use or _feels(language, use["ga"])
    return (
        (0.6 if times_seen > 1 else 1.0)
        + 0.7 * ("wo" not in use and acts)
        + 0.7 * ("ni" in use)
        + 0.9 * (not acts and len(use) > 1)
    )


def _is_plain_verb(language: str, verb: str) -> bool:
    """A misspelling or a parser's slip is none, and nor is a potential form such as 隠せる."""
    if language == "en":
        return familiar.is_english(verb.split()[0], "VERB")
    potential = verb.endswith("る") and verb[-2:-1] in _PLAIN_ENDINGS
    if potential and familiar.patterns("ja", verb[:-2] + _PLAIN_ENDINGS[verb[-2]]):
        return False
    return not _NO_PLAIN_VERB.search(verb)


def _mismatch(language: str, use: Use, pattern: Pattern) -> float:
    doubt = 0.0
    if ("wo" in use) != ("wo" in pattern.feels):
        doubt += 1.8 if "wo" in use or "ni" in use else 2.2
    if "ni" in use and "ni" in pattern.feels:
        doubt += 0.8 * (use["ni"].marker not in ("", pattern.preposition or "to"))
    elif "ni" in use:
        doubt += 1.1
    elif "ni" in pattern.feels:
        doubt += 0.7 if "wo" in use else 1.3
    for case, feels in pattern.feels.items():
        if (case in use or case == "ga") and feels != (case not in use or _feels(language, use[case])):
            doubt += 1.3 if case == "ga" and len(use.keys() | {"ga"}) > 1 else 0.9
    return doubt


def _feels(language: str, filler: Filler) -> bool:
    return stand_ins.is_needed(language, filler) or familiar.kind_of(language, filler) <= Kind.BEING

"""Grouping the evidence for one verb into frames."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from annotation.language import english, japanese
from annotation.language.cases import CASES, PARTICLES
from annotation.language.records import (
    Evidence,
    Filler,
    Frame,
    Hint,
    Use,
    by_count,
    check_method,
    fullest_case,
)

# Raise it when the rules would choose other sentences from the same evidence. Stored ones then stay.
RULES = 1
SENTENCES_A_VERB = 5
# A case that this share of a verb's uses fill is one that the verb needs, given enough uses to tell.
_NEEDED_SHARE = {"wo": 0.6, "ni": 0.75}
_ENOUGH_USES = 4
# A doubtful use is believed when its frame has this many.
_CONFIRMING_USES = 3
_JUDGES = {
    "ja": (japanese.sensible_part, japanese.is_doubtful),
    "en": (english.sensible_part, english.is_doubtful),
}


def build_frames(evidence: Sequence[Evidence], method: str = "joint") -> list[Frame]:
    """Return the frames of one verb, commonest first, from all its evidence in the order it was imported."""
    check_method(method)
    ready: dict[str, list[Evidence]] = defaultdict(list)
    seen: dict[str, list[Evidence]] = defaultdict(list)
    for item in evidence:
        if item.frame:
            ready[item.frame].append(item)
        elif item.fillers:
            seen[_label(item) if method == "joint" else f"{item.verb}:*"].append(item)
    uses = [item for group in seen.values() for item in group]
    common = len(uses) >= _ENOUGH_USES
    needed = _needed_cases(uses) if common else set()
    frames = [_merge(label, group) for label, group in ready.items()]
    frames += [_gather(label, group, needed, common) for label, group in seen.items() if label not in ready]
    return sorted(frames, key=lambda frame: (-frame.count, frame.label))


def _label(item: Evidence) -> str:
    """Name a use's frame after the argument nearest the verb, which tells the verb's senses apart."""
    nearest = min(item.fillers, key=lambda filler: ("wo", "ni", "ga").index(filler.case))
    if item.language == "ja":
        return f"{item.verb}:{nearest.word}{PARTICLES[nearest.case]}"
    if nearest.case == "ga":
        return f"{item.verb}:{nearest.word} ~"
    return f"{item.verb}:{nearest.marker} {nearest.word}" if nearest.marker else f"{item.verb}:{nearest.word}"


def _merge(label: str, group: list[Evidence]) -> Frame:
    latest: dict[tuple[str, str], Filler] = {}
    for item in group:
        # Forwards to keep the order, then backwards so that of two prepositions the commoner stays.
        latest |= {(f.case, f.word): f for f in item.fillers}
        latest |= {(f.case, f.word): f for f in reversed(item.fillers)}
    fillers = by_count(filler for filler in latest.values() if filler.count > 0)
    last = group[-1]
    return Frame(
        last.language, last.verb, label, max(last.count, fullest_case(fillers)), _origin(group), fillers
    )


def _gather(label: str, group: list[Evidence], needed: set[str], common: bool) -> Frame:
    forms: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for item in group:
        for filler in item.fillers:
            forms[filler.case, filler.word, filler.marker][filler.form] += 1
    fillers = by_count(
        Filler(case, word, seen.total(), marker, max(sorted(seen), key=seen.__getitem__))
        for (case, word, marker), seen in sorted(forms.items())
    )
    together = _most_typical(_sensible_uses(group, needed, common))
    return Frame(group[0].language, group[0].verb, label, len(group), _origin(group), fillers, together)


def _sensible_uses(group: list[Evidence], needed: set[str], common: bool) -> list[Use]:
    """A rare verb is specific enough to carry a doubtful noun. A common one is not, and has other frames."""
    sensible_part, is_doubtful = _JUDGES[group[0].language]
    whole = ({filler.case: filler for filler in item.fillers} for item in group)
    uses = [part for use in whole if needed <= use.keys() and (part := sensible_part(group[0].verb, use))]
    clean = [use for use in uses if not is_doubtful(use)]
    return clean or (uses if not common or len(uses) >= _CONFIRMING_USES else [])


def _needed_cases(uses: list[Evidence]) -> set[str]:
    filled = Counter(filler.case for item in uses for filler in item.fillers)
    return {case for case, share in _NEEDED_SHARE.items() if filled[case] >= share * len(uses)}


def _most_typical(uses: list[Use]) -> tuple[Filler, ...]:
    """Return the use whose nouns the others repeat most. Ties never depend on the order of import."""
    counts = Counter((case, filler.word) for use in uses for case, filler in use.items())

    def rank(use: Use) -> tuple[float, int, list[Filler]]:
        support = sum(counts[case, filler.word] * _weight(filler) for case, filler in use.items()) / len(use)
        return -support, sum(len(filler.word) for filler in use.values()), sorted(use.values())

    best = min(uses, key=rank, default={})
    return tuple(best[case] for case in CASES if case in best)


def _weight(filler: Filler) -> float:
    """A common noun that stood by the verb says more than a name or a stand-in."""
    return 0.4 if filler.has(Hint.NAME, Hint.DISTANT) else 0.6 if filler.has(Hint.OUTSIDE) else 1


def _origin(group: list[Evidence]) -> int:
    return Counter(item.origin for item in group).most_common(1)[0][0]

"""Grouping the evidence for one verb into frames."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from annotation.language import choice, everyday_nouns
from annotation.language.cases import PARTICLES
from annotation.language.records import (
    FROM_LEXICON,
    Evidence,
    Filler,
    Frame,
    Hint,
    by_count,
    check_method,
    fullest_case,
)

Groups = dict[str, list[Evidence]]


def build_frames(evidence: Sequence[Evidence], method: str = "joint") -> list[Frame]:
    """Return the frames of one verb, commonest first, from all its evidence in the order it was imported.

    By the joint method, the best few from a corpus have the nouns for a sentence in `together`. If all its
    uses are poor, the lexicon's main sense comes last, with the origin `FROM_LEXICON`.
    """
    ready, seen = _grouped(evidence, method)
    if method == "paper":
        return _frames(ready, seen, {})
    best = choice.best_uses(seen, lexicon_stands_in=method == "joint")
    frames = _capped(_frames(ready, seen, best.uses))
    return [*frames, _from_lexicon(evidence[0])] if best.all_poor and not ready else frames


def _from_lexicon(use: Evidence) -> Frame:
    from annotation import lexicon  # It is built on this package.

    sense = lexicon.senses(use.language, use.verb)[0]
    nouns = tuple(participant.filler for participant in sense.participants.values())
    return Frame(use.language, use.verb, sense.frame, 0, FROM_LEXICON, nouns, nouns)


def _capped(frames: list[Frame]) -> list[Frame]:
    """Give nouns to only the commonest few of the frames that were counted from a corpus elsewhere."""
    room = choice.SENTENCES_A_VERB - sum(bool(frame.together) for frame in frames)
    said: set[tuple[str, ...]] = set()
    capped = []
    for frame in frames:
        if frame.together is None and any(filler.has(Hint.COUNTED) for filler in frame.fillers):
            nouns = choice.telling_nouns(frame) if len(said) < room else ()
            gist = everyday_nouns.gist(frame.language, nouns)
            capped.append(replace(frame, together=() if gist in said else nouns))
            said |= {gist} if nouns else set()
        else:
            capped.append(frame)
    return capped


def count_frames(evidence: Sequence[Evidence]) -> list[Frame]:
    """Return the same frames without choosing among them, which takes longer."""
    return _frames(*_grouped(evidence, "joint"), {})


def _grouped(evidence: Sequence[Evidence], method: str) -> tuple[Groups, Groups]:
    """Return the ready-made frames and the uses in corpora, each by label."""
    check_method(method)
    ready: Groups = defaultdict(list)
    seen: Groups = defaultdict(list)
    for item in evidence:
        if item.frame:
            ready[item.frame].append(item)
        elif item.fillers:
            seen[_label(item) if method != "paper" else f"{item.verb}:*"].append(item)
    return ready, {label: group for label, group in seen.items() if label not in ready}


def _frames(ready: Groups, seen: Groups, best: dict[str, tuple[Filler, ...]]) -> list[Frame]:
    frames = [_merge(label, group) for label, group in ready.items()]
    frames += [_gather(label, group, best.get(label, ())) for label, group in seen.items()]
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


def _gather(label: str, group: list[Evidence], together: tuple[Filler, ...]) -> Frame:
    forms: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for item in group:
        for filler in item.fillers:
            forms[filler.case, filler.word, filler.marker][filler.form] += 1
    fillers = by_count(
        Filler(case, word, seen.total(), marker, max(sorted(seen), key=seen.__getitem__))
        for (case, word, marker), seen in sorted(forms.items())
    )
    return Frame(group[0].language, group[0].verb, label, len(group), _origin(group), fillers, together)


def _origin(group: list[Evidence]) -> int:
    return Counter(item.origin for item in group).most_common(1)[0][0]

"""Decisions that arrive in files. None of them overrules or doubles one that is here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from kataribe.core.db.bulk import chunks, writing
from kataribe.core.files.table_writing import batched
from motifs.index import tree, type_codes
from motifs.models import Decision, Label, Tale, Verdict
from motifs.review import decisions

Pair = tuple[int, str]


def _is_listed(decision: Decision) -> bool:
    """Return whether a decision comes from a tale's plain list of motifs, with no reviewer or passage."""
    return decision.verdict == Verdict.ACCEPT and not (decision.reviewer or decision.end or decision.quote)


def _verdict_key(decision: Decision) -> tuple[int, str, str]:
    """Return the tale, the motif and the reviewer, which together have at most one verdict."""
    return decision.tale_id, decision.motif_id, decision.reviewer


def _states(tales: Sequence[int]) -> dict[Pair, str]:
    rows = Label.objects.filter(tale__in=tales).values_list("tale", "motif", "state")
    return {(tale, motif): state for tale, motif, state in rows}


def add(given: Sequence[Decision]) -> int:
    """Store them, except where their reviewer has already decided. Return how many."""
    tales = list({decision.tale_id for decision in given})
    past = _fit_opinions(given, tales)
    given = [decision for decision in given if decision.current]
    present, states = list(Decision.objects.filter(tale__in=tales, current=True)), _states(tales)
    verdicts = {_verdict_key(decision): decision.verdict for decision in present}
    standing = []
    behind: dict[Pair, list[Decision]] = defaultdict(list)
    for decision in given:
        pair, accepts = (decision.tale_id, decision.motif_id), decision.verdict == Verdict.ACCEPT
        if accepts and not decision.reviewer and states.get(pair) == Label.State.REJECTED:
            continue  # It may come from an export made before the rejection.
        if verdicts.setdefault(_verdict_key(decision), decision.verdict) == decision.verdict:
            standing.append(decision)
            behind[pair] += [decision] * accepts
    ended = {each.pk for each in present if _gives_way(each, behind[each.tale_id, each.motif_id])}
    _end(list(ended))
    taken = {decisions.key(decision) for decision in present if decision.pk not in ended}
    new = []
    for decision in standing:
        if decisions.key(decision) not in taken:
            taken.add(decisions.key(decision))
            new.append(decision)
    if new or past or ended:
        Decision.objects.bulk_create(past + new)
        decisions.conclude(tales)
    return len(past) + len(new)


def _fit_opinions(given: Sequence[Decision], tales: list[int]) -> list[Decision]:
    """Keep agreement from counting a reviewer twice, and return the replaced decisions that count."""
    counted = Decision.objects.filter(tale__in=tales).exclude(blind=False).exclude(reviewer="")
    known = set(counted.values_list("tale", "motif", "reviewer"))
    for decision in given:
        if decision.settles or _verdict_key(decision) in known:
            decision.blind = False
    past = [decision for decision in given if not decision.current and decision.blind is not False]
    return list({decisions.key(decision): decision for decision in past}.values())


def _gives_way(present: Decision, arriving: list[Decision]) -> bool:
    """Say whether a label from a tale's list of motifs only summed up the decisions that now arrive."""
    listed_at = present.decided.replace(microsecond=0)
    repeated = any(_is_listed(each) and each.decided >= listed_at for each in arriving)
    summed_up = any(each.decided <= present.decided or not each.reviewer for each in arriving)
    return _is_listed(present) and summed_up and not repeated


def _end(ids: list[int]) -> None:
    for batch in batched(ids, 500):
        Decision.objects.filter(pk__in=batch).update(current=False)


def is_replaced(code: str, listed: list[str]) -> bool:
    """Say whether a new list drops this label. Motifs replace only motifs, and types only types."""
    return code not in listed and type_codes.is_type(code) in map(type_codes.is_type, listed)


def add_listed(motifs: Mapping[int, list[str]], replace: bool = False) -> list[Pair]:
    """Give tales the labels that came with them. Return those left out because they have been rejected."""
    tales = [pk for pk, codes in motifs.items() if codes]
    states = _states(tales)
    if replace:
        nameless = Decision.objects.filter(tale__in=tales, current=True, reviewer="", verdict=Verdict.ACCEPT)
        _end(
            [
                pk
                for pk, tale, code in nameless.values_list("pk", "tale", "motif")
                if is_replaced(code, motifs[tale]) and states.get((tale, code)) == Label.State.ACCEPTED
            ]
        )
        decisions.conclude(tales)
    pairs = [(pk, code) for pk in tales for code in motifs[pk]]
    accepted = {"verdict": Verdict.ACCEPT, "origin": Decision.Origin.IMPORT}
    add([Decision(tale_id=pk, motif_id=code, **accepted) for pk, code in pairs if (pk, code) not in states])
    return [pair for pair in pairs if states.get(pair) == Label.State.REJECTED]


def attach_waiting() -> None:
    """Turn imported codes into labels now that the index has them."""
    for chunk in chunks(Tale.objects.exclude(unknown_codes=""), "unknown_codes", size=200):
        index = tree.current()
        found = {pk: [code for code in codes.splitlines() if index.has_motif(code)] for pk, codes in chunk}
        with writing():
            add_listed(found)
            for pk, codes in chunk:
                if found[pk]:
                    left = "\n".join(code for code in codes.splitlines() if code not in found[pk])
                    Tale.objects.filter(pk=pk).update(unknown_codes=left)

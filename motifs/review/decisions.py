"""Recording what reviewers decide, taking it back, and concluding the labels that follow."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from kataribe.core.db import locks
from kataribe.core.errors import InputError
from motifs.index import tree
from motifs.models import Decision, Label, Review, Step, Tale, Verdict, Workspace
from motifs.review import blinding

Subject = TypeVar("Subject")

REFIT_AFTER = timedelta(seconds=30)
_STATES = {"accept": Label.State.ACCEPTED, "reject": Label.State.REJECTED}


def lock(tale_id: int, revision: int | None = None) -> Tale:
    """Lock a tale, so that writers take turns. `revision` is that of the text which the writer saw."""
    tale = locks.row(locks.Lock.TALE, Tale.objects.filter(pk=tale_id))
    if tale is None:
        raise InputError("The tale has been deleted.")
    if revision not in (None, tale.revision):
        raise InputError("Someone has just corrected this tale's text. Reload the page.")
    return tale


def key(decision: Decision) -> tuple[object, ...]:
    """Return the key that no two current decisions may share."""
    place = decision.in_translation, decision.start, decision.end
    return decision.tale_id, decision.motif_id, decision.reviewer, *place


@transaction.atomic
def decide(
    tale_id: int,
    reviewer: str,
    motif: str,
    verdict: str,
    *,
    start: int = 0,
    end: int = 0,
    in_translation: bool = False,
    origin: str = Decision.Origin.MANUAL,
    instead_of: str = "",
    settles: bool = False,
    if_disputed: bool = False,
    doubtful: bool = False,
    comment: str = "",
    revision: int | None = None,
) -> None:
    """Record a verdict. It replaces the reviewer's earlier ones, unless it accepts a further passage."""
    index = tree.current()
    code = index.find(motif)
    tale = lock(tale_id, revision if end else None)
    text = tale.translation if in_translation else tale.text
    if (start or end) and not 0 <= start < end <= len(text):
        raise InputError("The passage {start}–{end} is not inside the text.", start=start, end=end)
    disputed = tale.labels.filter(motif=code, state=Label.State.DISPUTED).exists()
    if verdict == Verdict.ACCEPT and not index.has_motif(code) and not (settles and disputed):
        raise InputError("{code} is a chapter or a range. Choose one of the motifs under it.", code=code)
    settlements = tale.decisions.filter(motif=code, current=True, settles=True).order_by("decided", "pk")
    settlement = None if disputed else settlements.last()
    if settles:
        if settlement and settlement.verdict == verdict:
            return
        _check_settling(code, verdict, settlement, stale=if_disputed and not disputed)
        blinding.end(tale, reviewer)
    elif settlement and (settlement.reviewer, settlement.verdict) == (reviewer, verdict):
        settles = True  # It may replace the settlement, which must go on holding.
    decision = Decision(motif_id=code, verdict=verdict, origin=origin, settles=settles, comment=comment)
    decision.doubtful = doubtful and verdict == Verdict.ACCEPT
    if verdict == Verdict.ACCEPT and end:
        decision.start, decision.end, decision.in_translation = start, end, in_translation
        decision.quote = text[start:end]
    made = [decision]
    if instead_of and (swapped := index.find(instead_of)) != code:
        decision.origin = Decision.Origin.SWAP
        made.append(Decision(motif_id=swapped, verdict=Verdict.REJECT, origin=Decision.Origin.SWAP))
    _record(tale, reviewer, made)


def _check_settling(code: str, verdict: str, settlement: Decision | None, stale: bool) -> None:
    """Refuse a settlement that is no verdict, or that comes from a page which is out of date."""
    if verdict == Verdict.SKIP:
        raise InputError("To settle a disagreement, accept or reject.")
    if settlement and settlement.verdict == Verdict.ACCEPT:
        raise InputError(
            "{name} has already kept {code}, so nothing was changed.", name=settlement.reviewer, code=code
        )
    if settlement:
        raise InputError(
            "{name} has already dropped {code}, so nothing was changed.", name=settlement.reviewer, code=code
        )
    if stale:
        raise InputError("{code} is no longer disputed, so nothing was changed.", code=code)


@transaction.atomic
def reject_suggestions(tale_id: int, reviewer: str, motifs: Iterable[str]) -> None:
    """Reject several motifs as one step."""
    codes = dict.fromkeys(map(tree.current().find, motifs))
    made = [
        Decision(motif_id=code, verdict=Verdict.REJECT, origin=Decision.Origin.SUGGESTION) for code in codes
    ]
    _record(lock(tale_id), reviewer, made)


def _record(tale: Tale, reviewer: str, made: list[Decision]) -> None:
    step = Step.objects.create(tale=tale, reviewer=reviewer)
    own, plain = tale.decisions.filter(reviewer=reviewer, current=True), []
    for decision in made:
        decision.tale, decision.reviewer, decision.step, decision.blind = tale, reviewer, step, False
        if decision.verdict == Verdict.ACCEPT and (decision.end or decision.settles):
            same = Q(start=decision.start, end=decision.end, in_translation=decision.in_translation)
            replaced = own.filter(same | Q(end=0) | ~Q(verdict=Verdict.ACCEPT), motif=decision.motif_id)
            replaced.update(current=False, ended_by=step)
        else:
            plain.append(decision.motif_id)
    own.filter(motif__in=plain).update(current=False, ended_by=step)
    Decision.objects.bulk_create(made)
    _follow_up(step)


def _follow_up(step: Step) -> list[Decision]:
    """Update agreement and labels after a step or its undoing. Return the decisions that it touched."""
    touched = [*step.made.all(), *step.ended.all()]
    blinding.mark_opinions(step.tale, step.reviewer, {decision.motif_id for decision in touched})
    conclude([step.tale_id])
    return touched


@transaction.atomic
def withdraw(tale_id: int, reviewer: str, decision_id: int) -> None:
    """Take back one of one's own decisions, however long ago it was made."""
    tale = lock(tale_id)
    step = Step.objects.create(tale=tale, reviewer=reviewer)
    own = tale.decisions.filter(pk=decision_id, reviewer=reviewer, current=True)
    if not own.update(current=False, ended_by=step):
        raise InputError("You can withdraw only a current decision of your own.")
    _follow_up(step)


@transaction.atomic
def undo(tale_id: int, reviewer: str) -> str:
    """Take back the reviewer's latest step on the tale. Return the motif that it was about, if any."""
    tale = lock(tale_id)
    step = tale.steps.filter(reviewer=reviewer, undone=False).order_by("pk").last()
    if step is None:
        return ""
    step.undone = True
    step.save()
    if Review.objects.filter(step=step).delete()[0]:
        return ""
    step.made.update(current=False)
    taken = {key(decision) for decision in tale.decisions.filter(current=True)}
    restored = []
    for decision in step.ended.all():
        if key(decision) not in taken:  # A correction of the text can bring two passages together.
            taken.add(key(decision))
            restored.append(decision.pk)
    Decision.objects.filter(pk__in=restored).update(current=True)
    touched = _follow_up(step)
    Decision.objects.filter(pk__in=restored).update(ended_by=None)
    return next((one for one in touched if one.verdict == Verdict.REJECT), touched[0]).motif_id


@transaction.atomic
def finish(tale_id: int, reviewer: str, finished: bool = True) -> None:
    """Mark a tale as finished by the reviewer, or reopen it. Finishing is a step, so it can be undone."""
    tale = lock(tale_id)
    review = tale.reviews.filter(reviewer=reviewer).first()
    if finished and not review:
        tale.reviews.create(reviewer=reviewer, step=tale.steps.create(reviewer=reviewer))
    elif review and not finished:
        tale.steps.filter(pk=review.step_id or 0).update(undone=True)
        review.delete()


def states(votes: Iterable[tuple[Subject, str, bool]]) -> dict[Subject, Label.State]:
    """Return each subject's state. A vote is a subject, a verdict and whether it settles, oldest first."""
    verdicts: dict[Subject, set[str]] = defaultdict(set)
    for subject, verdict, settles in votes:
        if settles:
            verdicts[subject].clear()
        if verdict != Verdict.SKIP:
            verdicts[subject].add(verdict)
    return {
        subject: Label.State.DISPUTED if len(given) > 1 else _STATES[given.pop()]
        for subject, given in verdicts.items()
        if given
    }


def conclude(tales: Sequence[int]) -> None:
    """Bring these tales' labels in line with their decisions, and have the ranker learn from them soon."""
    counted = Decision.objects.filter(tale__in=tales, current=True).exclude(verdict=Verdict.SKIP)
    counted = counted.order_by("decided", "pk")  # An old decision from a file reopens no later settlement.
    rows = counted.values_list("tale", "motif", "verdict", "settles")
    found = states(((tale, motif), verdict, settles) for tale, motif, verdict, settles in rows)
    Label.objects.filter(tale__in=tales).delete()
    Label.objects.bulk_create(
        Label(tale_id=tale, motif_id=motif, state=state) for (tale, motif), state in found.items()
    )
    Workspace.objects.filter(refit_due=None).update(refit_due=timezone.now() + REFIT_AFTER)

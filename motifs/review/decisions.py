"""Recording what reviewers decide, taking it back, and concluding the labels that follow."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from kataribe.core.errors import InputError
from motifs.index import tree
from motifs.models import Decision, Label, Review, Step, Tale, Verdict, Workspace

REFIT_AFTER = timedelta(seconds=30)
_STATES = {"accept": Label.State.ACCEPTED, "reject": Label.State.REJECTED}


def lock(tale_id: int, revision: int | None = None) -> Tale:
    """Writes to one tale take turns. `revision` is that of the text which the writer saw."""
    tale = Tale.objects.select_for_update().filter(pk=tale_id).first()
    if tale is None:
        raise InputError("The tale has been deleted.")
    if revision not in (None, tale.revision):
        raise InputError("Someone has just corrected this tale's text. Reload the page.")
    return tale


def key(decision: Decision) -> tuple[object, ...]:
    """No two current decisions share it."""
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
    revision: int | None = None,
) -> None:
    """Accepting a motif for a further passage adds to the earlier ones; any other decision replaces them."""
    index = tree.current()
    code = index.find(motif)
    tale = lock(tale_id, revision if end else None)
    text = tale.translation if in_translation else tale.text
    if (start or end) and not 0 <= start < end <= len(text):
        raise InputError("The passage {start}–{end} is not inside the text.", start=start, end=end)
    if settles and verdict == Verdict.SKIP:
        raise InputError("To settle a disagreement, accept or reject.")
    made = [Decision(motif_id=code, verdict=verdict, origin=origin, settles=settles)]
    if verdict == Verdict.ACCEPT and end:
        made[0].start, made[0].end, made[0].in_translation = start, end, in_translation
        made[0].quote = text[start:end]
    if instead_of and (swapped := index.find(instead_of)) != code:
        made[0].origin = Decision.Origin.SWAP
        made.append(Decision(motif_id=swapped, verdict=Verdict.REJECT, origin=Decision.Origin.SWAP))
    _record(tale, reviewer, made)


@transaction.atomic
def reject_suggestions(tale_id: int, reviewer: str, motifs: Iterable[str]) -> None:
    """Several at once, as one step."""
    codes = dict.fromkeys(map(tree.current().find, motifs))
    made = [
        Decision(motif_id=code, verdict=Verdict.REJECT, origin=Decision.Origin.SUGGESTION) for code in codes
    ]
    _record(lock(tale_id), reviewer, made)


def _record(tale: Tale, reviewer: str, made: list[Decision]) -> None:
    step = Step.objects.create(tale=tale, reviewer=reviewer)
    own, plain = tale.decisions.filter(reviewer=reviewer, current=True), []
    for decision in made:
        decision.tale, decision.reviewer, decision.step = tale, reviewer, step
        if decision.verdict == Verdict.ACCEPT and (decision.end or decision.settles):
            same = Q(start=decision.start, end=decision.end, in_translation=decision.in_translation)
            replaced = own.filter(same | Q(end=0) | ~Q(verdict=Verdict.ACCEPT), motif=decision.motif_id)
            replaced.update(current=False, ended_by=step)
        else:
            plain.append(decision.motif_id)
    own.filter(motif__in=plain).update(current=False, ended_by=step)
    Decision.objects.bulk_create(made)
    conclude([tale.pk])


@transaction.atomic
def withdraw(tale_id: int, reviewer: str, decision_id: int) -> None:
    """Take back one of one's own decisions, however long ago it was made."""
    tale = lock(tale_id)
    step = Step.objects.create(tale=tale, reviewer=reviewer)
    own = tale.decisions.filter(pk=decision_id, reviewer=reviewer, current=True)
    if not own.update(current=False, ended_by=step):
        raise InputError("You can withdraw only a current decision of your own.")
    conclude([tale.pk])


@transaction.atomic
def undo(tale_id: int, reviewer: str) -> str:
    """Take back the reviewer's latest step on the tale. Returns the motif that it was about."""
    tale = lock(tale_id)
    step = tale.steps.filter(reviewer=reviewer, undone=False).order_by("pk").last()
    if step is None:
        return ""
    touched = [*step.made.all(), *step.ended.all()]
    step.made.update(current=False)
    taken = {key(decision) for decision in tale.decisions.filter(current=True)}
    restored = []
    for decision in step.ended.all():
        if key(decision) not in taken:  # A correction of the text can bring two passages together.
            taken.add(key(decision))
            restored.append(decision.pk)
    Decision.objects.filter(pk__in=restored).update(current=True, ended_by=None)
    step.undone = True
    step.save()
    conclude([tale.pk])
    return next((one for one in touched if one.verdict == Verdict.REJECT), touched[0]).motif_id


def finish(tale: Tale, reviewer: str, finished: bool = True) -> None:
    if finished:
        Review.objects.get_or_create(tale=tale, reviewer=reviewer)
    else:
        tale.reviews.filter(reviewer=reviewer).delete()


def conclude(tales: Sequence[int]) -> None:
    """Bring these tales' labels in line with their decisions, and have the ranker learn from them soon."""
    votes: dict[tuple[int, str], set[str]] = defaultdict(set)
    counted = Decision.objects.filter(tale__in=tales, current=True).exclude(verdict=Verdict.SKIP)
    counted = counted.order_by("decided", "pk")  # An old decision from a file reopens no later settlement.
    for tale, motif, verdict, settles in counted.values_list("tale", "motif", "verdict", "settles"):
        if settles:
            votes[tale, motif].clear()
        votes[tale, motif].add(verdict)
    Label.objects.filter(tale__in=tales).delete()
    Label.objects.bulk_create(
        Label(tale_id=tale, motif_id=motif, state=Label.State.DISPUTED if more else _STATES[verdict])
        for (tale, motif), (verdict, *more) in votes.items()
    )
    Workspace.objects.filter(refit_due=None).update(refit_due=timezone.now() + REFIT_AFTER)

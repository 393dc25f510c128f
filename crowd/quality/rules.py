"""The rules that flag or stop a worker. docs/quality.md states them for researchers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from django.utils import timezone

from crowd.leasing.check_queries import Asked, checks_asked
from crowd.models import Assignment, Campaign, Check, Enrollment, Reason, Terms, Visit
from crowd.quality import exclusion, screen_rules

# A guesser gets a quarter right and a careless but honest worker three quarters, so each wrong answer beyond
# the right ones triples the odds of guessing. At three they are 27 to 1.
GOLD_DEFICIT = 3
GOOD_GOLD_LEAD = 2
OVERALL_DEFICIT = 5  # Larger, since a majority can be wrong.
ONE_KEY_MISSES = 3
_ONE_KEY_TASKS = 20
_INSISTENT_SHARE = 0.9
_LEAST_CONTESTED = 6
_LEAST_FOR_SPEED = 20


@dataclass
class TrackRecord:
    """A worker's answers, where gold or a clear majority of others says what is right."""

    gold_lead: int = 0  # Right minus wrong.
    lead: int = 0  # The same, over gold and the majorities together.
    compared: int = 0
    agreed: int = 0
    contested: int = 0  # This worker's favourite answer was wrong.
    insisted: int = 0  # And they gave their favourite all the same.

    def faults(self) -> list[Reason]:
        found = [Reason.GOLD] if self.gold_lead <= -GOLD_DEFICIT else []
        if self.contested >= _LEAST_CONTESTED and self.insisted >= _INSISTENT_SHARE * self.contested:
            found.append(Reason.SAMENESS)
        if self.lead <= -OVERALL_DEFICIT:
            found.append(Reason.DISAGREEMENT)
        return found


def apply(
    campaign: Campaign, terms: Terms, enrollment: Enrollment, faults: Iterable[Reason], gold_lead: int = 0
) -> None:
    """Flag or stop a worker for these faults, as the terms say. The caller holds the campaign's lock."""
    for fault in faults:
        action = getattr(terms, f"on_{fault}")
        if action == Terms.Action.NOTHING:
            continue
        if fault not in enrollment.flags:
            enrollment.flags.append(str(fault))
            enrollment.save(update_fields=["flags"])
        # Someone who is good on gold and differs from the others may just read the question differently.
        excused = fault in (Reason.SAMENESS, Reason.DISAGREEMENT) and gold_lead >= GOOD_GOLD_LEAD
        if action == Terms.Action.STOP and not (enrollment.cleared or excused or enrollment.worker.user_id):
            exclusion.exclude(campaign, enrollment, fault)


def answered(checks: list[Asked], kind: Check.Kind) -> list[Asked]:
    """Return the answered checks of a kind. A retired check is held against nobody."""
    return [asked for asked in checks if asked.kind == kind and asked.active and asked.given is not None]


def misses_with_one_key(gold: list[Asked]) -> int:
    """Count the gold questions that the worker has missed since they last gave gold a different answer."""
    run = takewhile(lambda asked: asked.given == gold[-1].given, reversed(gold))
    return sum(asked.points < 0 for asked in run)


def _presses_one_key(enrollment: Enrollment, visit: Visit, gold: list[Asked]) -> bool:
    """Return whether a worker gives gold and tasks one answer. Gold alone can be missed alike by chance."""
    if misses_with_one_key(gold) < ONE_KEY_MISSES:
        return False
    answers = Assignment.objects.filter(enrollment=enrollment, visit=visit, known=None, label__isnull=False)
    latest = [label for _, label in sorted(answers.values_list("pk", "label"))[-_ONE_KEY_TASKS:]]
    return bool(latest) and latest.count(gold[-1].given) >= _INSISTENT_SHARE * len(latest)


def check_visit(campaign: Campaign, terms: Terms, enrollment: Enrollment, visit: Visit) -> None:
    """Apply the rules that need only the worker's own answers, so that they act before a code is given."""
    checks = checks_asked(enrollment)
    gold = answered(checks, Check.Kind.GOLD)
    attention = [asked for asked in answered(checks, Check.Kind.ATTENTION) if asked.visit == visit.pk]
    faults = [Reason.ATTENTION] if sum(asked.given != asked.right for asked in attention) >= 2 else []
    if campaign.lean:
        faults += screen_rules.record(checks, Check.Kind.GOLD).faults(visit)
        gold = [asked for asked in gold if not asked.usual]  # Such questions never share a screen.
    faults += TrackRecord(gold_lead=sum(asked.points for asked in gold)).faults()
    if _presses_one_key(enrollment, visit, gold):
        faults.append(Reason.SAMENESS)
    # By the server's clock and over the whole visit, since answers given offline arrive together.
    seconds = (timezone.now() - (visit.started or timezone.now())).total_seconds()
    if visit.questions_done >= _LEAST_FOR_SPEED and seconds < visit.questions_done * terms.least_seconds:
        faults.append(Reason.SPEED)
    apply(campaign, terms, enrollment, faults)

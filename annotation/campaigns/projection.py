"""What a running campaign will have cost once it is complete."""

from dataclasses import dataclass, replace
from decimal import Decimal

from django.db.models import Count, F, Q, Sum

from annotation import features
from annotation.campaigns import lean_work
from annotation.campaigns.options import Plan
from annotation.models import Argument, Member, Survey
from crowd.campaigns.tallies import Tally
from crowd.models import QUESTION_WORTH, Allocation, Task, Visit
from crowd.recruiting import pricing, visits
from crowd.recruiting.pricing import Pace, Price

_FEWEST = 30  # The verdicts, or finished tasks, from which a campaign's own rates are taken.


@dataclass(frozen=True)
class Projection:
    """The work that is left, and the final cost.

    `final` includes fees. `reach` is the per cent of it that the budget pays, if that is not all.
    """

    remaining: Price
    final: Decimal | None
    reach: int | None
    pace: Pace


def project(survey: Survey, tally: Tally, spending: visits.Spending | None = None) -> Projection:
    campaign, terms = survey.campaign, survey.campaign.terms
    answers, questions = (0.0, 0.0) if campaign.completed else _work_left(survey, tally)
    pace = pricing.pace(campaign.lean)
    if campaign.trusted:
        return Projection(pricing.price(None, answers, questions, 0, pace.seconds), None, None, pace)
    remaining = pricing.price(terms, answers, questions, tally.people_missing, pace.seconds)
    owed, held = spending or visits.spending(terms)
    if remaining.money is None:
        return Projection(remaining, owed + held or None, None, pace)
    # A visit under way is not owed yet, so the work that it has done is still to be paid.
    unpaid = campaign.visits.filter(~Visit.IN_FULL, state__in=Visit.UNDER_WAY, share=None)
    unpaid = unpaid.exclude(state=Visit.State.FINISHED)  # This leads the database to their index.
    done = unpaid.aggregate(worked=Sum("worked", default=0))["worked"] / QUESTION_WORTH
    questions += done * pricing.tasks_in_a_visit(terms) / terms.visit_length
    to_pay = pricing.price(terms, answers, questions, tally.people_missing, pace.seconds).money or Decimal(0)
    final = owed + max(held, to_pay)
    short = terms.budget is not None and answers and final > terms.budget
    return Projection(remaining, final, int(100 * (terms.budget or 0) / final) if short else None, pace)


def within_what_is_left(plan: Plan, survey: Survey, tally: Tally) -> Plan:
    """Give an addition the part of the budget that the campaign's present work will not use."""
    terms = survey.campaign.terms
    if terms.budget is None:
        return plan
    left = max(Decimal(0), terms.budget - (project(survey, tally).final or 0))
    return replace(plan, given_terms={**plan.given_terms, "budget": left})


def _audit_left(survey: Survey, entries: float) -> float:
    """Return the audit's answers that are still to come, whether or not it has begun."""
    campaign = survey.campaign
    if not survey.audit:
        return min(survey.audit_size, entries) * campaign.quota
    sampled = Task.objects.filter(pk__in=list(survey.audit["sample"])).values("item")
    unfinished = campaign.tasks.filter(item__in=sampled, audit=True, quota__gt=F("answered"))
    return float(unfinished.aggregate(left=Sum(F("quota") - F("answered"), default=0))["left"])


def _work_left(survey: Survey, tally: Tally) -> tuple[float, float]:
    """Return the answers still to come, and their time in single questions."""
    campaign, asked = survey.campaign, list(survey.features.all())
    members = survey.members_in_use()
    verdicts = dict(members.filter(judge=Member.Judge.CROWD).values_list("verdict").annotate(Count("pk")))
    passed, failed, pending = (verdicts.get(verdict, 0) for verdict in ("passed", "failed", "pending"))
    passing = passed / (passed + failed) if passed + failed >= _FEWEST else 1
    participants = Argument.objects.filter(case__in=survey.cases, sentence__members__in=members).aggregate(
        passed=Count("pk", filter=Q(sentence__members__verdict=Member.Verdict.PASSED)),
        pending=Count("pk", filter=Q(sentence__members__verdict=Member.Verdict.PENDING)),
    )
    entries = (participants["passed"] + passing * participants["pending"]) * len(asked)
    screened = campaign.tasks.filter(question=features.screening_question())
    sums = screened.aggregate(tasks=Count("pk"), answers=Sum("answered", default=0))
    waiting = screened.filter(item__sentence__members__in=members.filter(verdict=Member.Verdict.PENDING))
    screening = max(0, pending * campaign.quota - waiting.aggregate(n=Sum("answered", default=0))["n"])
    if campaign.lean:
        in_use = members.exclude(verdict=Member.Verdict.FAILED).values("sentence")
        arguments = Argument.objects.filter(case__in=survey.cases, sentence__in=in_use)
        answers, questions = lean_work.an_entry(arguments, asked)
        sure = Allocation.objects.filter(campaign=campaign).values_list("sure", flat=True).first() or 0
        doubted, alone = max(0, entries - sure), screening + _audit_left(survey, entries)
        return alone + doubted * answers, alone + doubted * questions
    open_now = max(0, tally.outstanding - screening)
    given = tally.answers - sums["answers"]
    unpublished = max(0, entries - (tally.tasks - sums["tasks"]))
    answers = open_now + unpublished * campaign.quota
    if campaign.minimum:
        finished = tally.finished - (sums["tasks"] - pending)
        each = campaign.quota - (tally.saved / finished if finished >= _FEWEST else 0)
        answers = max(
            open_now + unpublished * each, entries * each - given - (finished < _FEWEST) * tally.saved
        )
    return screening + answers, screening + answers

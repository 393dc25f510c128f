"""What a plan will cost, and how much of it a budget pays for."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotation import features
from annotation.campaigns import lean_work, membership
from annotation.campaigns.options import Plan
from annotation.models import Argument, Member, Sentence
from crowd.campaigns import reuse
from crowd.inference import StoppingRule
from crowd.models import Task
from crowd.recruiting import pricing
from crowd.recruiting.pricing import Pace, Price
from kataribe.core.errors import InputError

# What one sentence needs. Each pair has the least and the most answers, after those that are held.
_NEEDS = np.dtype(
    [(name, np.int64) for name in ("sentence", "screened", "screening", "entries", "reused")]
    + [("answers", np.int64, 2), ("unasked", np.int64), ("people", np.int64)]
)


@dataclass(frozen=True)
class Estimate:
    """`least` and `most` differ where the answers decide how many more are asked."""

    sentences: int
    screening_tasks: int
    feature_tasks: int
    reused_answers: int
    least: Price
    most: Price
    pace: Pace
    currency: str
    budget: Decimal | None  # What is left of it.
    adaptive: bool
    lean: bool

    @property
    def tasks(self) -> int:
        return self.screening_tasks + self.feature_tasks

    @property
    def least_answers(self) -> int:
        return self.least.answers

    @property
    def most_answers(self) -> int:
        return self.most.answers

    @property
    def over_budget(self) -> bool:
        return self.budget is not None and (self.most.money or 0) > self.budget


def estimate(plan: Plan) -> Estimate:
    """Price the plan as if every sentence passes the screening."""
    plan = fitted(plan)
    return _price(plan, _needs(plan), pricing.pace(plan.lean))


def both_ways(plan: Plan) -> tuple[Estimate, Estimate]:
    """Price the same sentences the paper's way and the lean way."""
    plan = fitted(plan)
    needs = _needs(plan)
    paper, lean = (_price(replace(plan, lean=way), needs, pricing.pace(way)) for way in (False, True))
    return paper, lean


def cheaper(paper: Estimate, lean: Estimate) -> str:
    """Name the way that takes less work at the middle of its range, or neither."""
    first, second = (
        (
            (way.least.visits or 0) + (way.most.visits or 0),
            (way.least.hours + way.most.hours) / way.pace.seconds,
        )
        for way in (paper, lean)
    )
    return "" if first == second else "paper" if first < second else "lean"


def fitted(plan: Plan) -> Plan:
    """If the plan is to fit its budget, limit it to the sentences whose highest price the budget pays."""
    if not plan.fit:
        return plan
    if plan.trusted or not plan.terms.pay or plan.terms.budget is None:
        raise InputError("To fit a campaign to its budget, give the pay per visit and the budget.")
    plan, needs, pace = replace(plan, fit=False), _needs(plan), pricing.pace(plan.lean)

    def too_dear(count: int) -> bool:
        sample = membership.askable(plan.sentences, plan.cases, count).values_list("pk", flat=True)
        fewer = needs[np.isin(needs["sentence"], list(sample))]
        return _price(replace(plan, limit=count), fewer, pace).over_budget

    count = bisect_right(range(1, len(needs) + 1), False, key=too_dear)
    if len(needs) and not count:
        raise InputError("The budget does not pay for one sentence. Raise it, or ask about fewer features.")
    return replace(plan, limit=count) if count < len(needs) else plan


def _price(plan: Plan, needs: NDArray[np.void], pace: Pace) -> Estimate:
    screening, entries, unasked = (int(needs[name].sum()) for name in ("screening", "entries", "unasked"))
    people = int(needs["people"].max(initial=0))
    if plan.lean:
        sentences = membership.askable(plan.sentences, plan.cases, plan.limit)
        alone = screening + min(plan.audit, unasked) * plan.quota
        participants = Argument.objects.filter(sentence__in=sentences, case__in=plan.cases)
        answers, questions = lean_work.an_entry(participants, list(plan.features))
        work = [
            (alone + unasked * answers * scale, alone + unasked * questions * scale)
            for scale in lean_work.RANGE
        ]
        people = people if alone else min(people, lean_work.PEOPLE)
    else:
        work = [(screening + answers,) * 2 for answers in needs["answers"].sum(axis=0).tolist()]
    terms = None if plan.trusted else plan.terms
    fewest = min(people, plan.minimum or people) if not screening else people
    return Estimate(
        sentences=len(needs),
        screening_tasks=int(needs["screened"].sum()),
        feature_tasks=entries,
        reused_answers=int(needs["reused"].sum()),
        least=pricing.price(terms, work[0][0], work[0][1], fewest, pace.seconds),
        most=pricing.price(terms, work[1][0], work[1][1], people, pace.seconds),
        pace=pace,
        currency=plan.terms.currency,
        budget=terms.budget if terms else None,
        adaptive=plan.minimum is not None and not plan.lean,
        lean=plan.lean,
    )


def _needs(plan: Plan) -> NDArray[np.void]:
    sentences = membership.askable(plan.sentences, plan.cases, plan.limit)
    arguments = Argument.objects.filter(sentence__in=sentences, case__in=plan.cases)
    participants = Counter(arguments.values_list("sentence", flat=True))
    verdicts = membership.earlier_verdicts(sentences) if plan.screening else {}
    failed = {pk for pk, verdict in verdicts.items() if verdict == Member.Verdict.FAILED}
    needs = np.zeros(len(participants), _NEEDS)
    needs["sentence"] = ids = sorted(participants)
    needs["screened"] = [plan.screening and pk not in verdicts for pk in ids]
    needs["entries"] = [0 if pk in failed else participants[pk] * len(plan.features) for pk in ids]
    rule = StoppingRule(min_answers=plan.minimum or plan.quota, max_answers=plan.quota)
    quotas = np.array([rule.fewest(int(needs["entries"].sum()) + plan.earlier_tasks), plan.quota])
    needs["screening"] = needs["screened"] * plan.quota
    needs["answers"] = needs["entries"][:, None] * quotas
    needs["unasked"] = needs["entries"]
    needs["people"] = plan.quota
    if not plan.independent:
        _deduct_held(plan, needs, sentences, arguments, quotas)
    return needs


def _deduct_held(
    plan: Plan,
    needs: NDArray[np.void],
    sentences: QuerySet[Sentence],
    arguments: QuerySet[Argument],
    quotas: NDArray[np.int64],
) -> None:
    """Take off the answers that other campaigns hold, counting each person once for a task."""

    def held(tasks: QuerySet[Task], sentence: str, due: str) -> tuple[NDArray[np.int64], ...]:
        """Return places in `needs`, each with a number of people and how many tasks have so many."""
        ids, people, times = np.array(reuse.people_by(tasks, sentence), np.int64).reshape(-1, 3).T
        places = np.searchsorted(needs["sentence"], ids)
        kept = needs[due][places] > 0
        return places[kept], people[kept], times[kept]

    tasks = Task.objects.filter(item__in=arguments.values("pk"), question__in=[f.pk for f in plan.features])
    places, people, times = held(tasks, "item__argument__sentence", "entries")
    np.subtract.at(needs["answers"], places, np.minimum(people[:, None], quotas) * times[:, None])
    np.subtract.at(needs["unasked"], places, times)
    np.add.at(needs["reused"], places, np.minimum(people, plan.quota) * times)
    fewest = np.full(len(needs), plan.quota)
    np.minimum.at(fewest, places, people)
    needs["people"] = plan.quota - np.where(needs["unasked"], 0, fewest)

    tasks = Task.objects.filter(item__in=sentences.values("item"), question=features.screening_question())
    places, people, _ = held(tasks, "item__sentence", "screened")
    needs["screening"][places] -= np.minimum(people, plan.quota)
    needs["reused"][places] += np.minimum(people, plan.quota)
    needs["people"] = np.maximum(needs["people"], needs["screening"])


def in_words(found: Estimate) -> str:
    """Return the price as a command prints it."""

    def span(name: str, style: str = ",") -> str:
        return " to ".join(dict.fromkeys(format(getattr(p, name), style) for p in (found.least, found.most)))

    lines = [f"Sentences: {found.sentences:,}", f"Tasks: {found.tasks:,}", f"Answers: {span('answers')}"]
    if found.reused_answers:
        lines.append(f"Answers from other campaigns: {found.reused_answers:,}")
    if found.most.visits is not None:
        lines.append(f"Visits: {span('visits')}")
    basis = "measured" if found.pace.measured_on else "assumed"
    lines.append(f"Hours: {span('hours', ',.1f')} ({found.pace.seconds:.1f} seconds a question, {basis})")
    if found.most.money is not None:
        lines.append(f"Cost, with fees: {span('money', ',.2f')} {found.currency}".strip())
    if found.lean:
        lines.append("The lean price rests on a simulation.")
    if found.over_budget:
        lines.append(f"The budget has {found.budget:,.2f} for this, which may not be enough.")
    return "\n".join(lines)

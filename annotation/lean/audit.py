"""Checking the saving: a sample of entries is also asked the paper's way, unseen by the lean model."""

from dataclasses import asdict, dataclass

import numpy as np

from annotation.changes import CHANGES
from annotation.lean.inference.grid import CHANGE, NO_CHANGE, Array
from annotation.models import Survey
from crowd.answers import answer_arrays
from crowd.campaigns import lifecycle
from crowd.inference import GLAD
from crowd.leasing import slots
from crowd.models import Task

# Changes are rare, so the sample is drawn from three strata: the changes that the lean way found, the tenth
# of the rest that it doubts most, and the others. These are their shares of the sample.
_SHARES = (0.25, 0.35, 0.4)
_DOUBTED_SHARE = 0.1
_TOO_MANY_MISSED = 0.05  # The campaign asks more if even the interval's low end is above this.
_MOST_EFFORT = 3
_DRAWS = 4000


@dataclass(frozen=True)
class Finding:
    """The share of all changes that the lean way missed, with its 95% interval."""

    missed: float
    low: float
    high: float
    entries: int

    def __str__(self) -> str:
        return f"{self.missed:.0%} (95% interval {self.low:.0%} to {self.high:.0%}; {self.entries} entries)"


def finding(survey: Survey) -> Finding | None:
    return Finding(**found) if (found := survey.audit.get("finding")) else None


def effort(survey: Survey) -> int:
    """Return how many times the audit has had the campaign ask more."""
    return int(survey.audit.get("effort", 0))


def begin(survey: Survey, task_ids: Array, probabilities: Array) -> None:
    """Draw the sample from these tasks, given the lean probabilities of each, and ask it."""
    found = probabilities.argmax(axis=1) < NO_CHANGE
    doubt = np.where(found, -1, probabilities[:, CHANGE].sum(axis=1))
    strata = np.where(found, 0, 2)
    strata[np.argsort(-doubt, kind="stable")[: round(_DOUBTED_SHARE * np.count_nonzero(~found))]] = 1
    sizes = np.bincount(strata, minlength=len(_SHARES))
    # Each stratum's entries get evenly spaced turns, so one that runs out leaves its places to the others.
    order, turns = np.random.default_rng(survey.pk).permutation(len(strata)), np.zeros(len(strata))
    for stratum, share in enumerate(_SHARES):
        turns[order[strata[order] == stratum]] = np.arange(sizes[stratum]) / share
    chosen = np.argsort(turns, kind="stable")[: survey.audit_size]
    sample = dict(zip(map(str, task_ids[chosen].tolist()), strata[chosen].tolist(), strict=True))
    with slots.locked(survey.pk) as campaign:
        if not Survey.objects.get(pk=survey.pk).audit:
            asked = Task.objects.filter(pk__in=list(sample)).order_by("question", "pk")
            rows = asked.values_list("question", "item", "language")
            lifecycle.add_tasks(campaign, rows, adaptive=False, audit=True)
            _store(survey, sample=sample, sizes=sizes.tolist())


def judge(survey: Survey, task_ids: Array, labels: Array) -> bool:
    """Compare the lean labels of these tasks with the audit's. Return whether the campaign must ask more."""
    tasks = survey.campaign.tasks.exclude(status=Task.Status.VOID)
    audits = tasks.filter(audit=True).values_list("question", "item", "pk")
    twin_of = {(question, item): pk for question, item, pk in audits}
    answers = answer_arrays.read_answers(np.array(sorted(twin_of.values()), np.int64))
    if not len(answers):
        return False
    model = GLAD(classes=range(len(CHANGES))).fit(answers.tasks, answers.workers, answers.labels)
    audited = dict(zip(model.tasks_, model.labels_, strict=True))
    # For each stratum: the changes that were missed, those that were found, and the entries with none.
    counts = np.zeros((len(_SHARES), 3))
    sampled = tasks.filter(pk__in=list(survey.audit["sample"])).values_list("pk", "question", "item")
    for pk, question, item in sampled:
        if (label := audited.get(twin_of.get((question, item), 0))) is not None:
            outcome = 2 if label >= NO_CHANGE else int(label == labels[np.searchsorted(task_ids, pk)])
            counts[survey.audit["sample"][str(pk)], outcome] += 1
    found = estimate(counts, np.array(survey.audit["sizes"]))
    asks_more = found.low > _TOO_MANY_MISSED and effort(survey) < _MOST_EFFORT
    _store(survey, finding=asdict(found), effort=effort(survey) + asks_more)
    return asks_more


def estimate(counts: Array, sizes: Array) -> Finding:
    """Scale each stratum's missed and found changes up to its size. The interval uses Jeffreys's prior."""
    chance, sampled = np.random.default_rng(0), counts.sum(axis=1)
    missed, found, _ = (counts * (sizes / np.maximum(sampled, 1))[:, None]).sum(axis=0)
    draws = np.zeros((_DRAWS, 3))
    for stratum, (seen, size) in enumerate(zip(counts, sizes, strict=True)):
        # Outside the first stratum the lean way found no change, so the unseen entries hold none that it did.
        prior = np.array([0.5, 0.5 if stratum == 0 else 1e-3, 0.5])
        draws += seen + chance.dirichlet(seen + prior, _DRAWS) * (size - seen.sum())
    share = missed / max(missed + found, 1e-9)
    low, high = np.quantile(draws[:, 0] / np.maximum(draws[:, :2].sum(axis=1), 1e-9), [0.025, 0.975])
    return Finding(float(share), float(min(low, share)), float(max(high, share)), int(sampled.sum()))


def _store(survey: Survey, **parts: object) -> None:
    survey.audit = {**survey.audit, **parts}
    Survey.objects.filter(pk=survey.pk).update(audit=survey.audit)

"""Starting a campaign, what it will cost, and deleting one that was not used."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotation.campaigns import membership
from annotation.models import Argument, Case, Feature, Member, Method, Sentence, Survey
from crowd.campaigns import deletion, lifecycle
from crowd.inference import StoppingRule
from crowd.leasing import slots
from kataribe.core.errors import InputError, translatable

_NO_SENTENCE = translatable("No sentence fits this choice. Generate sentences first, or choose more widely.")


@dataclass(frozen=True)
class Plan:
    sentences: QuerySet[Sentence]
    features: Sequence[Feature]
    cases: Sequence[str]
    quota: int
    screening: bool
    minimum: int | None = None
    limit: int | None = None
    earlier_tasks: int = 0


@dataclass(frozen=True)
class Estimate:
    sentences: int
    screening_tasks: int
    feature_tasks: int
    least_answers: int
    most_answers: int
    adaptive: bool = False

    @property
    def tasks(self) -> int:
        return self.screening_tasks + self.feature_tasks


def plan_to_add(survey: Survey, sentences: QuerySet[Sentence], limit: int | None) -> Plan:
    campaign, new = survey.campaign, sentences.exclude(members__survey=survey)
    return Plan(
        new,
        list(survey.features.all()),
        survey.cases,
        campaign.quota,
        survey.screening,
        campaign.minimum,
        limit,
        campaign.tasks.filter(adaptive=True)[: StoppingRule.warm_up].count(),
    )


def estimate(plan: Plan) -> Estimate:
    """If every sentence passes the screening."""
    lifecycle.check_quota(plan.quota, plan.minimum)
    sentences = membership.askable(plan.sentences, plan.cases, plan.limit)
    arguments = Argument.objects.filter(sentence__in=sentences, case__in=plan.cases)
    sentence_ids = list(arguments.values_list("sentence", flat=True))
    verdicts = membership.earlier_verdicts(sentences) if plan.screening else {}
    screened = len(set(sentence_ids) - set(verdicts)) if plan.screening else 0
    asked = sum(verdicts.get(pk) != Member.Verdict.FAILED for pk in sentence_ids) * len(plan.features)
    rule = StoppingRule(min_answers=plan.minimum or plan.quota, max_answers=plan.quota)
    least = screened * plan.quota + asked * rule.fewest(asked + plan.earlier_tasks)
    most = (screened + asked) * plan.quota
    return Estimate(len(set(sentence_ids)), screened, asked, least, most, plan.minimum is not None)


def preview(name: str, plan: Plan) -> Estimate:
    """Return the estimate, or refuse the plan as `publish` would."""
    lifecycle.check_name(name)
    found = estimate(plan)
    if not found.sentences:
        raise InputError(_NO_SENTENCE)
    return found


@transaction.atomic
def publish(name: str, plan: Plan, method: str = "", trusted: bool = False) -> Survey:
    """Record the campaign. Its tasks are made by the update that follows."""
    if not plan.features or not plan.cases:
        raise InputError("Choose at least one feature and one case.")
    survey = Survey.objects.create(
        campaign=lifecycle.create(name, plan.quota, plan.minimum, trusted),
        cases=[case for case in Case.values if case in plan.cases],
        screening=plan.screening,
        # The stopping rule buys the answers that the calibrated model needs; GLAD does worse on them.
        method=method or (Method.CALIBRATED if plan.minimum else Method.GLAD),
    )
    survey.features.set(plan.features)
    if not membership.add(survey, plan.sentences, plan.limit):
        raise InputError(_NO_SENTENCE)
    survey.campaign.refresh_from_db()
    return survey


def delete(survey: Survey) -> None:
    """Delete a campaign without answers. If this is interrupted, a paused rest remains to delete again."""
    with slots.locked(survey.pk) as campaign:
        deletion.close(campaign)
        survey.members.all().delete()  # Now a running pass makes no more tasks.
    deletion.delete_tasks(campaign)
    with slots.locked(survey.pk) as campaign:
        survey.members.all().delete()
        survey.delete()
        deletion.finish(campaign)

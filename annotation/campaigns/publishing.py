"""Starting a campaign, what it will cost, and deleting one that was not used."""

from dataclasses import dataclass

from django.db import transaction

from annotation.campaigns import membership
from annotation.campaigns.options import Plan
from annotation.models import Argument, Case, Member, Method, Survey
from crowd.campaigns import deletion, lifecycle
from crowd.inference import StoppingRule
from crowd.leasing import slots
from kataribe.core.errors import InputError, translatable

_NO_SENTENCE = translatable("No sentence fits this choice. Generate sentences first, or choose more widely.")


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


def estimate(plan: Plan) -> Estimate:
    """Count the tasks and answers that the plan needs if every sentence passes the screening."""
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


def preview(plan: Plan) -> Estimate:
    """Return the estimate, or refuse the plan as `publish` would."""
    lifecycle.check_name(plan.name)
    found = estimate(plan)
    if not found.sentences:
        raise InputError(_NO_SENTENCE)
    return found


@transaction.atomic
def publish(plan: Plan) -> Survey:
    """Record the campaign. Its tasks are made by the update that follows."""
    survey = Survey.objects.create(
        campaign=lifecycle.create(plan.name, plan.quota, plan.minimum, plan.trusted),
        cases=[case for case in Case.values if case in plan.cases],
        screening=plan.screening,
        # The stopping rule buys the answers that the calibrated model needs; GLAD does worse on them.
        method=plan.method or (Method.CALIBRATED if plan.minimum else Method.GLAD),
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
        survey.members.all().delete()  # Now a running update makes no more tasks.
    deletion.delete_tasks(campaign)
    with slots.locked(survey.pk) as campaign:
        survey.members.all().delete()
        survey.delete()
        deletion.finish(campaign)

"""Starting a campaign, and deleting one that was not used."""

from django.db import transaction

from annotation.campaigns import membership, pricing
from annotation.campaigns.options import Plan
from annotation.models import Case, Method, Survey
from crowd.campaigns import deletion, lifecycle
from crowd.leasing import slots
from crowd.models import Campaign, Terms
from kataribe.core.errors import InputError, translatable

_NO_SENTENCE = translatable("No sentence fits this choice. Generate sentences first, or choose more widely.")


def preview(plan: Plan) -> pricing.Estimate:
    """Return the estimate, or refuse the plan as `publish` would."""
    lifecycle.check_name(plan.name)
    found = pricing.estimate(plan)
    if not found.sentences:
        raise InputError(_NO_SENTENCE)
    return found


@transaction.atomic
def publish(plan: Plan) -> Survey:
    """Record the campaign. Its tasks are made by the update that follows."""
    plan = pricing.fitted(plan)
    survey = Survey.objects.create(
        campaign=lifecycle.create(plan.name, plan.quota, plan.minimum, plan.trusted),
        cases=[case for case in Case.values if case in plan.cases],
        screening=plan.screening,
        # A stopping rule buys the answers that its own model needs; GLAD does worse on them.
        method=plan.method
        or (Method.LEAN if plan.lean else Method.CALIBRATED if plan.minimum else Method.GLAD),
        audit_size=plan.audit if plan.lean else 0,
    )
    Campaign.objects.filter(pk=survey.pk).update(lean=plan.lean, reuses=not plan.independent)
    Terms.objects.filter(campaign=survey.pk).update(**plan.given_terms)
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

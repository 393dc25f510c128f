"""Adding sentences or features to a campaign that is running or complete."""

from django.utils.translation import gettext_noop

from annotation.campaigns import membership, pricing, projection
from annotation.campaigns.options import AdditionForm, FeatureAdditionForm, Plan
from annotation.models import Member, Survey
from crowd.campaigns import lifecycle, tallies
from crowd.leasing import slots
from kataribe.core import audit


def plan_of(form: AdditionForm | FeatureAdditionForm) -> Plan:
    """Return what a valid form adds, with the budget that is left for it."""
    tally = tallies.tally(form.survey.campaign)
    return pricing.fitted(projection.within_what_is_left(form.plan(), form.survey, tally))


def add_sentences(survey: Survey, plan: Plan) -> int:
    return membership.add(survey, plan.sentences, plan.limit)


def add_features(survey: Survey, plan: Plan) -> int:
    """Ask these features of every sentence too, and return how many were new. The update makes the tasks."""
    with slots.locked(survey.pk) as campaign:
        if new := set(plan.features) - set(survey.features.all()):
            survey.features.add(*new)
            survey.members.filter(verdict=Member.Verdict.PASSED).update(synced=False)
            lifecycle.replan(campaign)
            audit.record(gettext_noop("Added features to a campaign"), campaign.name)
    return len(new)

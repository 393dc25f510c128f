from typing import Any

from django.core.management.base import CommandParser

from annotation.campaigns import additions, pricing, updates
from annotation.campaigns.options import FeatureAdditionForm
from annotation.models import Survey
from crowd.campaigns import lifecycle
from kataribe.core import options
from kataribe.core.commands import KataribeCommand


class Command(KataribeCommand):
    help = "Ask more features of a campaign's sentences. A complete campaign opens again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        options.add_arguments(parser, FeatureAdditionForm, {})
        parser.add_argument("--price", action="store_true", help="Print the price, and add nothing.")

    def handle(self, **parsed: Any) -> None:
        survey = Survey.objects.get(campaign=lifecycle.named(parsed["name"]))
        plan = additions.plan_of(options.from_arguments(FeatureAdditionForm, parsed, {}, survey=survey))
        self.stdout.write(pricing.in_words(pricing.estimate(plan)))
        if not parsed["price"]:
            additions.add_features(survey, plan)
            self.report(updates.catch_up, campaign_id=survey.pk)

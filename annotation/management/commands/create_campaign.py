from typing import Any

from django.core.management.base import CommandParser

from annotation import features, language, sentences
from annotation.models import Case, Method
from annotation.surveys import publishing, review
from crowd import campaigns
from kataribe.core.commands import KataribeCommand, comma_list
from kataribe.core.errors import InputError


class Command(KataribeCommand):
    help = "Publish the sentences in use. The last line printed is the workers' link."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("name")
        add("--features", type=comma_list, required=True, help="keys or groups with commas, or all")
        add("--cases", type=comma_list, default=Case.values, help="of ga,wo,ni (all)")
        add("--language", choices=language.LANGUAGES, default="", help="only sentences in this language")
        add("--answers", type=int, default=10, help="answers a task (10); with --adaptive, the most")
        add("--adaptive", action="store_true", help="stop asking a task once its answer is clear")
        add("--min-answers", type=int, help="the least answers a task; implies --adaptive")
        add(
            "--method",
            choices=Method.values,
            default="",
            help="for its release (glad; calibrated if adaptive)",
        )
        add("--skip-screening", action="store_true")
        add("--trusted", action="store_true", help="for a lab's own people and load tests")

    def handle(self, *, name: str, answers: int, min_answers: int | None, **options: Any) -> None:
        cases = [language.parse_case(word) or "" for word in options["cases"]]
        if "" in cases:
            raise InputError("The cases are ga, wo and ni.")
        if options["adaptive"] and min_answers is None:
            min_answers = campaigns.default_minimum(answers)
        plan = publishing.Plan(
            sentences=sentences.select(language=options["language"]),
            features=features.named(options["features"]),
            cases=cases,
            quota=answers,
            screening=not options["skip_screening"],
            minimum=min_answers,
        )
        survey = publishing.publish(name, plan, options["method"], options["trusted"])
        self.report(review.review, campaign_id=survey.pk)
        self.stdout.write(survey.campaign.link)

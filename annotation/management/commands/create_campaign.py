from typing import Any

from django.core.management.base import CommandParser
from django.utils.translation import gettext

from annotation import features, language
from annotation.campaigns import publishing, updates
from annotation.frames import sentences
from annotation.models import Case, Corpus, Method
from crowd.campaigns import lifecycle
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
        add("--without-starter", action="store_true", help="leave out the model-written starter sentences")
        add("--limit", type=int, metavar="N", help="only a spread sample of N sentences")
        add("--answers", type=int, default=10, help="answers per task (10); with --adaptive, the most")
        add("--adaptive", action="store_true", help="stop asking a task once its answer is clear")
        add("--min-answers", type=int, help="the fewest answers per task; implies --adaptive")
        add(
            "--method",
            choices=Method.values,
            default="",
            help="for its release (glad; calibrated if adaptive)",
        )
        add("--skip-screening", action="store_true", help="do not first ask whether each makes sense")
        add("--trusted", action="store_true", help="for a lab's own people and load tests")

    def handle(self, *, name: str, answers: int, min_answers: int | None, **options: Any) -> None:
        cases = [language.parse_case(word) or "" for word in options["cases"]]
        if "" in cases:
            raise InputError("The cases are ga, wo and ni.")
        if options["adaptive"] and min_answers is None:
            min_answers = lifecycle.default_minimum(answers)
        if options["limit"] is not None and not 0 < options["limit"] <= 10**9:
            raise InputError("The number of sentences must be at least 1.")
        corpus = sentences.OWN if options["without_starter"] else None
        plan = publishing.Plan(
            sentences=sentences.select(language=options["language"], corpus=corpus),
            features=features.named(options["features"]),
            cases=cases,
            quota=answers,
            screening=not options["skip_screening"],
            minimum=min_answers,
            limit=options["limit"],
        )
        survey = publishing.publish(name, plan, options["method"], options["trusted"])
        starter = survey.members.filter(sentence__corpus__name=Corpus.STARTER)
        if starter.exists() and sentences.are_mixed():
            self.stderr.write(
                gettext("It also asks the starter sentences. --without-starter leaves them out.")
            )
        self.report(updates.update_campaign, campaign_id=survey.pk)
        self.stdout.write(survey.campaign.link)

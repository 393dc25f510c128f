from typing import Any

from django.core.management.base import CommandParser

from annotation.campaigns import pricing, publishing, updates
from annotation.campaigns.options import FLAGS, CampaignForm
from annotation.frames import generation, sentences, verbs
from kataribe.core import options
from kataribe.core.commands import KataribeCommand
from kataribe.core.sources import NamedPath


class Command(KataribeCommand):
    help = "Publish the sentences in use. The last line printed is the workers' link."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        options.add_arguments(parser, CampaignForm, FLAGS | {"verbs": ""})
        parser.add_argument(
            "--verbs",
            type=NamedPath.typed,
            metavar="FILE",
            help="Ask only these verbs, one on each line. Those with no sentence get theirs first.",
        )
        parser.add_argument("--price", action="store_true", help="Print the price, and publish nothing.")
        for flag, corpus, about in (
            ("--with-starter", "", "Ask the model-written starter sentences beside your own."),
            ("--without-starter", sentences.OWN, "Leave them out, as is the default once you have others."),
        ):
            parser.add_argument(flag, dest="corpus", action="store_const", const=corpus, help=about)

    def handle(self, **parsed: Any) -> None:
        parsed["verbs"] = parsed["verbs"] and verbs.read([parsed["verbs"]])
        form = options.from_arguments(CampaignForm, parsed, FLAGS)
        if parsed["verbs"]:
            self.report(generation.fill_in, verbs=parsed["verbs"])
        plan = pricing.fitted(form.plan())
        self.stdout.write(pricing.in_words(publishing.preview(plan)))
        if parsed["price"]:
            return
        survey = publishing.publish(plan)
        self.report(updates.catch_up, campaign_id=survey.pk)
        self.stdout.write(survey.campaign.link)

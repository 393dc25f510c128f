from typing import Any

from django.core.management.base import CommandParser

from annotation.campaigns import publishing, updates
from annotation.campaigns.options import FLAGS, CampaignForm
from annotation.frames import sentences
from kataribe.core import options
from kataribe.core.commands import KataribeCommand


class Command(KataribeCommand):
    help = "Publish the sentences in use. The last line printed is the workers' link."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        options.add_arguments(parser, CampaignForm, FLAGS)
        for flag, corpus, about in (
            ("--with-starter", "", "Ask the model-written starter sentences beside your own."),
            ("--without-starter", sentences.OWN, "Leave them out, as is the default once you have others."),
        ):
            parser.add_argument(flag, dest="corpus", action="store_const", const=corpus, help=about)

    def handle(self, **parsed: Any) -> None:
        survey = publishing.publish(options.from_arguments(CampaignForm, parsed, FLAGS).plan())
        self.report(updates.update_campaign, campaign_id=survey.pk)
        self.stdout.write(survey.campaign.link)

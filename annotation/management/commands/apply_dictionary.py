from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils.translation import gettext

from annotation.apply import exports, gaps, results
from annotation.campaigns import updates
from annotation.campaigns.options import FLAGS, OptionsForm
from annotation.management.apply_command import DictionaryCommand
from kataribe.core.commands import add_output
from kataribe.core.options import add_arguments, from_arguments
from kataribe.core.sources import NamedPath


class Command(DictionaryCommand):
    help = "Write the changes that each event of a Japanese or English text brings to its participants."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=NamedPath.typed, help="a text file")
        add("--problems", action="store_true", help="the file is a set of Winograd problems")
        add("--estimate", action="store_true", help="estimate missing entries from similar predicates")
        add("--missing", type=Path, metavar="FILE", help="write the predicates that the dictionary lacks")
        add("--campaign", metavar="NAME", help=f"start one for the {gaps.MAX_PREDICATES} commonest of them")
        add_arguments(parser, OptionsForm, FLAGS)
        super().add_arguments(parser)
        add_output(parser)

    def handle(self, *, file: NamedPath, output: Path, missing: Path | None, **options: Any) -> None:
        found: dict[str, Any] = {}

        def save(result: dict[str, Any]) -> None:
            found.update(result)
            exports.rows(result).save(output)
            if missing:
                exports.missing(result).save(missing)

        self.perform(
            results.apply, save, files=[file], problems=options["problems"], estimate=options["estimate"]
        )
        if options["campaign"] and not found["missing"]:
            self.stdout.write(
                gettext("No predicate is missing that a campaign could ask about, so none was started.")
            )
        elif options["campaign"]:
            features = options["features"] or found["dictionary"]["features"]
            form = from_arguments(
                OptionsForm, options | {"name": options["campaign"], "features": features}, FLAGS
            )
            survey = gaps.start_campaign(form, found["missing"][: gaps.MAX_PREDICATES])
            self.report(updates.catch_up, campaign_id=survey.pk)
            self.stdout.write(survey.campaign.link)

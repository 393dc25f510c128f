from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils.translation import gettext

from annotation.apply import exports, gaps, results
from annotation.campaigns import updates
from annotation.management.apply_command import DictionaryCommand
from kataribe.core.commands import add_output, comma_list
from kataribe.core.sources import NamedPath


class Command(DictionaryCommand):
    help = "Write the changes that each event of a Japanese text brings to its participants."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=NamedPath.typed, help="a text file")
        add("--problems", action="store_true", help="the file is a set of Winograd problems")
        add("--estimate", action="store_true", help="estimate missing entries from similar predicates")
        add("--missing", type=Path, metavar="FILE", help="write the predicates that the dictionary lacks")
        add("--campaign", metavar="NAME", help=f"start one for the {gaps.MAX_PREDICATES} commonest of them")
        add("--features", type=comma_list, help="for the campaign (the dictionary's)")
        add("--answers", type=int, default=10, help="answers per task in the campaign (10)")
        add("--skip-screening", action="store_true", help="do not first ask whether each makes sense")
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
            survey = gaps.start_campaign(
                options["campaign"],
                found["missing"][: gaps.MAX_PREDICATES],
                feature_names=options["features"] or found["dictionary"]["features"],
                quota=options["answers"],
                screening=not options["skip_screening"],
            )
            self.report(updates.update_campaign, campaign_id=survey.pk)
            self.stdout.write(survey.campaign.link)

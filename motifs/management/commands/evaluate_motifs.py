import json
from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand, TerminalProgress
from kataribe.core.sources import NamedPath
from motifs.management.options import add_settings, settings
from motifs.ranking import METHODS, METRICS
from motifs.suggestions import advice, evaluation


class Command(KataribeCommand):
    help = "Train on one file of labelled tales and score another, beside the commonest-label baseline."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("train", type=NamedPath.typed, metavar="TRAIN")
        parser.add_argument("test", type=NamedPath.typed, metavar="TEST")
        parser.add_argument("--method", choices=[*METHODS, "all"], default="hybrid")
        parser.add_argument("--no-translation", action="store_true", help="ignore the translation column")
        parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
        add_settings(parser)

    def handle(self, *, train: NamedPath, test: NamedPath, method: str, **options: Any) -> None:
        chosen = METHODS if method == "all" else [method]
        with TerminalProgress() as progress:
            outcome = evaluation.evaluate_files(
                train, test, chosen, settings(options), not options["no_translation"], progress
            )
        reports = outcome.result["reports"]
        if options["json"]:
            self.stdout.write(json.dumps({"summary": str(outcome.summary), "reports": reports}, indent=2))
            return
        self.stdout.write("\n".join([*advice.advise(reports), str(outcome.summary)]))
        for report in reports:
            if report["unreadable"]:
                self.stdout.write(
                    "{method} could not read {unreadable} of them: they count as misses.".format(**report)
                )
        for level in ("motif", "chapter"):
            self._row(f"\n{level.capitalize()} level".ljust(33), [report["method"] for report in reports])
            for name, title in METRICS.items():
                self._row(
                    title, [f"{report[level][name]:.4f}" if report[level] else "-" for report in reports]
                )

    def _row(self, title: str, cells: list[str]) -> None:
        self.stdout.write(title.ljust(32) + "".join(cell.rjust(12) for cell in cells))

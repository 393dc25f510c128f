from typing import Any

from django.core.management.base import CommandParser

from annotation.campaigns import answer_import
from crowd.campaigns import lifecycle
from kataribe.core.commands import KataribeCommand
from kataribe.core.sources import NamedPath


class Command(KataribeCommand):
    help = "Add answers to a campaign from a table of task, worker, label."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("file", type=NamedPath.typed)
        parser.add_argument(
            "--gold", action="store_true", help="the table is task, label: known right answers"
        )

    def handle(self, *, name: str, file: NamedPath, gold: bool, **options: Any) -> None:
        work = answer_import.import_gold if gold else answer_import.import_answers
        self.report(work, campaign_id=lifecycle.named(name).pk, files=[file])

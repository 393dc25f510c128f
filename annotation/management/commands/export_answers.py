from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.campaigns import task_files
from crowd.campaigns import lifecycle
from kataribe.core.commands import KataribeCommand, TerminalProgress, add_output


class Command(KataribeCommand):
    help = "Write a campaign's answers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--names", action="store_true", help="imported names in place of pseudonyms")
        add_output(parser)

    def handle(self, *, name: str, names: bool, output: Path, **options: Any) -> None:
        with TerminalProgress() as progress:
            task_files.export_answers(lifecycle.named(name), names).save(output, progress)

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.campaigns import task_files
from crowd.campaigns import lifecycle
from kataribe.core.commands import KataribeCommand, TerminalProgress, add_output


class Command(KataribeCommand):
    help = "Write a campaign's tasks."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        add_output(parser)

    def handle(self, *, name: str, output: Path, **options: Any) -> None:
        with TerminalProgress() as progress:
            task_files.export_tasks(lifecycle.named(name)).save(output, progress)

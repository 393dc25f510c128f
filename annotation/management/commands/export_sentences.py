from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.frames import sentences
from kataribe.core.commands import KataribeCommand, add_output


class Command(KataribeCommand):
    help = "Write the sentences in use."

    def add_arguments(self, parser: CommandParser) -> None:
        add_output(parser)

    def handle(self, *, output: Path, **options: Any) -> None:
        sentences.export(sentences.select()).save(output)

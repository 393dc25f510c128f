"""What the commands that export tales, labels and suggestions share."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand, TerminalProgress, add_output
from motifs import exporting
from motifs.management.options import add_collection, collection
from motifs.review import queue


class ExportCommand(KataribeCommand):
    table: str

    def add_arguments(self, parser: CommandParser) -> None:
        add_output(parser)
        add_collection(parser)

    def handle(self, *, output: Path, **options: Any) -> None:
        table = options.get("table") or self.table
        with TerminalProgress() as progress:
            exporting.save(table, queue.select(collection=collection(options)), output, progress)

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand, add_output
from motifs import exports
from motifs.management.options import add_collection, collection
from motifs.review import queue


class Command(KataribeCommand):
    help = "Write the tales with their accepted motifs, as import_tales reads them. A name in .xml gives TEI."

    def add_arguments(self, parser: CommandParser) -> None:
        add_output(parser)
        add_collection(parser)

    def handle(self, *, output: Path, **options: Any) -> None:
        exports.save("tales", queue.select(collection=collection(options)), output)

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand, add_output
from motifs import exports
from motifs.management.options import add_collection, collection
from motifs.review import queue


class Command(KataribeCommand):
    help = "Write the accepted labels with their passages and reviewers. A name in .xml gives TEI."

    def add_arguments(self, parser: CommandParser) -> None:
        add_output(parser)
        add_collection(parser)
        parser.add_argument("--all", action="store_true", help="every current decision, rejections too")

    def handle(self, *, output: Path, **options: Any) -> None:
        table = "decisions" if options["all"] else "labels"
        exports.save(table, queue.select(collection=collection(options)), output)

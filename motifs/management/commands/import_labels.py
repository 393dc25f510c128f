from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand
from kataribe.core.sources import NamedPath
from motifs.review import label_files


class Command(KataribeCommand):
    help = "Import labels for known tales, as export_labels writes them or as a table tale, motif."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=NamedPath.typed, metavar="PATH")
        parser.add_argument("--collection", default="", metavar="NAME", help="where the tales are")

    def handle(self, *, paths: list[NamedPath], collection: str, **options: Any) -> None:
        self.report(label_files.import_labels, files=paths, collection=collection)

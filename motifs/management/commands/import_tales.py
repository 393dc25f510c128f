from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand
from kataribe.core.sources import NamedPath
from motifs.tales import importing


class Command(KataribeCommand):
    help = "Import tales from .txt, .docx, TEI XML, CSV, Excel or JSON Lines: files, folders or archives."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=NamedPath.typed, metavar="PATH")
        parser.add_argument("--collection", default="", metavar="NAME", help="made if it is new")
        parser.add_argument("--update", action="store_true", help="let the files correct known tales")

    def handle(self, *, paths: list[NamedPath], collection: str, update: bool, **options: Any) -> None:
        self.report(importing.import_tales, files=paths, collection=collection, update=update)

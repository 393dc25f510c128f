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
        parser.add_argument("--language", default="", help="of the tales whose file names none")
        parser.add_argument("--update", action="store_true", help="let the files correct known tales")

    def handle(self, *, paths: list[NamedPath], **options: Any) -> None:
        given = {name: options[name] for name in ("collection", "language", "update")}
        self.report(importing.import_tales, files=paths, **given)

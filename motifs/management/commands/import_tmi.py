from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand
from kataribe.core.sources import NamedPath
from motifs.index import storing


class Command(KataribeCommand):
    help = "Import Thompson's Motif-Index from files, or with no path from its public source."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="*", type=NamedPath.typed, metavar="PATH")

    def handle(self, *, paths: list[NamedPath], **options: Any) -> None:
        self.report(storing.import_index, files=paths)

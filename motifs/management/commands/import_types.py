from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import ImportCommand
from kataribe.core.sources import NamedPath
from motifs.catalogue import download, storing


class Command(ImportCommand):
    help = "Import tale types from tables of code, title, summary and motifs. With no path, download the ATU."
    job = storing.import_types
    job_options = ("prefix", "update")
    paths = "*"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--prefix", default="", help="letters to put before a regional catalogue's numbers"
        )
        parser.add_argument("--update", action="store_true", help="let the files replace known types")

    def handle(self, *, paths: list[NamedPath], **options: Any) -> None:
        if not paths:
            self.stdout.write(str(download.CREDIT))
        super().handle(paths=paths, **options)

from typing import Any

from django.core.management.base import CommandParser

from annotation.frames import frame_import
from kataribe.core.commands import KataribeCommand
from kataribe.core.sources import NamedPath


class Command(KataribeCommand):
    help = "Import KNP, CoNLL-U, Kyoto case-frame XML or tables: files, folders or archives."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=NamedPath.typed, metavar="PATH")

    def handle(self, *, paths: list[NamedPath], **options: Any) -> None:
        self.report(frame_import.import_frames, files=paths)

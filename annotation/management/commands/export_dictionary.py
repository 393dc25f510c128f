from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.dictionary import reading
from kataribe.core.commands import KataribeCommand, add_output


class Command(KataribeCommand):
    help = "Write a release of the dictionary."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--release", type=int, metavar="R", help="its number (the latest)")
        parser.add_argument("--layout", choices=reading.LAYOUTS, default="long")
        add_output(parser)

    def handle(self, *, release: int | None, layout: str, output: Path, **options: Any) -> None:
        reading.export(reading.numbered(release), layout).save(output)

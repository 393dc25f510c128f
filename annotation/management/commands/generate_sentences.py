from typing import Any

from django.core.management.base import CommandParser

from annotation import language
from annotation.frames import generation
from kataribe.core.commands import KataribeCommand


class Command(KataribeCommand):
    help = "Make a representative sentence for each frame."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--top-verbs", type=int, metavar="N", help="only the N commonest of each language"
        )
        parser.add_argument("--method", choices=language.METHODS, default="joint")

    def handle(self, *, top_verbs: int | None, method: str, **options: Any) -> None:
        self.report(generation.generate, top_verbs=top_verbs, method=method)

from typing import Any

from django.core.management.base import CommandParser

from annotation import language
from annotation.frames import generation
from kataribe.core.commands import KataribeCommand
from kataribe.core.sources import NamedPath


class Command(KataribeCommand):
    help = "Make representative sentences from the frames, or for a list of verbs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--top-verbs", type=int, metavar="N", help="only the N commonest of each language"
        )
        parser.add_argument("--method", choices=language.METHODS, default="joint")
        parser.add_argument(
            "--verbs",
            type=NamedPath.typed,
            metavar="FILE",
            help="only these verbs, one on each line; the lexicon serves those that no corpus does",
        )

    def handle(self, *, top_verbs: int | None, method: str, verbs: NamedPath | None, **options: Any) -> None:
        self.report(generation.generate, top_verbs=top_verbs, method=method, files=[verbs] if verbs else [])

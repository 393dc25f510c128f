from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand
from motifs.management.options import add_collection, add_settings, collection, settings
from motifs.ranking import METHODS
from motifs.suggestions import runs


class Command(KataribeCommand):
    help = "Suggest motifs for the tales that have no accepted motif yet."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--method", choices=METHODS, default="hybrid")
        parser.add_argument(
            "--top", type=int, default=runs.DEFAULT_TOP, metavar="N", help="suggestions per tale"
        )
        parser.add_argument("--all", action="store_true", help="for labelled tales too")
        parser.add_argument(
            "--offline", action="store_true", help="use only the models that are here already"
        )
        add_collection(parser)
        add_settings(parser)

    def handle(self, *, method: str, top: int, **options: Any) -> None:
        chosen = collection(options)
        self.report(
            runs.suggest,
            method=method,
            top=top,
            everything=options["all"],
            collection_id=chosen and chosen.pk,
            download=not options["offline"],
            settings=settings(options),
        )

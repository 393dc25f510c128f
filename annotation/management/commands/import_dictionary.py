from typing import Any

from django.core.management.base import CommandParser

from annotation.dictionary.build import lexicon_release
from annotation.dictionary.exchange import importing
from kataribe.core.commands import KataribeCommand
from kataribe.core.sources import NamedPath


class Command(KataribeCommand):
    help = "Add a dictionary as a release, from a bundle or a table in the long or the wide layout."

    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("file", nargs="?", type=NamedPath.typed)
        what.add_argument("--lexicon", action="store_true", help="load the model-labelled starter lexicon")

    def handle(self, *, file: NamedPath | None, **options: Any) -> None:
        if file:
            self.report(importing.import_dictionary, files=[file])
        else:
            self.report(lexicon_release.load)

from typing import Any

from django.core.management.base import CommandParser

from annotation.dictionary.build import deleting
from annotation.dictionary.query import lookup
from kataribe.core.commands import KataribeCommand
from kataribe.core.errors import InputError


class Command(KataribeCommand):
    help = "Delete a release of the dictionary. The answers that it was made from stay."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("release", metavar="R", help="its number, or `lexicon`")

    def handle(self, *, release: str, **options: Any) -> None:
        if release == "latest":  # Run twice, it would delete two.
            raise InputError("Name the release to delete by its number.")
        chosen = lookup.named(str(release))
        deleting.delete(chosen)
        self.report(deleting.clear, release_id=chosen.pk)

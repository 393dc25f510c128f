from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import OperationalError
from django.utils.translation import gettext_noop

from kataribe.core import audit
from kataribe.core.commands import KataribeCommand
from kataribe.site.backup import layout, saving


class Command(KataribeCommand):
    help = "Write the database, the secret key and the data folder to one file. People can go on answering."
    needs_database = False  # It need not be migrated.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="zip to write")

    def handle(self, *, output: Path, **options: Any) -> None:
        self.report(saving.save, path=output)
        try:
            if set(layout.applied_migrations()) == layout.known_migrations():
                audit.record(gettext_noop("Made a backup"), "")
        except OperationalError as error:  # A full or read-only disk is a reason to back up.
            self.stderr.write(f"The audit log could not record this backup ({error}).")

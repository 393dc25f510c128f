from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand
from kataribe.site.backup import restoring


class Command(KataribeCommand):
    help = "Bring back a backup, into SQLite or PostgreSQL. Stop the server and the job workers first."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--overwrite", "--force", action="store_true", help="replace the data that is here"
        )

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        self.report(restoring.restore, path=file, overwrite=overwrite)

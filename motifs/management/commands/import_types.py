from typing import Any

from kataribe.core.commands import ImportCommand
from kataribe.core.sources import NamedPath
from motifs.catalogue import download, storing


class Command(ImportCommand):
    help = "Import tale types from tables of code, title, summary and motifs. With no path, download the ATU."
    job = storing.import_types
    paths = "*"

    def handle(self, *, paths: list[NamedPath], **options: Any) -> None:
        if not paths:
            self.stdout.write(str(download.CREDIT))
        super().handle(paths=paths, **options)

from django.core.management.base import CommandParser

from kataribe.core.commands import ImportCommand
from motifs.tales import importing


class Command(ImportCommand):
    help = "Import tales from .txt, .docx, PDF, TEI, CSV, Excel or JSON Lines: files, folders or archives."
    job = importing.import_tales
    job_options = ("collection", "language", "update", "split")

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--collection", default="", metavar="NAME", help="made if it is new")
        parser.add_argument("--language", default="", help="of the tales whose file names none")
        parser.add_argument("--update", action="store_true", help="let the files correct known tales")
        parser.add_argument("--split", action="store_true", help="split each book into tales at its titles")

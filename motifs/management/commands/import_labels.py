from django.core.management.base import CommandParser

from kataribe.core.commands import ImportCommand
from motifs.review import label_files


class Command(ImportCommand):
    help = "Import labels for known tales, as export_labels writes them or as a table tale, motif."
    job = label_files.import_labels
    job_options = ("collection",)

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--collection", default="", metavar="NAME", help="where the tales are")

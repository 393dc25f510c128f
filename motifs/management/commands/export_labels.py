from django.core.management.base import CommandParser

from motifs.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write the accepted labels with their passages and reviewers. A name in .xml gives TEI."
    table = "labels"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--all",
            dest="table",
            action="store_const",
            const="decisions",
            help="every current decision, rejections too",
        )

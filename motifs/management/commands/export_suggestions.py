from django.core.management.base import CommandParser

from motifs.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write the suggestions that stand, best first for each tale."
    table = "suggestions"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--types",
            dest="table",
            action="store_const",
            const="type-suggestions",
            help="tale types, not motifs",
        )

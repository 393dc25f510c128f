from motifs.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write the suggestions that stand, best first for each tale."
    table = "suggestions"

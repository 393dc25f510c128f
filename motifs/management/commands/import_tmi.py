from kataribe.core.commands import ImportCommand
from motifs.index import storing


class Command(ImportCommand):
    help = "Import Thompson's Motif-Index from files, or with no path from its public source."
    job = storing.import_index
    paths = "*"

from motifs.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write the tales with their accepted motifs, as import_tales reads them. A name in .xml gives TEI."
    table = "tales"

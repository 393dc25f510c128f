from annotation.frames import frame_import
from kataribe.core.commands import ImportCommand


class Command(ImportCommand):
    help = "Import plain text, KNP, CoNLL-U, Kyoto case-frame XML or tables: files, folders or archives."
    job = frame_import.import_frames

from annotation.frames import sentence_import
from kataribe.core.commands import ImportCommand


class Command(ImportCommand):
    help = "Import sentences from tables, such as the one that export_sentences writes."
    job = sentence_import.import_sentences

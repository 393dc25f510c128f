from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.utils import translation

from kataribe.core import options
from kataribe.core.commands import KataribeCommand
from kataribe.core.errors import InputError
from motifs.management.options import add_collection, collection
from motifs.publishing import printing
from motifs.publishing.forms import FORMATS, PrintedIndexForm

_FLAGS = {"format": "", "collection": ""}


class Command(KataribeCommand):
    help = "Write the printed index of motifs, types and tales. Restricted tales are left out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            required=True,
            metavar="FILE",
            help="file to write: .docx, .html or .zip",
        )
        add_collection(parser)
        parser.add_argument(
            "--language", choices=dict(settings.LANGUAGES), default="en", help="of the headings"
        )
        options.add_arguments(parser, PrintedIndexForm, _FLAGS)

    def handle(self, *, output: Path, language: str, **given: Any) -> None:
        kind = {".htm": "html"}.get(output.suffix.lower(), output.suffix.lower()[1:])
        if kind not in FORMATS:
            raise InputError("End the file name in .docx, .html or .zip.", source=str(output))
        chosen = collection(given)
        form = options.from_arguments(
            PrintedIndexForm, given | {"format": kind, "collection": chosen and chosen.pk}, _FLAGS
        )
        with translation.override(language):
            self.report(printing.save, form=form, path=output)

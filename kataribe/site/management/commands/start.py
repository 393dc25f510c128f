from typing import Any

from django.core.management.base import CommandParser

from annotation import demo
from annotation.dictionary.build import lexicon_release
from annotation.frames import generation
from annotation.models import Corpus
from kataribe.site.management.commands import serve
from motifs import demo as motif_demo


class Command(serve.Command):
    help = "Like `serve`, but a new data folder gets the starter frames."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.allow_abbrev = False  # The entry point looks for exactly --demo.
        parser.add_argument(
            "--demo", action="store_true", help="use a separate data folder, filled by a simulated crowd"
        )

    def prepare(self, **options: Any) -> None:
        super().prepare(**options)
        if is_new := not Corpus.objects.exists():
            self.report(generation.load_starter)
        if options["demo"]:
            self.report(demo.fill)
            self.report(motif_demo.fill)
        if is_new:  # Last, because filling the demo clears the list of jobs.
            lexicon_release.load.start()

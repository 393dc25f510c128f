from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.anaphora import METHODS
from annotation.apply import exports, results
from annotation.management.apply_command import DictionaryCommand, add_language_model
from kataribe.core.commands import add_output
from kataribe.core.sources import NamedPath


class Command(DictionaryCommand):
    help = "Choose the antecedent of each Winograd problem's pronoun."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=NamedPath.typed, help="JWSC layout or a table; its answers are never read")
        add("--train", type=NamedPath.typed, metavar="FILE", help="problems with answers (none: untrained)")
        add("--method", choices=METHODS, type=str.lower, default="default")
        add_language_model(parser)
        super().add_arguments(parser)
        add_output(parser)

    def handle(self, *, file: NamedPath, train: NamedPath | None, output: Path, **options: Any) -> None:
        self.perform(
            results.resolve,
            lambda result: exports.rows(result).save(output),
            files=[file, train] if train else [file],
            method=options["method"],
            language_model=options["language_model"],
        )

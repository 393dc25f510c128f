"""The options that apply_dictionary, resolve_anaphora and evaluate_anaphora share."""

from collections.abc import Callable
from typing import Any

from django.core.management.base import CommandParser

from annotation.anaphora.resolving import language_model
from annotation.dictionary.query import lookup
from kataribe.core.commands import KataribeCommand
from kataribe.core.jobs.progress import Outcome


class DictionaryCommand(KataribeCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "--release", metavar="R", help="a number, latest, or lexicon (the model-labelled starter lexicon)"
        )
        add("--with-lexicon", action="store_true", help="use the starter lexicon for verbs that it lacks")

    def execute(self, *args: Any, **options: Any) -> Any:
        self.release = "" if options["release"] in (None, "lexicon", "0") else options["release"]
        self.with_lexicon = options["with_lexicon"]
        self.needs_database = bool(self.release or options.get("campaign"))
        return super().execute(*args, **options)

    def perform(self, work: Callable[..., Outcome], then: Callable[[Any], None], **arguments: Any) -> None:
        """Run `work` with the chosen dictionary, pass its result to `then`, and print the summary last."""

        def whole(**given: Any) -> Outcome:
            outcome = work(**given)
            then(outcome.result)
            return outcome

        release = lookup.named(self.release).number if self.release else None
        self.report(whole, **arguments, release=release, with_lexicon=self.with_lexicon)


def add_language_model(parser: CommandParser) -> None:
    parser.add_argument(
        "--language-model",
        action="store_const",
        const=language_model.DEFAULT,
        default="",
        help=f"also ask {language_model.DEFAULT} (slower; downloads 1.1 GB once)",
    )
    parser.add_argument(
        "--model",
        dest="language_model",
        default="",
        metavar="NAME",
        help="or another XLM-RoBERTa, or its folder",
    )

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils.translation import gettext

from annotation.dictionary.build import lexicon_release
from annotation.dictionary.exchange import bundle, cards, exporting
from annotation.dictionary.query import coverage, event_search, lookup
from annotation.dictionary.query.difference import Difference
from annotation.models import Release
from kataribe.core.commands import KataribeCommand, TerminalProgress
from kataribe.core.errors import InputError
from kataribe.core.files.atomic_writes import write_file
from kataribe.core.files.table_writing import Export


class Command(KataribeCommand):
    help = "Write a release of the dictionary as a table or a citable bundle, or what a search finds in it."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "--release",
            default="latest",
            metavar="R",
            help="a number or `lexicon` (the latest crowd release)",
        )
        add("-o", "--output", type=Path, required=True, metavar="FILE", help=".csv, .tsv, .jsonl or .zip")
        add(
            "--names",
            action="store_true",
            help="in the workers layout, imported names in place of pseudonyms",
        )
        add = parser.add_mutually_exclusive_group().add_argument
        add("--layout", choices=("long", "wide", "workers", "events", "coverage"), help="(long)")
        add("--effect", action="append", help="the events with each such effect, like wo:fear:increase")
        add("--similar-to", metavar="SENTENCE", help="the events with effects like this one's")
        add("--against", metavar="R", help="the entries that differ from those of this earlier release")
        add = parser.add_argument_group("for a bundle (.zip); kept for the next one").add_argument
        add("--licence", "--license", choices=cards.LICENCES)
        add("--title")
        add("--creator", action="append", metavar="NAME")
        add("--notes", help="such as credit for the corpus")

    def handle(self, *, release: str, output: Path, **options: Any) -> None:
        if (
            release == "lexicon"
            and not Release.objects.published().filter(kind=Release.Kind.LEXICON).exists()
        ):
            self.report(lexicon_release.load)
        chosen = lookup.named(str(release))
        if chosen.kind == Release.Kind.LEXICON and not lexicon_release.is_current():
            self.stderr.write(
                gettext("Release 0 is an older lexicon. Replace it with import_dictionary --lexicon.")
            )
        options["creators"] = options["creator"] and "\n".join(options["creator"])
        credit = {name: options[name] for name in cards.CREDIT if options[name] is not None}
        table = {name: options[name] for name in ("layout", "effect", "similar_to", "against")}
        if options["names"] and table["layout"] == "workers":
            table["layout"] = "named-workers"
        if output.suffix.lower() != ".zip":
            if credit:
                raise InputError("Only a bundle holds a licence and credit. End the file name in .zip.")
            with TerminalProgress() as progress:
                _table(chosen, **table).save(output, progress)
            return
        if any(table.values()):
            raise InputError("A bundle holds the whole release. End the file name in .csv, .tsv or .jsonl.")
        if credit:
            cards.set_credit(chosen, **credit)
        with TerminalProgress() as progress:
            write_file(output, bundle.stream(chosen, progress))
        if not chosen.licence and not chosen.card:
            self.stderr.write(gettext("The bundle grants no licence. Choose one with --licence."))


def _table(
    release: Release,
    layout: str | None,
    effect: list[str] | None,
    similar_to: str | None,
    against: str | None,
) -> Export:
    if against is not None:
        return Difference(lookup.named(against), release).export()
    if similar_to is not None:
        if not (sentence := event_search.sentence_in(release, text=similar_to.strip())):
            raise InputError("The release has no sentence “{sentence}”.", sentence=similar_to)
        return event_search.export(release, event_search.similar(release, sentence))
    if effect or layout == "events":
        return event_search.export(
            release, event_search.find(release, effects=event_search.parse_effects(effect or []))
        )
    return coverage.export(release) if layout == "coverage" else exporting.export(release, layout or "long")

"""What every command shares: progress on a terminal, and a plain message for bad input."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connection
from django.utils.translation import gettext
from tqdm import tqdm

from kataribe.core import audit
from kataribe.core.errors import InputError
from kataribe.core.files import decoding
from kataribe.core.jobs.progress import Outcome, Progress
from kataribe.core.sources import NamedPath, Remarks


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self.bar = tqdm(disable=None, leave=False, delay=0.5, unit="", unit_scale=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.bar.close()

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        if self.bar.disable:
            return
        self.bar.set_description_str(step, refresh=False)
        self.bar.total = total or None
        self.bar.update(done - self.bar.n)


class KataribeCommand(BaseCommand):
    requires_system_checks = []
    needs_database = True

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        if any(action.type == NamedPath.typed for action in parser._actions):
            parser.add_argument(
                "--encoding", metavar="NAME", help="of the files that are not UTF-8, such as cp932 (detected)"
            )
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        self.remarks = Remarks()
        try:
            encoding = decoding.named(options["encoding"]) if options.get("encoding") else ""
            options = {name: self._prepared(value, encoding) for name, value in options.items()}
            if self.needs_database:
                _require_migrations()
            result = super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            raise CommandError(f"The database failed: {error}") from error
        if self.needs_database:
            audit.record_command(self.__module__.rpartition(".")[2], options)
        return result

    def _prepared(self, value: object, encoding: str) -> object:
        if isinstance(value, list):
            return [self._prepared(each, encoding) for each in value]
        if isinstance(value, NamedPath):
            return value._replace(encoding=encoding, remarks=self.remarks)
        return value

    def report(self, work: Callable[..., Outcome], /, **arguments: Any) -> None:
        """Run a job's function here and now."""
        with TerminalProgress() as progress:
            outcome = work(progress=progress, **arguments)
        self.stdout.write("\n".join([str(outcome.summary), *self.remarks.render(gettext)]))
        self.remarks = Remarks()


class ImportCommand(KataribeCommand):
    """This command runs an importer's job on the paths given, with the options that it names."""

    job: Callable[..., Outcome]
    job_options: tuple[str, ...] = ()
    paths = "+"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs=self.paths, type=NamedPath.typed, metavar="PATH")

    def handle(self, *, paths: list[NamedPath], **options: Any) -> None:
        self.report(self.job, files=paths, **{name: options[name] for name in self.job_options})


def add_output(parser: CommandParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="file to write: .csv, .tsv or .jsonl"
    )


def comma_list(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, re.split("[,、，]", text)))))


def _require_migrations() -> None:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError("The data folder is not prepared for this version. Run `kataribe migrate` first.")

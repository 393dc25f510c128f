from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.changes import SPELLINGS
from crowd import inference
from crowd.answer_files import answer_tables
from kataribe.core.commands import KataribeCommand, TerminalProgress, add_output, comma_list
from kataribe.core.files.table_writing import Export
from kataribe.core.sources import NamedPath


def add_answer_table(parser: CommandParser) -> None:
    parser.add_argument(
        "file", type=NamedPath.typed, help="task, worker, label; or task and a column a worker"
    )
    parser.add_argument("--classes", type=comma_list, default=[], help="every possible label, with commas")
    add_output(parser)


def read_answer_table(file: NamedPath, classes: list[str]) -> answer_tables.Triples:
    with TerminalProgress() as progress:
        return answer_tables.read(file, classes, SPELLINGS, progress)


class Command(KataribeCommand):
    help = "Infer each task's label from any table of answers. Needs no database."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        add_answer_table(parser)
        parser.add_argument("--method", choices=inference.METHODS, default="glad")
        parser.add_argument(
            "--workers", type=Path, metavar="FILE", help="also write each worker's reliability"
        )

    def handle(
        self, *, file: NamedPath, method: str, output: Path, workers: Path | None, **options: Any
    ) -> None:
        answers = read_answer_table(file, options["classes"])
        classes = answers.classes
        model = inference.METHODS[method](classes=classes).fit(answers.tasks, answers.workers, answers.labels)
        columns = ["task", "label", *(f"p_{name}" for name in classes), "answers", "difficulty"]
        probabilities = model.probabilities_.astype(float).round(8).T.tolist()
        figures = model.answer_counts_.tolist(), model.difficulties_.astype(float).round(6).tolist()
        tasks = [answers.task_names[place] for place in model.tasks_]
        Export("", columns, zip(tasks, model.labels_, *probabilities, *figures, strict=True)).save(output)
        if workers:
            figures = model.reliabilities_.round(6).tolist(), model.abilities_.round(6).tolist()
            names = [answers.worker_names[place] for place in model.workers_]
            Export("", ["worker", "reliability", "ability"], zip(names, *figures, strict=True)).save(workers)
        self.stdout.write(
            f"Labelled {len(model.tasks_):,} tasks from {len(answers.tasks):,} answers "
            f"with {len(classes)} labels; {model.n_repeated_:,} repeated answers counted once. "
            f"The fit {'converged' if model.converged_ else 'did not converge'} in {model.n_iter_} sweeps."
        )

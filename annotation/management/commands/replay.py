from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.management.commands.infer import add_answer_table, read_answer_table
from crowd import inference
from crowd.campaigns import lifecycle
from kataribe.core.commands import KataribeCommand, TerminalProgress
from kataribe.core.files.table_writing import Export
from kataribe.core.sources import NamedPath


class Command(KataribeCommand):
    help = "Run the adaptive rule over recorded answers, each task's in file order. Needs no database."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        add_answer_table(parser)
        parser.add_argument("--max-answers", type=int, default=10)
        parser.add_argument("--min-answers", type=int)

    def handle(self, *, file: NamedPath, output: Path, max_answers: int, **options: Any) -> None:
        least = options["min_answers"]
        least = lifecycle.default_minimum(max_answers) if least is None else least
        lifecycle.check_quota(max_answers, least)
        answers = read_answer_table(file, options["classes"])
        rule = inference.StoppingRule(min_answers=least, max_answers=max_answers)
        with TerminalProgress() as progress:
            given = answers.tasks, answers.workers, answers.labels
            result = inference.replay(
                *given, rule, answers.classes, on_round=partial(progress, "Answers bought")
            )
        bought = [int(count) for count in result.answers]
        tasks = [answers.task_names[place] for place in result.tasks]
        Export("", ["task", "label", "answers"], zip(tasks, result.labels, bought, strict=True)).save(output)
        self.stdout.write(
            f"Bought {sum(bought):,} of {len(answers.tasks):,} answers for {len(bought):,} tasks."
        )

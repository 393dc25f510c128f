from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.anaphora import METHODS
from annotation.apply import exports, results, wording
from annotation.management.apply_command import DictionaryCommand, add_language_model
from kataribe.core.commands import comma_list
from kataribe.core.sources import NamedPath


class Command(DictionaryCommand):
    help = "Cross-validate the anaphora resolvers in ten folds, with twins kept in one fold."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=NamedPath.typed, help="JWSC layout or a table, with answers")
        add("--method", type=comma_list, default=METHODS, help=f"of {','.join(METHODS)} (all)")
        add("--seed", type=int, default=0, help="of the folds (0)")
        add("-o", "--output", type=Path, metavar="FILE", help="write the figures: .csv, .tsv or .jsonl")
        add("--answers", type=Path, metavar="FILE", help="write the first method's answer to each problem")
        add_language_model(parser)
        super().add_arguments(parser)

    def handle(self, *, file: NamedPath, output: Path | None, answers: Path | None, **options: Any) -> None:
        def finish(result: dict[str, Any]) -> None:
            self.show(result)
            if output:
                exports.figures(result).save(output)
            if answers:
                exports.rows(result).save(answers)

        methods = [method.lower() for method in options["method"]] or METHODS
        self.perform(
            results.evaluate,
            finish,
            files=[file],
            methods=methods,
            seed=options["seed"],
            language_model=options["language_model"],
        )

    def show(self, result: dict[str, Any]) -> None:
        figures, write = result["figures"], self.stdout.write
        write(f"Problems: {figures['problems']:,} in {figures['groups']:,} groups")
        for key, name in wording.COUNTS.items():
            write(f"{name}: {figures[key]:,} ({figures[key] / figures['problems']:.1%})")
        write(f"\n{'Method':<29}{'Subset':<9}Accuracy (95% interval)  Whole pairs Change in points")
        table = exports.figures(result)
        for cells in table.rows:
            row: dict[str, Any] = dict(zip(table.columns, cells, strict=True))
            line = f"{row['method'] + ' ' + row['variant']:<29}{row['subset']:<9}"
            line += "{accuracy:.1%} ({low:.1%} to {high:.1%})".format(**row).ljust(25)
            line += ("" if row["both_twins"] is None else f"{row['both_twins']:.1%}").ljust(12)
            if row["variant"]:
                points = (100 * row[key] for key in ("change", "change_low", "change_high"))
                line += "{:+.1f} ({:+.1f} to {:+.1f})".format(*points)
            write(line.rstrip())
        write("")

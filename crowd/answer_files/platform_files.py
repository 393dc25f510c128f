"""Work done wholly on a platform: questions go out as Yahoo!-style TSV, and its results come back."""

import io
import random
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from crowd.answer_files.importing import AnswerBatch
from crowd.answer_files.reading import Layout, TaskOf
from crowd.leasing.lease_queries import worded
from crowd.models import HAS_FREE_SLOT, Campaign, Check, Question, Terms
from kataribe.core.db.bulk import scan
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import Column, Row, fold, parse_number
from kataribe.core.files.table_writing import guard
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.sources import Source

MAX_ROWS = 10_500
MAX_CHARACTERS = 10_000
HEADER = (
    "設問ID(半角英数字20文字以内)\tチェック設問有無(0:無 1:有)\tチェック設問の解答(F04用)"
    "\tF01:ラベル\tF02:ラベル\tF03:ラベル\tF04:ラジオボタン"
)
_FORBIDDEN = str.maketrans({'"': "＂", "<": "＜", ">": "＞", "#": "＃", "\t": " ", "\r": " ", "\n": " "})
_SHOWN = ("question", "language", "item__text", "item__start", "item__end")


@dataclass(frozen=True)
class Template:
    header: str = HEADER
    separator: str = "@"
    encoding: str = "utf-8"

    def fields(self) -> tuple[list[str], list[int], int]:
        """Return the columns, the places of those that show text, and the place of the choices."""
        columns = self.header.strip().split("\t")
        texts = [at for at, name in enumerate(columns) if at > 2 and "ラベル" in name]
        radios = [at for at, name in enumerate(columns) if at > 2 and "ラジオボタン" in name]
        if not texts or len(radios) != 1 or "\n" in self.header.strip():
            raise InputError(
                "The header needs tabs between its columns, a ラベル field and one ラジオボタン field."
            )
        return columns, texts, radios[0]


def export(campaign: Campaign, language: str, template: Template) -> tuple[str, bytes]:
    """Return the name and content of a file of the tasks that want answers. A large one is a zip."""
    header = "\t".join(template.fields()[0])
    files = []
    for lines in _files(campaign, language, template):
        try:
            files.append("".join(f"{line}\r\n" for line in (header, *lines)).encode(template.encoding))
        except UnicodeEncodeError as error:
            character = error.object[error.start : error.end]
            raise InputError("Shift JIS has no “{character}”. Choose UTF-8.", character=character) from error
    if not files:
        raise InputError("No task in this language wants answers.")
    if len(files) == 1:
        return f"{campaign.name}-questions.tsv", files[0]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(files, 1):
            archive.writestr(f"questions-{number:03}.tsv", content)
    return f"{campaign.name}-questions.zip", packed.getvalue()


def _files(campaign: Campaign, language: str, template: Template) -> Iterator[list[str]]:
    columns, texts, radio = template.fields()
    questions = Question.objects.in_bulk()

    def line(
        name: str, label: int | None, question: int, language: str, text: str, start: int, end: int
    ) -> str:
        shown = worded(questions[question].wording, questions[question].choices, language, text, start, end)
        choices = [choice["label"].translate(_FORBIDDEN) for choice in shown["choices"]]
        if any(template.separator in choice for choice in choices):
            raise InputError("A choice holds the separator “{separator}”.", separator=template.separator)
        sentence = f"{shown['before']}【{shown['word']}】{shown['after']}" if shown["word"] else text
        parts = [
            guard(part.translate(_FORBIDDEN)) for part in (sentence, shown["question"], shown["explanation"])
        ]
        cells = [name, *(("0", "") if label is None else ("1", choices[label])), *[""] * (len(columns) - 3)]
        for at, part in zip(
            texts, [*parts[: len(texts) - 1], "##".join(parts[len(texts) - 1 :])], strict=False
        ):
            cells[at] = part
        cells[radio] = template.separator.join(choices)
        if sum(map(len, cells)) > MAX_CHARACTERS:
            raise InputError("Question {name} has more than 10,000 characters.", name=name)
        return "\t".join(cells)

    gold = defaultdict(list)
    for row in scan(
        Check.objects.filter(active=True, kind=Check.Kind.GOLD, language=language), "label", *_SHOWN
    ):
        gold[row[2]].append(row)
    chance, rate = random.Random(campaign.pk), 0 if campaign.trusted else campaign.terms.gold_rate / 100
    lines: list[str] = []
    unused: dict[int, list[tuple[Any, ...]]] = {}
    for pk, *shown in scan(campaign.tasks.filter(HAS_FREE_SLOT, language=language), *_SHOWN):
        lines.append(line(str(pk), None, *shown))
        if (left := unused.get(shown[0])) is None:
            left = unused[shown[0]] = chance.sample(gold[shown[0]], len(gold[shown[0]]))
        if left and len(lines) < MAX_ROWS and chance.random() < rate:
            check, *fields = left.pop()
            lines.append(line(f"c{check}", *fields))
        if len(lines) == MAX_ROWS:  # Each file is a job of its own, with its own checks.
            yield lines
            lines, unused = [], {}
    if lines:
        yield lines


def id_space(terms: Terms) -> str:
    """Return the platform of the first import, so that changing it later counts no worker twice."""
    return str(terms.mappings.get("platform", terms.platform))


def read_results(
    campaign: Campaign, sources: Iterable[Source], columns: dict[str, str], progress: Progress = SILENT
) -> AnswerBatch:
    """Read the answers in the columns with these names for the task, the person and the label."""
    batch = AnswerBatch(campaign, platform=id_space(campaign.terms))
    task_of = task_finder(campaign, columns["task"])
    for source in sources:
        batch.read(source, layout(**columns), task_of, progress)
    return batch


def layout(task: str, person: str, label: str) -> Layout:
    return Layout(Column(task, holds_ids=True), Column(person, holds_ids=True), Column(label))


def task_finder(campaign: Campaign, task: str) -> TaskOf:
    """Return a function that finds the task, or the check such as c12, named in this column."""
    question_of = dict(scan(campaign.tasks.all(), "question"))
    question_of.update({-pk: question for pk, question in scan(Check.objects.all(), "question")})

    def task_of(row: Row) -> tuple[int, int]:
        name = fold(row[task])
        number = max(parse_number(name.removeprefix("c")) or 0, 0) * (-1 if name.startswith("c") else 1)
        if number not in question_of:
            raise row.error("This campaign has no task “{task}”.", task=row[task])
        return int(number), question_of[number]

    return task_of

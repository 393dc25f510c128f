"""A campaign's tasks and answers as tables, and finding the task that a row of a table means."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple
from unicodedata import normalize

from django.db.models import Q, QuerySet

from annotation import features, language
from annotation.models import Argument, Sentence
from crowd.answer_files import exporting
from crowd.answer_files.importing import UNASKED
from crowd.answer_files.labels import QuestionNames
from crowd.models import Campaign, Question, Task
from kataribe.core.db.bulk import chunks, scan
from kataribe.core.files.table_reading import Column, Row, parse_number
from kataribe.core.files.table_writing import Export, batched

ABOUT = ("sentence", "case", "word", "feature")
ABOUT_COLUMNS = [
    Column("sentence", False, ("文",)),
    Column("case", False, ("格",)),
    Column("word", False, ("語", "単語")),
    Column("feature", False, ("特徴",)),
]


class About(NamedTuple):
    sentence: str
    case: str
    word: str


def describe(item_ids: Iterable[int]) -> dict[int, About]:
    """Return the sentence, case and word of each item."""
    ids = set(item_ids)
    sentences = Sentence.objects.filter(item__in=ids).values_list("item", "text")
    arguments = Argument.objects.filter(pk__in=ids).values_list("pk", "sentence__text", "case", "word")
    found = {pk: About(text, "", "") for pk, text in sentences}
    return found | {pk: About(text, case, word) for pk, text, case, word in arguments}


def template(name: str, tasks: QuerySet[Task], blank_columns: Sequence[str]) -> Export:
    """Return the first few tasks as a table, with empty columns to fill in."""
    live = tasks.exclude(status=Task.Status.VOID).order_by("pk")
    first = list(live.values_list("pk", "item", "question__key")[:10])
    about, blanks = describe(item for _, item, _ in first), [""] * len(blank_columns)
    rows = [(pk, *blanks, *about[item], key) for pk, item, key in first]
    return Export(name, ["task", *blank_columns, *ABOUT], rows)


def export_tasks(campaign: Campaign) -> Export:
    def rows() -> Iterator[tuple[object, ...]]:
        keys = dict(Question.objects.values_list("pk", "key"))
        tasks = campaign.tasks.exclude(status=Task.Status.VOID)
        for chunk in chunks(tasks, "item", "question", "language", "answered", "quota"):
            about = describe(item for _, item, *_ in chunk)
            for pk, item, question, code, answered, quota in chunk:
                yield pk, *about[item], keys[question], code, answered, max(0, quota - answered)

    return Export(f"{campaign.name}-tasks", ["task", *ABOUT, "language", "answers", "wanted"], rows())


def export_answers(campaign: Campaign, with_names: bool = False) -> Export:
    return exporting.export_answers(campaign, ABOUT, describe, with_names)


EXPORTS: dict[str, Callable[[Campaign], Export]] = {
    "tasks": export_tasks,
    "answers": export_answers,
    "named-answers": partial(export_answers, with_names=True),
}


class TaskFinder:
    """Finds a row's task. Its sentence and feature come first, since numbers differ between installations."""

    def __init__(self, campaign: Campaign, rows: Sequence[Row] | None = None) -> None:
        """Load the campaign's tasks, or only those that the given rows may mean."""
        tasks = campaign.tasks.all()
        if rows is not None:
            numbers = {int(n) for row in rows if 0 < (n := parse_number(row["task"]) or 0) < 2**63}
            typed = {row["sentence"] for row in rows}
            sentences = Sentence.everywhere.filter(
                text__in=typed | {normalize("NFC", text) for text in typed}
            )
            items = [*sentences.values_list("item", flat=True)]
            items += Argument.objects.filter(sentence__in=sentences).values_list("pk", flat=True)
            tasks = tasks.filter(Q(pk__in=numbers) | Q(item__in=items))
        self.campaign = campaign
        self.questions = Question.objects.in_bulk()
        self.named = QuestionNames(self.questions.values())
        self.tasks = {pk: (item, question) for pk, item, question in scan(tasks, "item", "question")}

    @cached_property
    def items(self) -> dict[int, About]:
        batches = batched({item for item, _ in self.tasks.values()}, 5000)
        described = (pair for batch in batches for pair in describe(batch).items())
        return {pk: About(normalize("NFC", text), case, word) for pk, (text, case, word) in described}

    @cached_property
    def by_content(self) -> dict[tuple[str, int], list[int]]:
        found: dict[tuple[str, int], list[int]] = {}
        audits = set(self.campaign.tasks.filter(audit=True).values_list("pk", flat=True))
        for pk, (item, question) in self.tasks.items():
            if pk in audits:  # Only its number names it, since its entry has another task.
                continue
            found.setdefault((self.items[item].sentence, question), []).append(pk)
        return found

    @cached_property
    def in_survey(self) -> tuple[set[str], set[int]]:
        survey = self.campaign.survey
        questions = {features.screening_question().pk, *survey.features.values_list("pk", flat=True)}
        texts = survey.members.values_list("sentence__text", flat=True)
        return {normalize("NFC", text) for text in texts}, questions

    def find(self, row: Row, may_be_unasked: bool = True) -> tuple[int, int]:
        """Return a row's task and question. The task is UNASKED if screening has held it back."""
        number = int(found) if (found := parse_number(row["task"]) or 0.0).is_integer() else 0
        sentence, feature = row["sentence"], row["feature"]
        if not (sentence and feature):
            if number not in self.tasks:
                raise row.error("This campaign has no task “{task}”.", task=row["task"])
            return number, self.tasks[number][1]
        sentence = normalize("NFC", sentence)  # macOS may keep が as か and a mark.
        question = named.pk if (named := self.named.find(feature, row)) else 0
        case = (
            row["case"] if row["case"] in language.CASES else language.parse_case(row["case"]) or row["case"]
        )
        if self._is_about(number, sentence, case, question):
            return number, question
        alike = self.by_content.get((sentence, question), [])
        matches = [pk for pk in alike if self._is_about(pk, sentence, case, question)]
        if len(matches) > 1:
            matches = [pk for pk in matches if self.about(pk).word == row["word"]] or matches
        if len(matches) == 1:
            return matches[0], question
        if may_be_unasked and not matches and sentence in self.in_survey[0] and question in self.in_survey[1]:
            return UNASKED, question
        raise row.error(
            "This campaign has no single task about {feature} in “{sentence}”.",
            feature=feature,
            sentence=sentence,
        )

    def about(self, task: int) -> About:
        item, _ = self.tasks[task]
        return self.items[item]

    def _is_about(self, task: int, sentence: str, case: str, question: int) -> bool:
        item, asked = self.tasks.get(task, (0, None))
        return (
            asked == question
            and self.items[item].sentence == sentence
            and case in ("", self.items[item].case)
        )

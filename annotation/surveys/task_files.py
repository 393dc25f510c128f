"""A campaign's tasks and answers as tables, and finding the task that a row of a table means."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from annotation import features, language
from annotation.models import Argument, Sentence
from crowd import labels
from crowd.models import ANSWERED, Assignment, Campaign, Question, Task
from kataribe.core.database import chunks, scan
from kataribe.core.exports import Export, batched
from kataribe.core.tables import Column, Row, fold, parse_number

_COUNTED: dict[int, str] = {Assignment.State.COUNTED: "yes", Assignment.State.SURPLUS: "no"}
ABOUT = ("sentence", "case", "word", "feature")
ABOUT_COLUMNS = [Column(name, required=False) for name in ABOUT]


def describe(item_ids: Iterable[int]) -> dict[int, tuple[str, str, str]]:
    """The sentence, case and word of each item."""
    ids = set(item_ids)
    found = {
        pk: (text, "", "") for pk, text in Sentence.objects.filter(item__in=ids).values_list("item", "text")
    }
    arguments = Argument.objects.filter(pk__in=ids).values_list("pk", "sentence__text", "case", "word")
    found.update({pk: (text, case, word) for pk, text, case, word in arguments})
    return found


def export_tasks(campaign: Campaign) -> Export:
    def rows() -> Iterator[tuple[object, ...]]:
        keys = dict(Question.objects.values_list("pk", "key"))
        tasks = campaign.tasks.exclude(status=Task.Status.VOID)
        for chunk in chunks(tasks, "item", "question", "language", "answered", "quota"):
            about = describe(row[1] for row in chunk)
            for pk, item, question, code, answered, quota in chunk:
                yield pk, *about[item], keys[question], code, answered, max(0, quota - answered)

    return Export(f"{campaign.name}-tasks", ["task", *ABOUT, "language", "answers", "wanted"], rows())


def _workers(campaign: Campaign) -> dict[int, tuple[str, str]]:
    rows = scan(campaign.enrollments.all(), "worker__name", "worker__simulated")
    return {pk: (name, "simulated" if simulated else "crowd") for pk, name, simulated in rows}


def export_answers(campaign: Campaign) -> Export:
    def rows() -> Iterator[tuple[object, ...]]:
        questions = {
            pk: (key, choices) for pk, key, choices in Question.objects.values_list("pk", "key", "choices")
        }
        workers = _workers(campaign)
        for chunk in chunks(campaign.tasks.all(), "item", "question", size=500):
            about = describe(row[1] for row in chunk)
            tasks = {pk: (about[item], *questions[question]) for pk, item, question in chunk}
            answers = Assignment.objects.filter(task__in=tasks, state__in=ANSWERED).order_by("task", "pk")
            # As text, since parsing each time only to print it again takes a third of the export.
            fields = ("task", "enrollment", "label", "state", Cast("answered_at", TextField()))
            for task, enrollment, label, state, time in answers.values_list(*fields):
                if enrollment not in workers:  # They joined while this export runs.
                    workers.update(_workers(campaign))
                (item, key, choices), (name, source) = tasks[task], workers[enrollment]
                counted = _COUNTED.get(state, "excluded")
                yield task, name, choices[label], *item, key, counted, f"{time[:10]}T{time[11:19]}Z", source

    columns = ["task", "worker", "label", *ABOUT, "counted", "time", "source"]
    return Export(f"{campaign.name}-answers", columns, rows())


EXPORTS = {"tasks": export_tasks, "answers": export_answers}


class TaskFinder:
    """Task numbers differ between installations, so a row's sentence and feature, if given, decide."""

    def __init__(self, campaign: Campaign, rows: Sequence[Row] | None = None) -> None:
        """Given rows, it loads only the tasks that these may mean."""
        tasks = campaign.tasks.all()
        if rows is not None:
            numbers = {int(n) for row in rows if 0 < (n := parse_number(row["task"]) or 0) < 2**63}
            sentences = Sentence.everywhere.filter(text__in={row["sentence"] for row in rows})
            items = [*sentences.values_list("item", flat=True)]
            items += Argument.objects.filter(sentence__in=sentences).values_list("pk", flat=True)
            tasks = tasks.filter(Q(pk__in=numbers) | Q(item__in=items))
        self.campaign = campaign
        self.questions = Question.objects.in_bulk()
        self.spellings = {pk: labels.Spellings(question) for pk, question in self.questions.items()}
        self.keys = {pk: fold(question.key) for pk, question in self.questions.items()}
        self.tasks = {pk: (item, question) for pk, item, question in scan(tasks, "item", "question")}
        self.last: tuple[tuple[str, ...], int] = ((), 0)

    @cached_property
    def items(self) -> dict[int, tuple[str, str, str]]:
        batches = batched({item for item, _ in self.tasks.values()}, 5000)
        return {pk: about for batch in batches for pk, about in describe(batch).items()}

    @cached_property
    def by_content(self) -> dict[tuple[str, str, str], list[int]]:
        found: dict[tuple[str, str, str], list[int]] = {}
        for pk, (item, question) in self.tasks.items():
            found.setdefault((*self.items[item][:2], self.keys[question]), []).append(pk)
        return found

    @cached_property
    def in_survey(self) -> tuple[set[str], dict[str, int]]:
        survey = self.campaign.survey
        questions = [features.screening_question().pk, *survey.features.values_list("pk", flat=True)]
        return set(survey.members.values_list("sentence__text", flat=True)), {
            self.keys[pk]: pk for pk in questions
        }

    def is_unasked(self, row: Row) -> bool:
        """Whether the row names a sentence and feature of this campaign that screening left unasked."""
        if not (row["sentence"] and row["feature"]) or self._said(row) == self.last[0] or self._matches(row):
            return False
        sentences, questions = self.in_survey
        if row["sentence"] not in sentences or fold(row["feature"]) not in questions:
            return False
        self.spellings[questions[fold(row["feature"])]].place(row, row["label"])
        return True

    def _said(self, row: Row) -> tuple[str, ...]:
        return row["task"], row["sentence"], row["case"], row["feature"]

    def _matches(self, row: Row) -> list[int]:
        cases = [language.parse_case(row["case"]) or row["case"]] if row["case"] else ["", *language.CASES]
        feature = fold(row["feature"])
        return [pk for case in cases for pk in self.by_content.get((row["sentence"], case, feature), ())]

    def find(self, row: Row) -> tuple[int, int]:
        """The task, and the label's place among its choices."""
        said = self._said(row)
        if said != self.last[0]:
            self.last = said, self._task(row)
        task = self.last[1]
        return task, self.spellings[self.tasks[task][1]].place(row, row["label"])

    def _task(self, row: Row) -> int:
        number = parse_number(row["task"]) or 0
        if not (row["sentence"] and row["feature"]):
            if number not in self.tasks:
                raise row.error("This campaign has no task “{task}”.", task=row["task"])
            return int(number)
        matches = self._matches(row)
        if number in matches:
            return int(number)
        if len(matches) != 1:
            raise row.error(
                "This campaign has no single task about {feature} in “{sentence}”.",
                feature=row["feature"],
                sentence=row["sentence"],
            )
        return matches[0]

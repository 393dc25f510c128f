"""A campaign's tasks and answers as tables, and finding the task that a row of a table means."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from django.db.models import Q

from annotation import features, language
from annotation.models import Argument, Sentence
from crowd import records
from crowd.importing import UNASKED
from crowd.models import ANSWERED, Campaign, Question, Task
from crowd.quality.checks import questions_by_name
from kataribe.core.database import chunks, scan
from kataribe.core.exports import Export, batched
from kataribe.core.tables import Column, Row, fold, parse_number

_COUNTED = dict(zip(map(int, ANSWERED), ("yes", "no", "excluded", "excluded"), strict=True))
ABOUT = ("sentence", "case", "word", "feature")
ABOUT_COLUMNS = [
    Column("sentence", False, ("文",)),
    Column("case", False, ("格",)),
    Column("word", False, ("語", "単語")),
    Column("feature", False, ("特徴",)),
]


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
    def blocks() -> Iterator[list[tuple[object, ...]]]:
        questions = {pk: rest for pk, *rest in Question.objects.values_list("pk", "key", "choices")}
        workers = _workers(campaign)
        for chunk in chunks(campaign.tasks.all(), "item", "question", size=1000):
            about = describe(row[1] for row in chunk)
            tasks = {pk: (*about[item], *questions[question]) for pk, item, question in chunk}
            answers = records.answers_with_times(list(tasks))
            if not workers.keys() >= {row[1] for row in answers}:  # Some joined while this export runs.
                workers = _workers(campaign)
            yield [
                (task, name, choices[label], sentence, case, word, key, _COUNTED[state], time, source)
                for task, enrollment, label, state, time in answers
                for (sentence, case, word, key, choices), (name, source) in [
                    (tasks[task], workers[enrollment])
                ]
            ]

    columns = ["task", "worker", "label", *ABOUT, "counted", "time", "source"]
    return Export(f"{campaign.name}-answers", columns, chain.from_iterable(blocks()))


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
        self.named = {name: question.pk for name, question in questions_by_name().items()}
        self.tasks = {pk: (item, question) for pk, item, question in scan(tasks, "item", "question")}

    @cached_property
    def items(self) -> dict[int, tuple[str, str, str]]:
        batches = batched({item for item, _ in self.tasks.values()}, 5000)
        return {pk: about for batch in batches for pk, about in describe(batch).items()}

    @cached_property
    def by_content(self) -> dict[tuple[str, int], list[int]]:
        found: dict[tuple[str, int], list[int]] = {}
        for pk, (item, question) in self.tasks.items():
            found.setdefault((self.items[item][0], question), []).append(pk)
        return found

    @cached_property
    def in_survey(self) -> tuple[set[str], set[int]]:
        survey = self.campaign.survey
        questions = {features.screening_question().pk, *survey.features.values_list("pk", flat=True)}
        return set(survey.members.values_list("sentence__text", flat=True)), questions

    def find(self, row: Row, may_be_unasked: bool = True) -> tuple[int, int]:
        """The task and its question. UNASKED is for a sentence and feature that screening has held back."""
        number = int(found) if (found := parse_number(row["task"]) or 0.0).is_integer() else 0
        sentence, feature = row["sentence"], row["feature"]
        if not (sentence and feature):
            if number not in self.tasks:
                raise row.error("This campaign has no task “{task}”.", task=row["task"])
            return number, self.tasks[number][1]
        question = self.named.get(feature) or self.named.get(fold(feature), 0)
        case = (
            row["case"] if row["case"] in language.CASES else language.parse_case(row["case"]) or row["case"]
        )
        if self._is_about(number, sentence, case, question):
            return number, question
        alike = self.by_content.get((sentence, question), [])
        matches = [pk for pk in alike if self._is_about(pk, sentence, case, question)]
        if len(matches) > 1:
            matches = [pk for pk in matches if self.items[self.tasks[pk][0]][2] == row["word"]] or matches
        if len(matches) == 1:
            return matches[0], question
        if may_be_unasked and not matches and sentence in self.in_survey[0] and question in self.in_survey[1]:
            return UNASKED, question
        raise row.error(
            "This campaign has no single task about {feature} in “{sentence}”.",
            feature=feature,
            sentence=sentence,
        )

    def _is_about(self, task: int, sentence: str, case: str, question: int) -> bool:
        item, asked = self.tasks.get(task, (0, None))
        return asked == question and self.items[item][0] == sentence and case in ("", self.items[item][1])

"""A campaign's tasks and answers as tables, and finding the task that a row of a table means."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from unicodedata import normalize

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from annotation import features, language
from annotation.models import Argument, Sentence
from crowd.answer_files.importing import UNASKED
from crowd.answer_files.labels import QuestionNames
from crowd.answers import answer_arrays, provenance
from crowd.models import Assignment, Campaign, Question, Task
from crowd.privacy import pseudonyms
from kataribe.core.db.bulk import chunks, scan
from kataribe.core.files.exports import Export, InColumns, batched
from kataribe.core.files.tables import Column, Row, parse_number

_COUNTED = np.full(len(Assignment.State), "excluded", object)
_COUNTED[[Assignment.State.COUNTED, Assignment.State.SURPLUS]] = "yes", "no"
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


def export_answers(campaign: Campaign, with_names: bool = False) -> Export:
    """Everyone has a pseudonym, unless the names that files gave are asked for."""

    def blocks() -> Iterator[list[list[object]]]:
        questions = Question.objects.in_bulk()
        width = max(len(question.choices) for question in questions.values())
        labels = np.empty((max(questions) + 1, width), object)
        for pk, question in questions.items():
            labels[pk, : len(question.choices)] = question.choices
        enrolled, workers, names = _workers(campaign, with_names)
        for chunk in chunks(campaign.tasks.all(), "item", "question", size=1000):
            about = describe(item for _, item, _ in chunk)
            ids, _, asked = answer_arrays.as_array(chunk, 3).T
            tasks = np.array([(pk, *about[item], questions[of].key) for pk, item, of in chunk], object)
            answers, times = answer_arrays.read_in_full(ids.tolist())
            task, enrollment, label, state, source_ids = answers.T
            if not np.isin(enrollment, enrolled).all():  # Some joined while this export runs.
                enrolled, workers, names = _workers(campaign, with_names)
            at = ids.searchsorted(task)
            number, *described = (column[at] for column in tasks.T)
            who = enrolled.searchsorted(enrollment)
            codes, sources = provenance.resolve(workers[who], source_ids)
            name, source = names[who], np.array(sources, object)[codes]
            columns = number, name, labels[asked[at], label], *described, _COUNTED[state], times, source
            yield [column.tolist() for column in columns]

    columns = ["task", "worker", "label", *ABOUT, "counted", "time", "source"]
    return Export(f"{campaign.name}-{'named-' * with_names}answers", columns, InColumns(blocks()))


def _workers(
    campaign: Campaign, with_names: bool
) -> tuple[answer_arrays.Ints, answer_arrays.Ints, NDArray[np.object_]]:
    """The enrolments in order, the worker of each, and what the export calls them."""
    rows = list(scan(campaign.enrollments.all(), "worker", "worker__name"))
    names = {worker: name for _, worker, name in rows}
    shown = names if with_names else pseudonyms.for_names(names)
    enrolled, workers = answer_arrays.as_array([row[:2] for row in rows], 2).T
    return enrolled, workers, np.array([shown[worker] for worker in names], object)


EXPORTS: dict[str, Callable[[Campaign], Export]] = {
    "tasks": export_tasks,
    "answers": export_answers,
    "named-answers": partial(export_answers, with_names=True),
}


class TaskFinder:
    """Task numbers differ between installations, so a row's sentence and feature, if given, decide."""

    def __init__(self, campaign: Campaign, rows: Sequence[Row] | None = None) -> None:
        """Given rows, it loads only the tasks that these may mean."""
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
    def items(self) -> dict[int, tuple[str, str, str]]:
        batches = batched({item for item, _ in self.tasks.values()}, 5000)
        described = (pair for batch in batches for pair in describe(batch).items())
        return {pk: (normalize("NFC", text), case, word) for pk, (text, case, word) in described}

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
        texts = survey.members.values_list("sentence__text", flat=True)
        return {normalize("NFC", text) for text in texts}, questions

    def find(self, row: Row, may_be_unasked: bool = True) -> tuple[int, int]:
        """The task and its question. UNASKED is for a sentence and feature that screening has held back."""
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

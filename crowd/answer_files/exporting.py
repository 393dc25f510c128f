"""The one writer of a campaign's answers as a table."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from crowd.answers import answer_arrays, provenance
from crowd.models import Assignment, Campaign, Question
from crowd.privacy import pseudonyms
from kataribe.core.db.bulk import chunks, scan
from kataribe.core.files.table_writing import Export, InColumns

_COUNTED = np.full(len(Assignment.State), "excluded", object)
_COUNTED[[Assignment.State.COUNTED, Assignment.State.SURPLUS]] = "yes", "no"

Describe = Callable[[Iterable[int]], Mapping[int, Sequence[str]]]


def export_answers(
    campaign: Campaign, headings: Sequence[str], describe: Describe, with_names: bool
) -> Export:
    """Return the answers, under pseudonyms unless the names that files gave are asked for.

    `headings` are for the cells that `describe` gives for an item, and then for the question's key.
    """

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
            task, enrollment, label, state, source_ids, milliseconds = answers.T
            if not np.isin(enrollment, enrolled).all():  # Some joined while this export runs.
                enrolled, workers, names = _workers(campaign, with_names)
            at = ids.searchsorted(task)
            number, *described = (column[at] for column in tasks.T)
            who = enrolled.searchsorted(enrollment)
            codes, sources = provenance.resolve(workers[who], source_ids)
            name, source = names[who], np.array(sources, object)[codes]
            columns = number, name, labels[asked[at], label], *described, _COUNTED[state], times, source
            yield [column.tolist() for column in (*columns, _seconds(milliseconds))]

    columns = ["task", "worker", "label", *headings, "counted", "time", "source", "seconds"]
    return Export(f"{campaign.name}-{'named-' * with_names}answers", columns, InColumns(blocks()))


def _seconds(milliseconds: answer_arrays.Ints) -> NDArray[np.object_]:
    distinct, places = np.unique(milliseconds, return_inverse=True)
    return np.array(["" if each < 0 else str(each / 1000) for each in distinct.tolist()], object)[places]


def _workers(
    campaign: Campaign, with_names: bool
) -> tuple[answer_arrays.Ints, answer_arrays.Ints, NDArray[np.object_]]:
    """Return the enrolments in order, the worker of each, and what the export calls them."""
    rows = list(scan(campaign.enrollments.all(), "worker", "worker__name"))
    names = {worker: name for _, worker, name in rows}
    shown = names if with_names else pseudonyms.for_names(names)
    enrolled, workers = answer_arrays.as_array([row[:2] for row in rows], 2).T
    return enrolled, workers, np.array([shown[worker] for worker in names], object)

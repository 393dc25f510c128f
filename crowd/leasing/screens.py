"""Cutting a lean campaign's open tasks into screens, and the time that a screen is expected to take."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from crowd.models import QUESTION_WORTH

MOST_ROWS = 12
# These seconds are assumptions. Only their ratios count, since work is measured in single questions.
_READING, _GLANCE, _ROW, _TAP = 2.0, 0.5, 0.4, 1.0
_MARKED_SHARE = 0.15


class Row(NamedTuple):
    """A task that has a free slot for the worker, with what decides its screen."""

    task: int
    question: int
    language: str
    item: int
    text: str
    group: str
    alone: bool


class Screen(NamedTuple):
    """Tasks, or else checks, that are shown together. `worth` is in hundredths of a single question."""

    worth: int
    tasks: Sequence[int] = ()
    checks: Sequence[int] = ()


def seconds(rows: int, new_text: bool = True) -> float:
    """Return the time expected for a screen. A text that was on the last screen needs only a glance."""
    marks = _MARKED_SHARE * rows if rows > 1 else 0
    return (_READING if new_text else _GLANCE) + _ROW * rows + _TAP * (1 + marks)


def worth(rows: int, new_text: bool = True) -> int:
    """Return a screen's expected time in hundredths of a single question's. Visits and pay go by it."""
    return round(QUESTION_WORTH * seconds(rows, new_text) / seconds(1))


def of_tasks(text: list[list[Row]]) -> list[Screen]:
    return [Screen(worth(len(rows), not at), [row.task for row in rows]) for at, rows in enumerate(text)]


def by_text(rows: Sequence[Row], more: bool) -> Iterator[list[list[Row]]]:
    """Yield the screens of each text in turn. With `more` rows to come, the last text may be incomplete."""
    texts = [list(run) for _, run in groupby(rows, lambda row: row.task if row.alone else row.text)]
    for text in texts[:-1] if more and len(texts) > 1 else texts:
        items = [list(run) for _, run in groupby(text, lambda row: row.item)]
        yield [
            item[start:end]
            for item in items
            for start, end in pairwise(cuts(tuple(row.group for row in item)))
        ]


@lru_cache(maxsize=1024)
def cuts(groups: tuple[str, ...]) -> list[int]:
    """Return the bounds of the fewest screens for these rows, nearly equal and cut between groups."""
    size, count = len(groups), math.ceil(len(groups) / MOST_ROWS)
    # For each place where the latest screen may end, the best cost and bounds so far.
    best = {0: (0.0, [0])}
    for _ in range(count):
        earlier, best = best, {}
        for start, (cost, bounds) in earlier.items():
            for end in range(start + 1, min(start + MOST_ROWS, size) + 1):
                splits = end < size and groups[end - 1] == groups[end]
                option = (cost + (end - start) ** 2 + splits * MOST_ROWS * 2, [*bounds, end])
                best[end] = min(best.get(end, option), option)
    return best[size][1]

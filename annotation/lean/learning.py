"""What a job worker has learnt about a lean campaign. The database alone is enough to rebuild it.

Work on the whole campaign, such as loading it, is done in steps, and an update takes only a few of them.
"""

from collections.abc import Iterator

import numpy as np
from django.db.models import Value
from django.db.models.functions import Coalesce

from annotation.lean.entries import Grid, right_labels
from annotation.lean.inference import GridAnswers, Planner
from annotation.lean.inference.grid import UNKNOWN, Array
from annotation.lean.inference.guesses import Guesses
from crowd.answers import answer_arrays
from crowd.answers.answer_arrays import AnswerArrays
from crowd.campaigns import predictions
from crowd.models import Campaign, Task
from kataribe.core.db.bulk import CHUNK_ROWS, chunks
from kataribe.core.db.columns import read_numbers

Steps = Iterator[int]  # Each step yields its cost, as the number of entries that a fit covers in that time.
_KNOWN = Coalesce("gold", Value(UNKNOWN))


class Learner:
    """The model and the planner, which exist once it is `ready`. `steps` holds the work that is left."""

    def __init__(self, campaign: Campaign, guessed: bool) -> None:
        self.seen, self.ready = campaign.changes, False
        self.fitted = True  # No answer has come since the last fit of every row began.
        self.steps: Steps | None = self._load(campaign, guessed)

    def work(self, entries: int) -> int:
        """Take steps until they have cost this much, and return what is left of it."""
        while self.steps and entries > 0:
            if (size := next(self.steps, None)) is None:
                self.steps = None
            else:
                entries -= size
        return entries

    def refit(self) -> None:
        if not (self.fitted or self.steps):
            self.fitted, self.steps = True, self._fit(self.model.schedule(again=True))

    def read_changes(self, campaign: Campaign) -> Array:
        """Take in the tasks whose answers have changed since the last call, and return their rows."""
        if self.seen == campaign.changes:
            return np.zeros(0, np.int64)
        changed = campaign.tasks.filter(changed__gt=self.seen, adaptive=True).annotate(known=_KNOWN)
        tasks, self.seen = read_numbers(changed, "known"), campaign.changes
        entries = np.searchsorted(self.task_ids, tasks["pk"]).clip(max=len(self.task_ids) - 1)
        loaded = self.task_ids[entries] == tasks["pk"]
        tasks, entries, grid = tasks[loaded], entries[loaded], self.grid
        if len(tasks):
            self.fitted = False
            self.model.settled[grid.rows[entries], grid.columns[entries]] = tasks["known"]
            given = self._on_grid(answer_arrays.read_answers(tasks["pk"]))
            self.model.replace_answers(grid.mask(entries), given)
            self._read_gold(campaign)
        return np.unique(grid.rows[entries])

    def _load(self, campaign: Campaign, guessed: bool) -> Steps:
        live = campaign.tasks.filter(adaptive=True).exclude(status=Task.Status.VOID).annotate(known=_KNOWN)
        fields, parts = ("item", "question", "status", "known", "answered"), []
        for chunk in chunks(live, *fields):
            parts.append(np.array(chunk, [(name, np.int64) for name in ("pk", *fields)]))
            yield len(chunk) // 2
        if not parts:
            return
        tasks = np.concatenate(parts)
        self.task_ids, self.grid = tasks["pk"].copy(), Grid(tasks["item"], tasks["question"])
        yield len(tasks)
        self._lay_out(tasks)
        answered, given = self.task_ids[tasks["answered"] > 0], [GridAnswers.none()]
        for start in range(0, len(answered), CHUNK_ROWS):
            task_ids = answered[start : start + CHUNK_ROWS]
            given.append(self._on_grid(answer_arrays.read_answers(task_ids)))
            yield len(task_ids) // 2
        every = np.ones(self.grid.shape, bool)
        self.model.replace_answers(every, GridAnswers(*map(np.concatenate, zip(*given, strict=True))))
        self._read_gold(campaign)
        self.planner = Planner(self.model, self.grid.sentences)
        yield len(tasks)
        if guessed:
            yield from self._read_guesses()
        batches = self.model.schedule() if len(answered) or (tasks["known"] != UNKNOWN).any() else []
        # One sweep of every row is enough to ask by, so workers need not wait for the rest.
        once = self.model.batches_a_sweep
        yield from self._fit(batches[:once])
        self.ready = True
        yield from self._fit(batches[once:])

    def _lay_out(self, tasks: Array) -> None:
        grid = self.grid
        self.task_at = np.zeros(grid.shape, np.int64)
        self.task_at[grid.rows, grid.columns] = self.task_ids
        self.askable = grid.mask(tasks["status"] != Task.Status.CLOSED)
        self.model = grid.new_model()
        self.model.settled[grid.rows, grid.columns] = tasks["known"]

    def _fit(self, batches: list[Array]) -> Steps:
        for rows in batches:
            self.model.estimate(rows)
            self.planner.weigh(rows)
            yield len(rows) * self.grid.shape[1]

    def _on_grid(self, answers: AnswerArrays) -> GridAnswers:
        at = np.searchsorted(self.task_ids, answers.tasks)
        return GridAnswers(self.grid.rows[at], self.grid.columns[at], answers.workers, answers.labels)

    def _read_gold(self, campaign: Campaign) -> None:
        if not campaign.trusted:
            checks, labels = answer_arrays.read_gold([campaign.pk], self.grid.feature_ids.tolist())
            self.model.set_gold(checks.workers, checks.labels, right_labels(checks, labels))

    def _read_guesses(self) -> Steps:
        probabilities = np.zeros_like(self.model.probabilities)
        for start in range(0, len(self.task_ids), CHUNK_ROWS):
            if given := predictions.read(self.task_ids[start : start + CHUNK_ROWS]):
                entries = np.searchsorted(self.task_ids, list(given))
                probabilities[self.grid.rows[entries], self.grid.columns[entries]] = list(given.values())
            yield 2 * len(given)
        self.planner.guesses = Guesses(probabilities)

"""A lean campaign's part of its update: learning from the new answers, and opening the entries in doubt."""

import numpy as np
from django.db.models import Count, F, IntegerField, Max, Q, Sum, Value
from django.db.models.functions import Coalesce, Greatest
from django.utils.translation import gettext

from annotation.lean import audit
from annotation.lean.entries import Grid, right_labels
from annotation.lean.inference import GridAnswers, Planner
from annotation.lean.inference.grid import CHANGE, UNKNOWN, Array
from annotation.lean.inference.guesses import Guesses
from annotation.lean.inference.planning import DOUBT_A_SECOND
from annotation.models import Member, Survey
from crowd.answers import answer_arrays
from crowd.campaigns import predictions
from crowd.leasing import slots
from crowd.models import HAS_FREE_SLOT, Assignment, Campaign, Task
from crowd.quality import gold_stock
from kataribe.core.db.bulk import CHUNK_ROWS, by_amount
from kataribe.core.files.exports import batched
from kataribe.core.jobs.progress import Progress

# Few sentences are open at a time, so that later ones profit from the answers to earlier ones.
_FEWEST_OPEN, _MOST_OPEN, _OPEN_SHARE, _OPEN_FOR_A_WORKER = 10, 200, 0.25, 3
_GOLD_ANSWERS, _GOLD_FROM = 2, 0.99
_CAMPAIGNS_KEPT = 4

# This process keeps what it has learnt between updates. The database alone is enough to rebuild it.
_learners: dict[int, "_Learner"] = {}


def update(survey: Survey, campaign: Campaign, progress: Progress) -> None:
    """Open the entries that are worth one more answer. When there are none, audit the result."""
    outline = _outline(survey, campaign)
    learner = _learners.pop(campaign.pk, None)
    if learner is None or learner.outline != outline or learner.seen > campaign.changes:
        tasks = campaign.tasks.filter(adaptive=True).exclude(status=Task.Status.VOID)
        rows = answer_arrays.read_tasks(tasks, "item", "question", "status")
        if not len(rows):
            return
        learner = _Learner(rows, campaign, outline, progress)
    learner.ask(survey, campaign, progress)
    _learners[campaign.pk] = learner
    for oldest in list(_learners)[:-_CAMPAIGNS_KEPT]:
        del _learners[oldest]


def _outline(survey: Survey, campaign: Campaign) -> tuple[object, ...]:
    """Return something that differs whenever the campaign's entries or predictions do."""
    in_use = survey.members.filter(verdict=Member.Verdict.PASSED, sentence__excluded=False)
    members = in_use.aggregate(
        Count("pk"), Sum("pk"), Max("pk"), edited=Sum("pk", filter=Q(sentence__superseded=True))
    )
    unpublished = survey.members.filter(synced=False).count()
    settings = campaign.created, campaign.quota, survey.features.count(), predictions.version(campaign)
    return *settings, unpublished, *members.values()


class _Learner:
    def __init__(
        self, tasks: Array, campaign: Campaign, outline: tuple[object, ...], progress: Progress
    ) -> None:
        self.outline, self.seen, self.task_ids = outline, -1, tasks["pk"]
        self.grid = grid = Grid(tasks["item"], tasks["question"])
        self.task_at = np.zeros(grid.shape, np.int64)
        self.task_at[grid.rows, grid.columns] = self.task_ids
        self.askable = grid.mask(tasks["status"] != Task.Status.CLOSED)
        self.model = grid.new_model()
        if len(self._read_answers(campaign)):
            self.model.fit(lambda done, total: progress(gettext("Fitting the model"), done, total))
        self.planner = Planner(self.model, grid.sentences, campaign.quota, guesses=self._guesses(campaign))
        self.fitted = True  # No answer has come since every row was last estimated.

    def ask(self, survey: Survey, campaign: Campaign, progress: Progress) -> None:
        changed = self._read_answers(campaign)
        self.fitted &= not len(changed)
        open_rows, under_way, workers = self._rows_asked(campaign)
        sentences = self.grid.sentences
        supply = max(_FEWEST_OPEN, min(_MOST_OPEN, int(_OPEN_SHARE * sentences.max())))
        room = max(0, max(supply, _OPEN_FOR_A_WORKER * workers) - len(np.unique(sentences[under_way])))
        askable = self.askable & (self.model.settled == UNKNOWN) & ~open_rows[:, None]
        self.planner.doubt_a_second = DOUBT_A_SECOND / 2 ** audit.effort(survey)
        wanted = self.planner.choose(changed, askable, under_way, room)
        if not campaign.trusted:
            self._offer_gold(campaign, changed)
        while not (wanted.any() or open_rows.any()):
            if not self.fitted:
                self.model.fit(lambda done, total: progress(gettext("Fitting the model"), done, total))
                self.fitted = True
            wanted = self.planner.choose_among_all(askable, room)
            if wanted.any() or not self._audit(survey, campaign):
                break
            self.planner.doubt_a_second = DOUBT_A_SECOND / 2 ** audit.effort(survey)
        self._open(campaign, wanted)

    def _guesses(self, campaign: Campaign) -> Guesses | None:
        if not (predictions.version(campaign) and (given := predictions.read(self.task_ids))):
            return None
        entries = np.searchsorted(self.task_ids, list(given))
        probabilities = np.zeros_like(self.model.probabilities)
        probabilities[self.grid.rows[entries], self.grid.columns[entries]] = list(given.values())
        return Guesses(probabilities)

    def _read_answers(self, campaign: Campaign) -> Array:
        """Take in the tasks whose answers have changed since the last update, and return their rows."""
        if self.seen == campaign.changes:
            return np.zeros(0, np.int64)
        changed = campaign.tasks.filter(changed__gt=max(self.seen, 0), adaptive=True)
        tasks = answer_arrays.read_tasks(changed.annotate(known=Coalesce("gold", Value(UNKNOWN))), "known")
        tasks = tasks[np.isin(tasks["pk"], self.task_ids)]
        self.seen, grid = campaign.changes, self.grid
        if not len(tasks):
            return np.zeros(0, np.int64)
        entries = np.searchsorted(self.task_ids, tasks["pk"])
        self.model.settled[grid.rows[entries], grid.columns[entries]] = tasks["known"]
        answers = answer_arrays.read_answers(tasks["pk"])
        at = np.searchsorted(self.task_ids, answers.tasks)
        given = GridAnswers(grid.rows[at], grid.columns[at], answers.workers, answers.labels)
        self.model.replace_answers(grid.mask(entries), given)
        if not campaign.trusted:
            checks, labels = answer_arrays.read_gold([campaign.pk], grid.feature_ids.tolist())
            self.model.set_gold(checks.workers, checks.labels, right_labels(checks, labels))
        return np.unique(grid.rows[entries])

    def _rows_asked(self, campaign: Campaign) -> tuple[Array, Array, int]:
        """Return masks of the rows that wait for answers and of those that will soon have them.

        A follow-up may wait long for somebody new, so it holds up no other row. The number is of the workers.
        """
        free = list(campaign.tasks.filter(HAS_FREE_SLOT, adaptive=True).values_list("item", "answered"))
        leases = Assignment.objects.filter(campaign=campaign, state=Assignment.State.HELD)
        held = list(leases.filter(task__adaptive=True).values_list("task__item", "enrollment"))
        follow_ups = {item for item, answered in free if answered}
        soon = {item for item, _ in free} - follow_ups | {item for item, _ in held}
        under_way = np.isin(self.grid.argument_ids, list(soon))
        open_rows = under_way | np.isin(self.grid.argument_ids, list(follow_ups))
        return open_rows, under_way, len({worker for _, worker in held})

    def _open(self, campaign: Campaign, wanted: Array) -> None:
        """Ask for one answer more than the model has seen, so that a repeat of this asks for nothing."""
        quotas = dict(
            zip(self.task_at[wanted].tolist(), (self.model.counts[wanted] + 1).tolist(), strict=True)
        )
        if not quotas:
            return
        with slots.locked(campaign.pk) as locked:  # In one step, so that no worker gets half a screen.
            for quota, task_ids in by_amount(quotas):
                for batch in batched(task_ids, CHUNK_ROWS):
                    still_open = Task.objects.filter(pk__in=batch, status=Task.Status.OPEN)
                    room = Greatest(quota, F("answered") + F("held"), output_field=IntegerField())
                    slots.resize(locked, list(still_open.values_list("pk", flat=True)), room)

    def _offer_gold(self, campaign: Campaign, rows: Array) -> None:
        changes = self.model.probabilities[rows][..., CHANGE]
        sure = (changes.max(axis=2) >= _GOLD_FROM) & (self.model.counts[rows] >= _GOLD_ANSWERS)
        task_ids, labels = self.task_at[rows][sure], changes.argmax(axis=2)[sure]
        gold_stock.add(campaign, zip(task_ids.tolist(), labels.tolist(), strict=True))

    def _audit(self, survey: Survey, campaign: Campaign) -> bool:
        """Begin or judge the audit once nothing else is wanted. Return whether the campaign must ask more."""
        undecided = survey.members.filter(
            verdict=Member.Verdict.PENDING, sentence__excluded=False, sentence__superseded=False
        )
        if not survey.audit_size or undecided.exists():
            return False
        probabilities = self.model.probabilities[self.grid.rows, self.grid.columns]
        if not survey.audit:
            asked = (self.askable & (self.model.settled == UNKNOWN))[self.grid.rows, self.grid.columns]
            audit.begin(survey, self.task_ids[asked], probabilities[asked])
        elif not campaign.tasks.filter(audit=True, quota__gt=F("answered")).exists():
            return audit.judge(survey, self.task_ids, probabilities.argmax(axis=1))
        return False

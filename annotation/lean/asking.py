"""A lean campaign's part of its update: learning from the new answers, and opening the entries in doubt."""

from typing import NamedTuple

import numpy as np
from django.db.models import Count, F, Max, Q, Sum

from annotation.lean import audit
from annotation.lean.inference.grid import CHANGE, UNKNOWN, Array
from annotation.lean.inference.planning import DOUBT_A_SECOND
from annotation.lean.learning import Learner
from annotation.models import Member, Survey
from crowd.campaigns import predictions
from crowd.leasing import slots
from crowd.models import HAS_FREE_SLOT, Allocation, Assignment, Campaign, Task
from crowd.quality import gold_stock
from kataribe.core.db.bulk import CHUNK_ROWS, by_amount
from kataribe.core.files.table_writing import batched

ENTRIES_AN_UPDATE = 40_000  # How much of the work on the whole campaign one update takes on.
# Few sentences are open at a time, so that later ones profit from the answers to earlier ones.
_FEWEST_OPEN, _MOST_OPEN, _OPEN_SHARE, _OPEN_FOR_A_WORKER = 10, 200, 0.25, 3
_OPENED_AT_ONCE = 50  # More are opened only in proportion to the new answers.
_GOLD_ANSWERS, _GOLD_FROM = 2, 0.99
_CAMPAIGNS_KEPT = 16

_askers: dict[int, "_Asker"] = {}  # This process keeps what it has learnt between updates.


class _Outline(NamedTuple):
    """What a learner is loaded from. It differs whenever the campaign's entries or predictions do."""

    features: int
    predictions: int
    members: tuple[int | None, ...]


def update(survey: Survey, campaign: Campaign) -> bool:
    """Open the entries that are worth one more answer, or audit the result when there are none.

    Return False if work is left for the next update.
    """
    outline, asker = _outline(survey, campaign), _askers.pop(campaign.pk, None)
    # A restored backup, or a new campaign with a deleted one's id, has nothing to do with what was learnt.
    if asker is None or asker.created != campaign.created or asker.learner.seen > campaign.changes:
        asker = _Asker(campaign, outline)
    caught_up = asker.update(survey, campaign, outline)
    _askers[campaign.pk] = asker
    for oldest in list(_askers)[:-_CAMPAIGNS_KEPT]:
        del _askers[oldest]
    return caught_up


def forget(campaign: Campaign) -> None:
    _askers.pop(campaign.pk, None)


def _outline(survey: Survey, campaign: Campaign) -> _Outline:
    in_use = survey.members.filter(verdict=Member.Verdict.PASSED, sentence__excluded=False)
    members = in_use.aggregate(
        Count("pk"), Sum("pk"), Max("pk"), edited=Sum("pk", filter=Q(sentence__superseded=True))
    )
    unpublished = survey.members.filter(synced=False).count()
    return _Outline(survey.features.count(), predictions.version(campaign), (unpublished, *members.values()))


class _Asker:
    """Asks by one learner, and meanwhile loads its successor if that one is out of date."""

    def __init__(self, campaign: Campaign, outline: _Outline) -> None:
        self.created, self.outline = campaign.created, outline  # The outline is that of the newest learner.
        self.learner = Learner(campaign, bool(outline.predictions))
        self.successor: Learner | None = None
        self.chosen_at = 0  # The campaign's `changes` when entries were last chosen, or 0 to choose again.
        self.runs_short = True  # It found less to ask than there was room for.

    def update(self, survey: Survey, campaign: Campaign, outline: _Outline) -> bool:
        if self._needs_successor(outline) and not (self.successor or self.learner.steps):
            self.outline, self.successor = outline, Learner(campaign, bool(outline.predictions))
        spare = (self.successor or self.learner).work(ENTRIES_AN_UPDATE * (1 if self.learner.ready else 2))
        if self.successor and not self.successor.steps:
            self.learner, self.successor, self.chosen_at = self.successor, None, 0
        if self.learner.ready:
            self._ask(survey, campaign, spare, is_current=outline == self.outline and not self.successor)
        chooses_again = self.learner.ready and not self.chosen_at
        return not (chooses_again or self.successor or self.learner.steps or self._needs_successor(outline))

    def _needs_successor(self, outline: _Outline) -> bool:
        """Return whether a new learner should be loaded.

        Screening passes sentences all the time, so new ones wait while there is enough else to ask.
        """
        if self.learner.ready and self.learner.model.is_outgrown:
            return True
        if outline._replace(members=self.outline.members) != self.outline:
            return True
        return outline != self.outline and self.runs_short

    def _ask(self, survey: Survey, campaign: Campaign, spare: int, is_current: bool) -> None:
        learner, planner, sentences = self.learner, self.learner.planner, self.learner.grid.sentences
        changed = learner.read_changes(campaign)
        open_rows, under_way, workers = self._rows_asked(campaign)
        supply = max(_FEWEST_OPEN, min(_MOST_OPEN, int(_OPEN_SHARE * sentences.max())))
        room = max(0, max(supply, _OPEN_FOR_A_WORKER * workers) - len(np.unique(sentences[under_way])))
        room = min(room, max(_OPENED_AT_ONCE, _OPEN_FOR_A_WORKER * len(np.unique(sentences[changed]))))
        undecided = (
            learner.askable & (learner.model.settled == UNKNOWN) & (learner.model.counts < campaign.quota)
        )
        askable = undecided & ~open_rows[:, None]
        planner.doubt_a_second = DOUBT_A_SECOND / 2 ** audit.effort(survey)
        wanted = np.zeros_like(askable)
        if self.chosen_at != campaign.changes:
            self.chosen_at, wanted = campaign.changes, planner.choose(changed, askable, under_way, room)
            self.runs_short = len(np.unique(sentences[wanted.any(axis=1)])) < room
        if not campaign.trusted:
            self._offer_gold(campaign, changed)
        while is_current and not (wanted.any() or open_rows.any()):
            learner.refit()
            learner.work(spare)
            if learner.steps:
                break
            if learner.fitted:
                wanted = planner.choose_among_all(askable, room)
                if wanted.any() or not self._audit(survey, campaign):
                    break
                planner.doubt_a_second = DOUBT_A_SECOND / 2 ** audit.effort(survey)
        self._open(campaign, wanted)
        doubted = planner.in_doubt(undecided)
        untouched = doubted.any(axis=1) & ~learner.model.counts.any(axis=1)
        # Whoever is here may be unable to answer follow-ups, and then no answer would call for more.
        if wanted.any() and (untouched & ~open_rows).any() and not wanted[untouched].any():
            self.chosen_at = 0
        sure = len(learner.task_ids) - np.count_nonzero(doubted)
        with slots.locked(campaign.pk):
            Allocation.objects.update_or_create(
                campaign=campaign, defaults={"seen": campaign.changes, "basis": [], "sure": int(sure)}
            )

    def _rows_asked(self, campaign: Campaign) -> tuple[Array, Array, int]:
        """Return masks of the rows that wait for answers and of those that will soon have them.

        A follow-up may wait long for somebody new, so it holds up no other row. The number is of the workers.
        """
        free = list(campaign.tasks.filter(HAS_FREE_SLOT, adaptive=True).values_list("item", "answered"))
        leases = Assignment.objects.filter(campaign=campaign, state=Assignment.State.HELD)
        held = list(leases.filter(task__adaptive=True).values_list("task__item", "enrollment"))
        follow_ups = {item for item, answered in free if answered}
        soon = {item for item, _ in free} - follow_ups | {item for item, _ in held}
        under_way = np.isin(self.learner.grid.argument_ids, list(soon))
        open_rows = under_way | np.isin(self.learner.grid.argument_ids, list(follow_ups))
        return open_rows, under_way, len({worker for _, worker in held})

    def _open(self, campaign: Campaign, wanted: Array) -> None:
        """Ask for one answer more than the model has seen, so that a repeat of this asks for nothing."""
        task_ids, counts = self.learner.task_at[wanted], self.learner.model.counts[wanted]
        if not len(task_ids):
            return
        quotas, opened = dict(zip(task_ids.tolist(), (counts + 1).tolist(), strict=True)), 0
        with slots.locked(campaign.pk) as locked:  # In one step, so that no worker gets half a screen.
            for quota, group in by_amount(quotas):
                opened += sum(slots.set_quota(locked, batch, quota) for batch in batched(group, CHUNK_ROWS))
        if opened < len(quotas):  # A sentence was taken out after the learner was loaded.
            gone = Task.objects.filter(pk__in=quotas).exclude(status=Task.Status.OPEN)
            self.learner.askable[wanted] = ~np.isin(task_ids, list(gone.values_list("pk", flat=True)))
            self.chosen_at, self.runs_short = 0, True

    def _offer_gold(self, campaign: Campaign, rows: Array) -> None:
        changes = self.learner.model.probabilities[rows][..., CHANGE]
        sure = (changes.max(axis=2) >= _GOLD_FROM) & (self.learner.model.counts[rows] >= _GOLD_ANSWERS)
        task_ids, labels = self.learner.task_at[rows][sure], changes.argmax(axis=2)[sure]
        gold_stock.add(campaign, zip(task_ids.tolist(), labels.tolist(), strict=True))

    def _audit(self, survey: Survey, campaign: Campaign) -> bool:
        """Begin or judge the audit once nothing else is wanted. Return whether the campaign must ask more."""
        if not survey.audit_size or survey.is_being_screened():
            return False
        learner = self.learner
        places = learner.grid.rows, learner.grid.columns
        probabilities = learner.model.probabilities[places]
        if not survey.audit:
            asked = (learner.askable & (learner.model.settled == UNKNOWN))[places]
            audit.begin(survey, learner.task_ids[asked], probabilities[asked])
        elif not campaign.tasks.filter(audit=True, quota__gt=F("answered")).exists():
            return audit.judge(survey, learner.task_ids, probabilities.argmax(axis=1))
        return False

"""Which sentences a survey holds, and keeping each one's tasks in step with its verdict."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext

from annotation import features
from annotation.models import Argument, Member, Sentence, Survey
from crowd.campaigns import lifecycle
from crowd.leasing import slots
from crowd.models import Campaign, Task
from kataribe.core.db import locks
from kataribe.core.db.bulk import CHUNK_ROWS, insert, refresh_statistics, writing
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import Progress

# Tasks go out in blocks of this many sentences, one feature at a time: a worker keeps one question for a
# stretch, and a block's entries are finished before the next is begun.
_BLOCK = 10
_SPREAD = F("pk") * 2654435761 % 2**32  # Steps of the golden ratio: even, and the same every time.
_RUNS = 2000
# In this order the built-in features fill four screens, and no group is split between two of them.
_ON_SCREENS = [
    *("form", "position", "relation"),
    *("emotion", "sensation", "evaluation"),
    *("quantity", "density", "colour"),
    *("touch", "smell", "sound", "taste", "other"),
]


def earlier_verdicts(sentences: QuerySet[Sentence]) -> dict[int, str]:
    """Return each sentence's latest verdict that was paid for, or given by an admin."""
    judged = Member.objects.filter(sentence__in=sentences, judge__in=[Member.Judge.CROWD, Member.Judge.ADMIN])
    return dict(
        judged.exclude(verdict=Member.Verdict.PENDING).order_by("pk").values_list("sentence", "verdict")
    )


def askable(sentences: QuerySet[Sentence], cases: Sequence[str], limit: int | None) -> QuerySet[Sentence]:
    """Return the sentences with an argument in one of the cases. A limit takes an even spread of them."""
    fitting = sentences.filter(Exists(Argument.objects.filter(sentence=OuterRef("pk"), case__in=cases)))
    return fitting if limit is None else Sentence.objects.filter(pk__in=fitting.order_by(_SPREAD)[:limit])


def add(survey: Survey, sentences: QuerySet[Sentence], limit: int | None = None) -> int:
    """Add sentences to a survey, and return how many were new."""
    sentences = askable(sentences.exclude(members__survey=survey), survey.cases, limit)
    with slots.locked(survey.pk) as campaign:
        new = dict(sentences.values_list("pk", "language"))
        if not new:
            return 0
        verdicts = earlier_verdicts(sentences) if survey.screening else {}

        def start(sentence: int) -> tuple[str, str]:
            if sentence in verdicts:
                return verdicts[sentence], Member.Judge.EARLIER
            if survey.screening:
                return Member.Verdict.PENDING, Member.Judge.CROWD
            return Member.Verdict.PASSED, Member.Judge.NOBODY

        rows = [(survey.pk, pk, *map(str, start(pk)), False) for pk in _shuffled(sorted(new))]
        insert(Member, ("survey", "sentence", "verdict", "judge", "synced"), rows)
        lifecycle.replan(campaign, languages=sorted({*campaign.languages, *new.values()}))
    return len(new)


def _shuffled(sentence_ids: list[int]) -> list[int]:
    """Shuffle sentences, so that one verb's are apart and a half-finished campaign is a fair sample.

    Beyond `_RUNS` sentences, runs of neighbours are shuffled and dealt out a block at a time, so that
    publishing writes to a few places in each index and not to all of it.
    """
    runs = list(batched(sentence_ids, math.ceil(len(sentence_ids) / _RUNS)))
    random.Random(0).shuffle(runs)
    return [pk for dealt in batched(runs, _BLOCK) for block in zip_longest(*dealt) for pk in block if pk]


def refresh(sentence: Sentence, successor: Sentence | None = None) -> None:
    """Carry an exclusion, a restoration or an edit into the campaigns. A complete one stays complete."""
    members = Member.objects.filter(sentence__in=filter(None, [sentence, successor])).select_related("survey")
    campaign_ids = list(members.values_list("survey", flat=True))
    with writing(), locks.hold(locks.Lock.CAMPAIGN, campaign_ids):
        locked = Campaign.objects.in_bulk(campaign_ids)
        for member in members.filter(survey__in=locked).order_by("pk"):
            campaign = locked[member.survey_id]
            _sync(campaign, member.survey, [member.pk])
            if campaign.completed:
                slots.note_change(campaign)
                continue
            lifecycle.replan(campaign)
            if successor and member.sentence_id == sentence.pk:
                add(member.survey, Sentence.objects.in_use().filter(pk=successor.pk))
                campaign.refresh_from_db()


def override(member: Member, verdict: str) -> None:
    with slots.locked(member.survey_id) as campaign:
        Member.objects.filter(pk=member.pk).update(verdict=verdict, judge=Member.Judge.ADMIN)
        lifecycle.replan(campaign)
        _sync(campaign, member.survey, [member.pk])


def sync_all(survey: Survey, progress: Progress) -> None:
    waiting = list(survey.members.filter(synced=False).order_by("pk").values_list("pk", flat=True))
    size = _BLOCK * max(1, CHUNK_ROWS // (_BLOCK * 2 * survey.features.count()))
    for number, member_ids in enumerate(batched(waiting, size)):
        progress(gettext("Publishing tasks"), number * size, len(waiting))
        with slots.locked(survey.pk, bulk=len(waiting) > size) as campaign:
            # A command and a job worker may both be publishing.
            if Member.objects.filter(pk__in=member_ids, synced=False).exists():
                _sync(campaign, survey, member_ids)
    if waiting:
        refresh_statistics(Task)


def _statuses(
    verdict: str, judge: str, excluded: bool, superseded: bool, complete: bool
) -> tuple[Task.Status, Task.Status]:
    """Return the status of a sentence's screening task and of its feature tasks."""
    asking = not (excluded or superseded or complete)
    screening = Task.Status.OPEN if asking and judge == Member.Judge.CROWD else Task.Status.CLOSED
    if excluded or verdict != Member.Verdict.PASSED:
        return screening, Task.Status.VOID
    return screening, Task.Status.OPEN if asking else Task.Status.CLOSED


def _set_status(campaign: Campaign, questions: list[int], items: list[int], status: Task.Status) -> None:
    # While publishing there are none. The sum keeps the database on the index of items.
    of_campaign = Task.objects.alias(owner=F("campaign") + 0).filter(owner=campaign.pk)
    if not of_campaign.filter(item__in=items).exists():
        return
    tasks = Task.objects.filter(campaign=campaign, question__in=questions, item__in=items)
    if status == Task.Status.OPEN:
        lifecycle.set_status(
            campaign, tasks.filter(gold__isnull=False).exclude(status=status), Task.Status.SETTLED
        )
        tasks = tasks.filter(gold=None)
    lifecycle.set_status(campaign, tasks, status)


def _sync(campaign: Campaign, survey: Survey, member_ids: list[int]) -> None:
    members = Member.objects.filter(pk__in=member_ids)
    arguments = defaultdict(list)
    chosen = Argument.objects.filter(sentence__in=members.values("sentence"), case__in=survey.cases)
    for sentence, item in chosen.order_by("pk").values_list("sentence", "pk"):
        arguments[sentence].append(item)

    wholes: dict[Task.Status, list[tuple[int, str]]] = defaultdict(list)
    parts: dict[Task.Status, list[list[tuple[int, str]]]] = defaultdict(list)
    columns = (
        "sentence__item",
        "sentence__language",
        "verdict",
        "judge",
        "sentence__excluded",
        "sentence__superseded",
    )
    complete = campaign.completed is not None
    rows = members.order_by("pk").values_list("sentence", *columns)
    for sentence, item, language, verdict, judge, excluded, superseded in rows:
        screening_status, feature_status = _statuses(verdict, judge, excluded, superseded, complete)
        wholes[screening_status].append((item, language))
        parts[feature_status].append([(argument, language) for argument in arguments[sentence]])

    screening = features.screening_question().pk
    questions = list(survey.features.values_list("pk", flat=True))
    for status, items in wholes.items():
        _set_status(campaign, [screening], [item for item, _ in items], status)
    for status, groups in parts.items():
        _set_status(campaign, questions, [item for group in groups for item, _ in group], status)
    lifecycle.add_tasks(campaign, [(screening, *whole) for whole in wholes[Task.Status.OPEN]], adaptive=False)
    if campaign.lean:  # A screen is a run of one participant's tasks, with related features together.
        group_of = dict(survey.features.values_list("pk", "group"))
        questions.sort(key=lambda pk: (_ON_SCREENS.index(group_of[pk]), pk))
        chance = random.Random(member_ids[0])
        for group in parts[Task.Status.OPEN]:  # If subjects came first, gold about an object would stand out.
            chance.shuffle(group)
        tasks = [(pk, *part) for group in parts[Task.Status.OPEN] for part in group for pk in questions]
    else:
        tasks = _in_blocks(parts[Task.Status.OPEN], questions)
    lifecycle.add_tasks(campaign, tasks, adaptive=True)
    # A sentence that came back into a complete campaign is asked only if an admin opens the campaign again.
    members.update(synced=not complete)


def _in_blocks(sentences: list[list[tuple[int, str]]], questions: list[int]) -> list[tuple[int, int, str]]:
    """Return the tasks for each sentence's participants, a block at a time and one feature after another."""
    tasks, chance = [], random.Random(0)
    for block in batched(sentences, _BLOCK):
        together = [part for group in block for part in group]
        for question in questions:
            # If a sentence's arguments came in pairs, a gold question would stand out by coming alone.
            chance.shuffle(together)
            tasks += [(question, *part) for part in together]
    return tasks

import secrets
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import get_language

from kataribe.core import addresses

MAX_QUOTA = 1000
HAS_FREE_SLOT = Q(quota__gt=F("answered") + F("held"))


def _invite() -> str:
    return secrets.token_hex(12)


def _pseudonym() -> str:
    return f"w-{secrets.token_hex(6)}"


class Question(models.Model):
    """What is asked. An answer stores its place in `choices`, so they never change."""

    key = models.SlugField(max_length=50, unique=True)
    choices = models.JSONField()
    wording = models.JSONField(help_text="By language: name, question, explanation and the choices' labels.")

    @property
    def local(self) -> dict[str, Any]:
        return self.worded_in(get_language() or "en")

    def worded_in(self, language: str) -> dict[str, Any]:
        wording: dict[str, dict[str, Any]] = self.wording
        return wording.get(language) or wording["en"]


class Item(models.Model):
    """What a question is about: a text with a highlighted span, which may be empty. Never changed."""

    text = models.TextField()
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(start__lte=F("end")), name="item_span_in_order")]


class Campaign(models.Model):
    name = models.CharField(max_length=100, unique=True)
    invite = models.CharField(max_length=32, unique=True, default=_invite)
    languages = models.JSONField(default=list)
    quota = models.PositiveSmallIntegerField(help_text="Answers a task; the most, in an adaptive campaign.")
    minimum = models.PositiveSmallIntegerField(null=True, help_text="Set when the campaign is adaptive.")
    trusted = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    resizing = models.BooleanField(default=False, help_text="The quota has not reached every task yet.")
    expecting = models.BooleanField(default=True, help_text="More tasks may come.")
    changes = models.BigIntegerField(default=1, help_text="Rises with every answer and change of plan.")
    reviewed = models.BigIntegerField(default=0, help_text="The value of `changes` last acted on.")
    next_review = models.DateTimeField(null=True)
    created = models.DateTimeField(auto_now_add=True)
    completed = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(condition=Q(quota__range=(1, MAX_QUOTA)), name="campaign_quota_in_range"),
            models.CheckConstraint(
                condition=Q(minimum=None) | Q(minimum__gte=1, minimum__lte=F("quota")),
                name="campaign_minimum_within_quota",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    @property
    def link(self) -> str:
        return addresses.absolute(reverse("join", args=[self.invite]))

    @property
    def state(self) -> str:
        if self.completed:
            return "complete"
        if self.paused:
            return "paused"
        return "running" if self.reviewed else "publishing"


class Task(models.Model):
    """One question about one item. Workers are given tasks in the order of their ids."""

    class Status(models.IntegerChoices):
        OPEN = 0
        CLOSED = 1, "No longer asked; its answers count"
        VOID = 2, "No longer asked; its answers are left out"

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="tasks")
    question = models.ForeignKey(Question, models.PROTECT, db_index=False)
    item = models.ForeignKey(Item, models.PROTECT)
    language = models.CharField(max_length=10)
    status = models.PositiveSmallIntegerField(choices=Status, default=Status.OPEN)
    adaptive = models.BooleanField(default=False, help_text="The stopping rule may set its quota.")
    quota = models.PositiveIntegerField()
    answered = models.PositiveIntegerField(default=0)
    held = models.PositiveIntegerField(default=0)
    changed = models.BigIntegerField(default=0, help_text="The campaign's `changes` at its last answer.")
    gold = models.PositiveSmallIntegerField(null=True, help_text="The known answer's place in the choices.")

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "id"], condition=HAS_FREE_SLOT, name="task_with_free_slot")
        ]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "question", "item"], name="task_asked_once"),
            # Imported answers may exceed the quota; a lease never does.
            models.CheckConstraint(
                condition=Q(held=0) | Q(quota__gte=F("answered") + F("held")), name="task_leased_within_quota"
            ),
            models.CheckConstraint(condition=Q(status=0) | Q(quota=0), name="task_not_open_wants_nothing"),
        ]


class Worker(models.Model):
    name = models.CharField(max_length=200, unique=True, default=_pseudonym)
    digest = models.CharField(
        max_length=64, blank=True, help_text="Of the browser's secret, if there is one."
    )
    simulated = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(simulated=True), name="worker_simulated")]


class Enrollment(models.Model):
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="enrollments", db_index=False)
    worker = models.ForeignKey(Worker, models.PROTECT, related_name="enrollments")
    language = models.CharField(max_length=10, blank=True, help_text="Empty for a worker who reads them all.")
    cursor = models.BigIntegerField(default=0, help_text="No task up to this id is on offer to the worker.")
    answered = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "worker"], name="worker_enrols_once")]


class Assignment(models.Model):
    """A lease, which becomes the answer."""

    class State(models.IntegerChoices):
        HELD = 0
        LAPSED = 1
        COUNTED = 2
        SURPLUS = 3, "Came late to a full task"

    campaign = models.ForeignKey(Campaign, models.PROTECT, db_index=False)
    task = models.ForeignKey(Task, models.PROTECT, related_name="assignments", db_index=False)
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, db_index=False)
    state = models.PositiveSmallIntegerField(choices=State)
    expires = models.DateTimeField(null=True)
    label = models.PositiveSmallIntegerField(null=True)
    revision = models.BigIntegerField(db_default=0)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "expires"], condition=Q(state=0), name="lease_by_expiry"),
            models.Index(fields=["enrollment"], condition=Q(state=0), name="lease_by_worker"),
            models.Index(fields=["campaign", "task"], condition=Q(state=3), name="surplus_answer"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["task", "enrollment"], name="one_answer_a_worker"),
            models.CheckConstraint(
                condition=Q(state__lte=1, label=None, expires__isnull=False)
                | Q(state__in=[2, 3], label__isnull=False),
                name="only_answers_have_labels",
            ),
        ]


ANSWERED = (Assignment.State.COUNTED, Assignment.State.SURPLUS)

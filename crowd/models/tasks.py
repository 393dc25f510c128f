"""Campaigns, and the questions, items and tasks that they ask."""

import secrets
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import get_language

from kataribe.core.web import addresses

MAX_QUOTA = 1000
HAS_FREE_SLOT = Q(quota__gt=F("answered") + F("held"))


def new_invite() -> str:
    return secrets.token_hex(12)


class Question(models.Model):
    """What is asked. An answer stores its place in `choices`, so they never change."""

    key = models.SlugField(max_length=50, unique=True)
    choices = models.JSONField()
    wording = models.JSONField(help_text="By language: name, question, explanation and the choices' labels.")
    spellings = models.JSONField(default=dict, help_text="By choice: other words for it, between spaces.")
    confused = models.JSONField(default=list, help_text="The places of choices that careful people confuse.")
    group = models.CharField(
        max_length=50,
        blank=True,
        db_default="",
        help_text="Questions of one group share a screen if they can.",
    )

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

    @property
    def before(self) -> str:
        return self.text[: self.start]

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]

    @property
    def after(self) -> str:
        return self.text[self.end :]


class Campaign(models.Model):
    name = models.CharField(max_length=100, unique=True)
    invite = models.CharField(max_length=32, unique=True, default=new_invite)
    languages = models.JSONField(default=list)
    quota = models.PositiveSmallIntegerField(help_text="Answers a task; the most, in an adaptive campaign.")
    minimum = models.PositiveSmallIntegerField(null=True, help_text="Set when the campaign is adaptive.")
    lean = models.BooleanField(
        default=False, db_default=False, help_text="An item's adaptive tasks are asked together, on screens."
    )
    reuses = models.BooleanField(
        default=False, db_default=False, help_text="Answers that other campaigns hold count here too."
    )
    matched = models.BigIntegerField(
        default=0, db_default=0, help_text="Tasks up to this id have been looked for in other campaigns."
    )
    trusted = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    resizing = models.BooleanField(default=False, help_text="The quota has not reached every task yet.")
    expecting = models.BooleanField(default=True, help_text="More tasks may come.")
    changes = models.BigIntegerField(default=1, help_text="Rises with every answer and change of plan.")
    changes_seen = models.BigIntegerField(default=0, help_text="The value of `changes` last acted on.")
    next_update = models.DateTimeField(null=True)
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
        return reverse(settings.CAMPAIGN_URL, args=[self.pk])

    @property
    def link(self) -> str:
        return addresses.absolute(reverse("join", args=[self.invite]))

    @property
    def state(self) -> str:
        if self.completed:
            return "complete"
        if self.paused:
            return "paused"
        return "running" if self.changes_seen else "publishing"


class Task(models.Model):
    """One question about one item. Workers are given tasks in the order of their ids."""

    class Status(models.IntegerChoices):
        OPEN = 0
        CLOSED = 1, "No longer asked; its answers count"
        SETTLED = 2, "No longer asked, since an admin gave the answer"
        VOID = 3, "No longer asked; its answers are left out"

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="tasks")
    question = models.ForeignKey(Question, models.PROTECT, db_index=False)
    item = models.ForeignKey(Item, models.PROTECT)
    language = models.CharField(max_length=10)
    status = models.PositiveSmallIntegerField(choices=Status, default=Status.OPEN)
    adaptive = models.BooleanField(default=False, help_text="The stopping rule may set its quota.")
    audit = models.BooleanField(
        default=False,
        db_default=False,
        help_text="It asks again, on a screen of its own, to check the saving.",
    )
    quota = models.PositiveIntegerField()
    answered = models.PositiveIntegerField(default=0)
    held = models.PositiveIntegerField(default=0)
    changed = models.BigIntegerField(default=0, help_text="The campaign's `changes` at its last answer.")
    gold = models.PositiveSmallIntegerField(null=True, help_text="The known answer's place in the choices.")

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "id"], condition=HAS_FREE_SLOT, name="task_with_free_slot"),
            models.Index(
                fields=["campaign", "changed"], condition=Q(gold__isnull=False), name="task_with_gold"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "question", "item", "audit"], name="task_asked_once"),
            # Imported answers may exceed the quota; a lease never does.
            models.CheckConstraint(
                condition=Q(held=0) | Q(quota__gte=F("answered") + F("held")), name="task_leased_within_quota"
            ),
            models.CheckConstraint(condition=Q(status=0) | Q(quota=0), name="task_not_open_wants_nothing"),
        ]


class Overlap(models.Model):
    """A campaign shares tasks with a lender, whose answers it borrows."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="overlaps", db_index=False)
    lender = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    seen = models.BigIntegerField(default=0, help_text="The lender's `changes` last acted on.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "lender"], name="overlap_once")]


class Snapshot(models.Model):
    """Figures that take a pass over a whole campaign, kept so that pages need not wait for them."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="snapshots", db_index=False)
    name = models.CharField(max_length=20)
    seen = models.BigIntegerField(help_text="The campaign's `changes` when it was taken.")
    due = models.DateTimeField(help_text="It is not taken again before this.")
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="snapshot_once")]

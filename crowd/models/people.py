"""Workers, their visits, the links that admit them and the codes that they hand in."""

import secrets
from decimal import Decimal

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Cast
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from crowd.models.tasks import Campaign, new_invite
from crowd.recruiting.completion_codes import new_code

QUESTION_WORTH = 100  # Work is counted in hundredths of the time that a single question is expected to take.


def new_pseudonym() -> str:
    return f"w-{secrets.token_hex(6)}"


class Reason(models.TextChoices):
    """Why a worker was flagged or stopped."""

    PRACTICE = "practice", _("Failed the practice twice")
    GOLD = "gold", _("Too many wrong gold answers")
    SAMENESS = "sameness", _("Always the same answer")
    DISAGREEMENT = "disagreement", _("Rarely agrees with others")
    ATTENTION = "attention", _("Two failed attention checks")
    SPEED = "speed", _("Answers too fast")
    ADMIN = "admin", _("Stopped by an admin")


class Worker(models.Model):
    name = models.CharField(max_length=200, unique=True, default=new_pseudonym)
    digest = models.CharField(
        max_length=64, blank=True, help_text="Of the browser's secret, if there is one."
    )
    platform_id = models.CharField(
        max_length=220, blank=True, help_text="platform:id. Only payments show it."
    )
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    simulated = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(simulated=True), name="worker_simulated")]
        constraints = [
            models.UniqueConstraint(
                fields=["platform_id"], condition=Q(platform_id__gt=""), name="person_once"
            )
        ]


class Enrollment(models.Model):
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="enrollments", db_index=False)
    worker = models.ForeignKey(Worker, models.PROTECT, related_name="enrollments")
    visit = models.ForeignKey("Visit", models.PROTECT, null=True, related_name="+", db_index=False)
    language = models.CharField(max_length=10, blank=True, help_text="Empty for a worker who reads them all.")
    address = models.CharField(max_length=32, blank=True, help_text="A keyed hash of their network address.")
    cursor = models.BigIntegerField(default=0, help_text="No task up to this id is on offer to the worker.")
    answered = models.PositiveIntegerField(default=0)
    screens = models.PositiveIntegerField(default=0, db_default=0, help_text="The number of the latest one.")
    absent = models.BooleanField(
        default=False, db_default=False, help_text="They have not joined; answers of theirs are borrowed."
    )
    practised = models.BooleanField(default=False)
    stopped = models.CharField(max_length=20, choices=Reason, blank=True)
    excluded = models.BooleanField(default=False, help_text="Their answers are stored but not counted.")
    cleared = models.BooleanField(default=False, help_text="An admin reinstated them, so rules only flag.")
    recounting = models.BooleanField(
        default=False, db_default=False, help_text="`excluded` has not reached every answer of theirs yet."
    )
    flags = models.JSONField(default=list)
    reliability = models.PositiveSmallIntegerField(
        null=True, help_text="Per cent agreeing with gold and others."
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "address"], name="enrollment_by_address"),
            models.Index(fields=["campaign"], condition=Q(recounting=True), name="enrollment_recounting"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "worker"], name="worker_enrols_once"),
            models.CheckConstraint(condition=Q(excluded=False) | ~Q(stopped=""), name="excluded_is_stopped"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("worker", args=[self.campaign_id, self.pk])

    @property
    def flag_names(self) -> list[str]:
        return [str(Reason(flag).label) for flag in self.flags if flag != self.stopped]


class Visit(models.Model):
    """One sitting, which is what gets paid."""

    class State(models.TextChoices):
        NEW = "new", _("Not begun")
        PRACTICE = "practice", _("In practice")
        WORKING = "working", _("Answering")
        FINISHED = "finished", _("Finished")
        STOPPED = "stopped", _("Stopped")
        UNQUALIFIED = "unqualified", _("Failed the practice twice")
        INTERRUPTED = "interrupted", _("Cut short")
        ABANDONED = "abandoned", _("Abandoned")

    UNDER_WAY = (State.PRACTICE, State.WORKING)
    PAYABLE = (State.FINISHED, State.STOPPED, State.INTERRUPTED)
    # Every question answered is enough, whatever ends the visit, and even if nothing does.
    IN_FULL = (
        Q(state="finished")
        | Q(worked__gte=Cast("length", models.IntegerField()) * QUESTION_WORTH, length__gt=0)
        | Q(granted=True)
    )

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="visits")
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="visits")
    state = models.CharField(max_length=12, choices=State, default=State.NEW)
    code = models.CharField(max_length=20, unique=True, default=new_code)
    submission = models.CharField(max_length=100, blank=True, help_text="The platform's id for this visit.")
    length = models.PositiveSmallIntegerField(default=0)
    pay = models.DecimalField(
        max_digits=10, decimal_places=2, default=0, help_text="As promised when it began."
    )
    fee = models.PositiveSmallIntegerField(default=0, help_text="In per cent, as when it began.")
    share = models.DecimalField(
        max_digits=10, decimal_places=2, null=True, help_text="Of the pay, earned before it was cut short."
    )
    granted = models.BooleanField(default=False, help_text="An admin chose to pay it in full.")
    refused = models.BooleanField(default=False, help_text="An admin refused to pay for it.")
    bonus_list = models.PositiveIntegerField(null=True, help_text="The list of bonuses that pays its share.")
    tries = models.PositiveSmallIntegerField(default=0)
    answered = models.PositiveIntegerField(default=0)
    worked = models.PositiveIntegerField(default=0, db_default=0, help_text="What those answers were worth.")
    started = models.DateTimeField(null=True)
    active = models.DateTimeField(null=True, help_text="When it last had a question.")
    overdue = models.DateTimeField(null=True, help_text="When its wait for work ran out.")
    awaited = models.BigIntegerField(null=True, help_text="The campaign's `changes` at that time.")
    ended = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["campaign", "pay", "fee", "state", "refused"],
                condition=Q(state="finished", refused=False),
                name="finished_visit_by_price",
            ),
            models.Index(fields=["campaign"], condition=~Q(state="finished"), name="unfinished_visit"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "submission"], condition=Q(submission__gt=""), name="submission_once"
            ),
            models.UniqueConstraint(
                fields=["enrollment"], condition=Q(ended=None), name="one_visit_at_a_time"
            ),
            models.CheckConstraint(
                condition=Q(share=None) | Q(share__gte=0, share__lte=F("pay")), name="share_within_pay"
            ),
            models.CheckConstraint(condition=Q(granted=False) | Q(refused=False), name="one_pay_decision"),
        ]

    @property
    def worth(self) -> int:
        return self.length * QUESTION_WORTH

    @property
    def questions_done(self) -> int:
        """Return the work done, as a number of single questions."""
        return self.worked // QUESTION_WORTH

    @property
    def is_complete(self) -> bool:
        return self.state == Visit.State.FINISHED or 0 < self.worth <= self.worked

    @property
    def in_full(self) -> bool:
        return self.is_complete or self.granted

    @property
    def owed(self) -> Decimal:
        earned = self.pay if self.in_full else self.share
        return Decimal(0) if self.refused or earned is None else earned

    @property
    def minutes(self) -> float | None:
        return (self.active - self.started).total_seconds() / 60 if self.started and self.active else None


class Link(models.Model):
    """A link for one visit or, with a user, for one named annotator."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="links")
    invite = models.CharField(max_length=32, unique=True, default=new_invite)
    code = models.CharField(max_length=20, unique=True, default=new_code)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="links")
    visit = models.OneToOneField(Visit, models.PROTECT, null=True)
    revoked = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_link_an_annotator")]


class Claim(models.Model):
    """A row of a platform's result file: somebody hands in a code for pay."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="claims", db_index=False)
    upload = models.CharField(max_length=64, blank=True, help_text="A hash of its file's rows.")
    file = models.CharField(max_length=200, blank=True)
    key = models.CharField(max_length=64, help_text="A keyed hash of the person, the code and its repeat.")
    rest = models.CharField(max_length=64, blank=True, help_text="A keyed hash of the row's other cells.")
    person = models.CharField(max_length=200, blank=True)
    submission = models.CharField(max_length=100, blank=True)
    code = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "upload", "key"], name="claim_once")]


class Erased(models.Model):
    digest = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of an erased id.")

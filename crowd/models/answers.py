"""Answers, the checks that are mixed among them, and workers' reports."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from crowd.models.people import Enrollment, Visit, Worker, new_pseudonym
from crowd.models.tasks import Campaign, Item, Question, Task


class _KnownAnswers(models.Manager["Check"]):
    def get_queryset(self) -> models.QuerySet["Check"]:
        return super().get_queryset().filter(filler=False)


class Check(models.Model):
    """A question whose answer is known. Only `active` ever changes."""

    class Kind(models.TextChoices):
        GOLD = "gold", _("Gold")
        PRACTICE = "practice", _("Practice")
        ATTENTION = "attention", _("Attention check")

    class Origin(models.TextChoices):
        SHIPPED = "shipped", _("Model-written")
        ADMIN = "admin", _("From an admin")
        CROWD = "crowd", _("From the crowd")

    question = models.ForeignKey(Question, models.PROTECT)
    item = models.ForeignKey(Item, models.PROTECT)
    language = models.CharField(max_length=10)
    kind = models.CharField(max_length=10, choices=Kind)
    origin = models.CharField(max_length=10, choices=Origin)
    label = models.PositiveSmallIntegerField()
    feedback = models.TextField(blank=True)
    active = models.BooleanField(default=True)
    filler = models.BooleanField(
        default=False,
        db_default=False,
        help_text="It only fills a screen around a check. Its label means nothing.",
    )

    with_fillers = models.Manager["Check"]()
    objects = _KnownAnswers()

    class Meta:
        indexes = [
            models.Index(fields=["question", "language"], condition=Q(active=True), name="check_in_use")
        ]
        constraints = [
            models.UniqueConstraint(fields=["question", "item"], name="check_once"),
            models.CheckConstraint(condition=Q(filler=False) | Q(active=False), name="filler_judges_nobody"),
        ]

    @property
    def answer(self) -> str:
        return str(self.question.worded_in(self.language)["choices"][self.label])


class AnswerSource(models.Model):
    """A word from the `source` column of imported answers, such as `model-labelled`."""

    name = models.CharField(max_length=100, unique=True)


class Pseudonym(models.Model):
    """What exports call a worker whose name came from a file."""

    worker = models.OneToOneField(Worker, models.CASCADE, primary_key=True)
    name = models.CharField(max_length=20, unique=True, default=new_pseudonym)


class Assignment(models.Model):
    """A lease, which becomes the answer. Checks share the table so that their ids give nothing away."""

    class State(models.IntegerChoices):
        HELD = 0
        LAPSED = 1
        COUNTED = 2
        SURPLUS = 3, "Came late to a full task"
        EXCLUDED = 4
        EXCLUDED_SURPLUS = 5

    campaign = models.ForeignKey(Campaign, models.PROTECT, db_index=False)
    task = models.ForeignKey(Task, models.PROTECT, null=True, related_name="assignments", db_index=False)
    known = models.ForeignKey(Check, models.PROTECT, null=True, related_name="assignments", db_index=False)
    enrollment = models.ForeignKey(Enrollment, models.PROTECT)
    visit = models.ForeignKey(Visit, models.PROTECT, null=True, db_index=False)
    state = models.PositiveSmallIntegerField(choices=State)
    expires = models.DateTimeField(null=True)
    label = models.PositiveSmallIntegerField(null=True)
    revision = models.BigIntegerField(db_default=0)
    answered_at = models.DateTimeField(null=True)
    screen = models.BigIntegerField(
        null=True, help_text="Leases with the same number are shown together. Without one, it is shown alone."
    )
    worth = models.PositiveSmallIntegerField(
        null=True, help_text="Its share of what its screen is worth. Without one, it is a single question."
    )
    milliseconds = models.PositiveIntegerField(
        null=True,
        help_text="Its share of the time that its screen was shown, as the worker's page measured it.",
    )
    borrowed = models.BooleanField(
        default=False, db_default=False, help_text="It is a copy of an answer in another campaign."
    )
    source = models.ForeignKey(
        AnswerSource,
        models.PROTECT,
        null=True,
        db_index=False,
        help_text="Without one, it is `crowd`, or `simulated` if its worker is.",
    )

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "expires"], condition=Q(state=0), name="lease_by_expiry"),
            models.Index(fields=["enrollment", "state"], condition=Q(state=0), name="lease_by_worker"),
            models.Index(fields=["campaign", "task"], condition=Q(state=3), name="surplus_answer"),
            models.Index(fields=["campaign", "known"], condition=Q(known__isnull=False), name="check_answer"),
            models.Index(fields=["campaign", "state"], condition=Q(borrowed=True), name="borrowed_answer"),
            models.Index(fields=["known", "label"], condition=Q(known__isnull=False), name="answer_by_check"),
            models.Index(
                fields=["source", "campaign"], condition=Q(source__isnull=False), name="answer_by_source"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["task", "enrollment"], name="one_answer_a_worker"),
            models.UniqueConstraint(
                fields=["enrollment", "known"],
                condition=Q(known__isnull=False),
                name="one_check_answer_a_worker",
            ),
            models.CheckConstraint(
                condition=Q(task=None, known__isnull=False) | Q(task__isnull=False, known=None),
                name="task_or_check",
            ),
            models.CheckConstraint(
                condition=Q(state__lte=1, label=None, expires__isnull=False)
                | Q(state__range=(2, 5), label__isnull=False),
                name="only_answers_have_labels",
            ),
        ]

    @property
    def asked(self) -> Task | Check:
        asked = self.task or self.known
        assert asked is not None
        return asked

    @property
    def answer(self) -> str:
        return str(self.asked.question.local["choices"][self.label])


ANSWERED = tuple(state for state in Assignment.State if state >= Assignment.State.COUNTED)


class Report(models.Model):
    """A worker says that a sentence is broken."""

    assignment = models.OneToOneField(Assignment, models.CASCADE)
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="reports")
    note = models.CharField(max_length=500, blank=True)
    resolved = models.BooleanField(default=False)

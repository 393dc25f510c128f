"""The features, and what each campaign asks."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models.choices import Method
from annotation.models.sentences import Sentence
from crowd.models import Campaign, Question


class Feature(models.Model):
    class Group(models.TextChoices):
        FORM = "form", pgettext_lazy("group of features", "Form")
        COLOUR = "colour", _("Colour")
        TOUCH = "touch", _("Touch")
        SMELL = "smell", _("Smell")
        SOUND = "sound", _("Sound")
        TASTE = "taste", _("Taste")
        DENSITY = "density", _("Density")
        QUANTITY = "quantity", _("Quantity")
        EMOTION = "emotion", _("Emotion")
        EVALUATION = "evaluation", pgettext_lazy("group of features", "Evaluation")
        SENSATION = "sensation", _("Sensation")
        RELATION = "relation", _("Relation")
        POSITION = "position", _("Position")
        OTHER = "other", _("Other")

    question = models.OneToOneField(Question, models.PROTECT, primary_key=True)
    group = models.CharField(max_length=20, choices=Group)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.question.local["name"])


class Survey(models.Model):
    """What a campaign asks for the dictionary."""

    campaign = models.OneToOneField(Campaign, models.PROTECT, primary_key=True)
    features = models.ManyToManyField(Feature)
    cases = models.JSONField()
    screening = models.BooleanField()
    method = models.CharField(max_length=20, choices=Method, default=Method.GLAD)
    audit_size = models.PositiveIntegerField(default=0, help_text="Entries also asked the paper's way.")
    audit = models.JSONField(default=dict, help_text="Its sample, its finding, and the extra effort.")

    class Meta:
        ordering = ["-pk"]

    def members_in_use(self) -> models.QuerySet["Member"]:
        """Return the members whose sentence was neither excluded nor replaced by an edit."""
        return self.members.filter(sentence__excluded=False, sentence__superseded=False)

    def is_being_screened(self) -> bool:
        """Return whether a sentence in use still waits for its verdict."""
        return self.members_in_use().filter(verdict=Member.Verdict.PENDING).exists()


class Member(models.Model):
    """A sentence in a survey, with its screening verdict."""

    class Verdict(models.TextChoices):
        PENDING = "pending", _("Being screened")
        PASSED = "passed", _("Passed")
        FAILED = "failed", _("Left out")

    class Judge(models.TextChoices):
        CROWD = "crowd", _("Judged by the crowd")
        ADMIN = "admin", _("Judged by an admin")
        EARLIER = "earlier", _("Judged in an earlier campaign")
        NOBODY = "nobody", _("Not screened")

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="members", db_index=False)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="members")
    verdict = models.CharField(max_length=10, choices=Verdict)
    judge = models.CharField(max_length=10, choices=Judge)
    sense = models.PositiveSmallIntegerField(null=True, help_text="Per cent chance that it makes sense.")
    synced = models.BooleanField(default=False, help_text="Its tasks agree with its verdict.")

    class Meta:
        indexes = [models.Index(fields=["survey", "id"], condition=Q(synced=False), name="member_unsynced")]
        constraints = [models.UniqueConstraint(fields=["survey", "sentence"], name="sentence_in_survey_once")]

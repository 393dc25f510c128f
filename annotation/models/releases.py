"""Dictionaries and their entries."""

from functools import cached_property
from typing import Self

import numpy as np
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from annotation.changes import CHANGES
from annotation.dictionary.confidence import SURE_FROM, confidences
from annotation.models.campaigns import Feature
from annotation.models.choices import Method, Origin
from annotation.models.sentences import Argument
from crowd.models import Campaign, Worker

CHANGE_NAMES = dict(
    zip(CHANGES, (_("Increase"), _("Decrease"), _("No change"), _("Not applicable")), strict=True)
)
VOTES = tuple(f"votes_{change}" for change in CHANGES)
LEXICON_NUMBER = 0


class ReleaseQuerySet(models.QuerySet["Release"]):
    def published(self) -> Self:
        return self.filter(number__isnull=False)

    def crowd(self) -> Self:
        """Keep the releases that were made here from answers, the latest first."""
        return self.published().filter(kind=Release.Kind.CROWD)


class Release(models.Model):
    """A dictionary. It gets its number when the last entry is written, and its entries never change after."""

    class Kind(models.TextChoices):
        CROWD = "crowd", _("Crowd")
        IMPORTED = "imported", pgettext_lazy("source of a dictionary", "Imported")
        LEXICON = "lexicon", _("Starter lexicon")

    number = models.PositiveIntegerField(null=True, unique=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CROWD)
    method = models.CharField(max_length=20, choices=Method, blank=True, help_text="Of most entries.")
    parameters = models.JSONField(default=dict)
    campaigns = models.JSONField(
        default=dict, help_text="Each campaign's name, and its `changes` when it was read."
    )
    methods = models.JSONField(default=dict, help_text="The model for each campaign, by its name.")
    unfinished = models.JSONField(default=list, help_text="The campaigns that were still collecting answers.")
    features = models.JSONField()
    gold_scores = models.JSONField(default=dict, help_text="Each method on gold that its fit did not see.")
    simulated = models.BooleanField()
    model_labelled = models.BooleanField(default=False, help_text="A language model gave some or all values.")
    agreement = models.JSONField(default=dict, help_text="Krippendorff's alpha, `overall` and by `features`.")
    converged = models.BooleanField(default=True)
    iterations = models.PositiveIntegerField(default=0)
    sentence_count = models.PositiveIntegerField()
    entry_count = models.PositiveIntegerField()
    answer_count = models.PositiveBigIntegerField()
    worker_count = models.PositiveIntegerField(default=0)
    title = models.CharField(max_length=200, blank=True)
    creators = models.TextField(blank=True, help_text="One a line.")
    licence = models.CharField(max_length=100, blank=True, help_text="Its SPDX identifier.")
    notes = models.TextField(blank=True)
    card = models.JSONField(null=True, help_text="The data card of the bundle that it was imported from.")
    digest = models.CharField(
        max_length=64, blank=True, help_text="Tells whether a dictionary is here already."
    )
    content = models.CharField(max_length=64, blank=True, help_text="A hash of all that it was fitted to.")
    created = models.DateTimeField(auto_now_add=True)

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(
                fields=["digest"], condition=Q(number__isnull=False) & ~Q(digest=""), name="dictionary_once"
            ),
            models.CheckConstraint(
                condition=Q(kind__in=["crowd", "imported"]) | Q(kind="lexicon", model_labelled=True),
                name="release_marked_as_its_kind",
            ),
            models.CheckConstraint(
                condition=Q(kind="lexicon", number=LEXICON_NUMBER)
                | (~Q(kind="lexicon") & Q(number__gt=LEXICON_NUMBER)),
                name="lexicon_has_its_own_number",
            ),
        ]

    def __str__(self) -> str:
        if self.kind == self.Kind.LEXICON:
            return self.get_kind_display()
        return gettext("Release {number}").format(number=self.number)

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.number])

    @property
    def marks(self) -> list[str]:
        """Return the warnings that must show wherever the release's values do."""
        said = ((self.simulated, gettext("Simulated")), (self.model_labelled, gettext("Model-labelled")))
        return [mark for holds, mark in said if holds]

    @property
    def mark_keys(self) -> list[str]:
        """Return the same warnings as words for a file's name."""
        return [Origin.SIMULATED.value] * self.simulated + [Origin.MODEL.value] * self.model_labelled

    @property
    def label(self) -> str:
        return " · ".join([str(self), *self.marks])

    @property
    def method_names(self) -> list[str]:
        """Return the names of its models, first that of most entries."""
        return [str(Method(method).label) for method in dict.fromkeys([self.method, *self.methods.values()])]

    @property
    def campaign_labels(self) -> list[str]:
        """Return each campaign's name, with its model if the models differ, and whether it was unfinished."""
        labels, mixed = [], len(set(self.methods.values())) > 1
        for name in self.campaigns:
            notes = [self.methods[name]] if mixed else []
            notes += [gettext("unfinished")] if name in self.unfinished else []
            labels.append(f"{name} ({', '.join(notes)})" if notes else name)
        return labels

    def source_of(self, settled: bool = False) -> str:
        """Return the source of the entries that name none of their own."""
        if self.simulated:
            return Origin.SIMULATED.value
        if self.model_labelled:
            return Origin.MODEL.value
        if self.kind == self.Kind.IMPORTED:
            return Origin.IMPORTED.value
        return Origin.SETTLED.value if settled else Origin.CROWD.value

    @property
    def compared(self) -> list[tuple[object, dict[str, float]]]:
        scores = self.gold_scores.get("methods", {})
        return [(label, scores[method]) for method, label in Method.choices if method in scores]


class Entry(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="entries")
    argument = models.ForeignKey(Argument, models.PROTECT, db_index=False)
    feature = models.ForeignKey(Feature, models.PROTECT, db_index=False)
    increase = models.FloatField()
    decrease = models.FloatField()
    no_change = models.FloatField()
    not_applicable = models.FloatField()
    likeliest = models.PositiveSmallIntegerField(help_text="Its place in CHANGES.")
    answers = models.PositiveIntegerField(null=True)
    difficulty = models.FloatField(null=True)
    settled = models.BooleanField(help_text="An admin gave the answer.")
    doubted = models.BooleanField(
        db_default=False, help_text="It is short of the answers wanted, or its makers marked it unsure."
    )
    lean = models.BooleanField(db_default=False, help_text="Other entries' answers bear on it too.")
    votes_increase = models.PositiveIntegerField(null=True)
    votes_decrease = models.PositiveIntegerField(null=True)
    votes_no_change = models.PositiveIntegerField(null=True)
    votes_not_applicable = models.PositiveIntegerField(null=True)
    origin = models.TextField(db_default="", help_text="Its source, if the release's does not say it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["argument", "release", "feature"], name="entry_once"),
            models.CheckConstraint(
                condition=Q(answers__gte=1) | Q(settled=True) | Q(origin__contains="estimate"),
                name="entry_was_answered",
            ),
        ]

    @property
    def shares(self) -> list[tuple[str, object, float, bool, int | None]]:
        return [
            (key, CHANGE_NAMES[key], getattr(self, key), at == self.likeliest, getattr(self, VOTES[at]))
            for at, key in enumerate(CHANGES)
        ]

    @property
    def change(self) -> str:
        return CHANGES[self.likeliest]

    @property
    def change_name(self) -> object:
        return CHANGE_NAMES[self.change]

    @property
    def probability(self) -> float:
        return float(getattr(self, self.change))

    @property
    def votes(self) -> int | None:
        """Return the number of votes for the likeliest answer."""
        votes: int | None = getattr(self, VOTES[self.likeliest])
        return votes

    @property
    def source(self) -> str:
        return self.origin or self.release.source_of(self.settled)

    @property
    def is_estimate(self) -> bool:
        return Origin.ESTIMATE in self.origin.split()

    @property
    def by_model(self) -> bool:
        """Whether it is a model's bare label, whose certainty nobody has measured."""
        return self.origin == Origin.MODEL and self.votes is None

    @cached_property
    def confidence(self) -> float:
        shares, votes = ([getattr(self, name) for name in names] for names in (CHANGES, VOTES))
        given = self.settled or self.by_model
        numbers = np.array([shares], float), np.array([votes], float), np.array([self.answers], float)
        return float(confidences(*numbers, *np.array([[self.doubted], [given], [self.lean]]))[0])

    @property
    def uncertainty(self) -> float | None:
        return None if self.by_model else round(1 - self.confidence, 6)

    @property
    def unsure(self) -> bool:
        return self.confidence < SURE_FROM


class PackedEntries(models.Model):
    """The cache of a release's entries as NumPy arrays. It can always be made again from the rows."""

    release = models.OneToOneField(Release, models.CASCADE, primary_key=True)
    data = models.BinaryField()


class Reliability(models.Model):
    """What a release's model made of one worker."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="reliabilities")
    worker = models.ForeignKey(Worker, models.PROTECT)
    answers = models.PositiveIntegerField()
    reliability = models.FloatField(help_text="The expected share of their answers that are right.")
    ability = models.FloatField()
    origin = models.TextField(db_default="", help_text="Their answers' source, if the release's is not it.")


class PendingRelease(models.Model):
    """A campaign's latest completion, and when the automatic release that follows it is due."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    changes = models.BigIntegerField(help_text="The campaign's `changes` then.")
    due = models.DateTimeField(null=True, help_text="Empty once the release is made.")


class DeletedRelease(models.Model):
    """The number of a deleted release. It may have been cited, so no other release gets it."""

    number = models.PositiveIntegerField(primary_key=True)

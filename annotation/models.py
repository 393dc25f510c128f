from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from crowd.labels import CHANGES
from crowd.models import Campaign, Item, Question, Worker

CHANGE_NAMES = dict(
    zip(CHANGES, (_("Increase"), _("Decrease"), _("No change"), _("Not applicable")), strict=True)
)


class Case(models.TextChoices):
    GA = "ga", _("Subject (ガ)")
    WO = "wo", _("Object (ヲ)")
    NI = "ni", _("Indirect object (ニ)")


class Method(models.TextChoices):
    GLAD = "glad", _("GLAD, as in the paper")
    CALIBRATED = "calibrated", _("Calibrated: the most honest probabilities")
    DAWID_SKENE = "dawid-skene", _("Dawid-Skene")
    MAJORITY = "majority", _("Majority vote")


class Corpus(models.Model):
    """One import."""

    name = models.CharField(max_length=200)
    size = models.PositiveIntegerField(
        default=0, help_text="Uses of verbs and ready-made frames that it added."
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Verb(models.Model):
    language = models.CharField(max_length=10, choices=settings.LANGUAGES)
    lemma = models.TextField()
    count = models.FloatField(default=0)

    class Meta:
        ordering = ["-count", "lemma"]
        constraints = [models.UniqueConstraint(fields=["language", "lemma"], name="verb_once")]


class Evidence(models.Model):
    """A use of a verb in a corpus, or a ready-made frame. Frames are built from these when needed."""

    key = models.CharField(max_length=32, unique=True)
    corpus = models.ForeignKey(Corpus, models.PROTECT)
    verb = models.ForeignKey(Verb, models.PROTECT)
    frame = models.TextField(blank=True)
    count = models.FloatField()
    fillers = models.JSONField(help_text="Rows of annotation.language.Filler.")


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def in_use(self) -> Self:
        return self.filter(excluded=False, superseded=False)

    def matching(self, words: str) -> Self:
        for word in words.replace("\0", "").split()[:10]:
            self = self.filter(Q(text__icontains=word) | Q(verb__iexact=word) | Q(frame=word))
        return self


class Sentence(models.Model):
    """Its text never changes: an edit makes a new sentence that supersedes this one."""

    item = models.OneToOneField(Item, models.PROTECT)
    language = models.CharField(max_length=10, choices=settings.LANGUAGES)
    text = models.TextField()
    verb = models.TextField(db_index=True)
    frame = models.TextField()
    corpus = models.ForeignKey(Corpus, models.PROTECT, null=True)
    generated = models.BooleanField(default=False)
    excluded = models.BooleanField(default=False)
    superseded = models.BooleanField(default=False)

    objects = SentenceQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["text"], name="sentence_by_text")]
        constraints = [
            models.UniqueConstraint(fields=["text"], condition=Q(superseded=False), name="sentence_once")
        ]

    @property
    def pieces(self) -> list[tuple[str, str]]:
        """The text as (piece, case), with an empty case between arguments."""
        pieces, done = [], 0
        for argument in sorted(self.arguments.all(), key=lambda argument: argument.start):
            pieces += [(self.text[done : argument.start], ""), (argument.word, argument.case)]
            done = argument.end
        return [*pieces, (self.text[done:], "")]


class Argument(models.Model):
    item = models.OneToOneField(Item, models.PROTECT, primary_key=True)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="arguments", db_index=False)
    case = models.CharField(max_length=2, choices=Case)
    word = models.TextField()
    start = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sentence", "case"], name="one_argument_a_case"),
            models.CheckConstraint(condition=Q(case__in=["ga", "wo", "ni"]), name="argument_case_known"),
        ]

    @property
    def end(self) -> int:
        return self.start + len(self.word)

    @property
    def before(self) -> str:
        return self.sentence.text[: self.start]

    @property
    def after(self) -> str:
        return self.sentence.text[self.end :]


class Feature(models.Model):
    class Group(models.TextChoices):
        FORM = "form", _("Form")
        COLOUR = "colour", _("Colour")
        TOUCH = "touch", _("Touch")
        SMELL = "smell", _("Smell")
        SOUND = "sound", _("Sound")
        TASTE = "taste", _("Taste")
        DENSITY = "density", _("Density")
        QUANTITY = "quantity", _("Quantity")
        EMOTION = "emotion", _("Emotion")
        EVALUATION = "evaluation", _("Evaluation")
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

    class Meta:
        ordering = ["-pk"]


class Member(models.Model):
    """A sentence in a survey, with its screening verdict."""

    class Verdict(models.TextChoices):
        PENDING = "pending", _("Being screened")
        PASSED = "passed", _("Passed")
        FAILED = "failed", _("Left out")

    class Judge(models.TextChoices):
        CROWD = "crowd", _("by the crowd")
        ADMIN = "admin", _("by an admin")
        EARLIER = "earlier", _("in an earlier campaign")
        NOBODY = "nobody", _("without screening")

    survey = models.ForeignKey(Survey, models.PROTECT, related_name="members", db_index=False)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="members")
    verdict = models.CharField(max_length=10, choices=Verdict)
    judge = models.CharField(max_length=10, choices=Judge)
    sense = models.PositiveSmallIntegerField(null=True, help_text="Per cent chance that it makes sense.")
    synced = models.BooleanField(default=False, help_text="Its tasks agree with its verdict.")

    class Meta:
        indexes = [models.Index(fields=["survey", "id"], condition=Q(synced=False), name="member_unsynced")]
        constraints = [models.UniqueConstraint(fields=["survey", "sentence"], name="sentence_in_survey_once")]


class ReleaseQuerySet(models.QuerySet["Release"]):
    def published(self) -> Self:
        return self.filter(number__isnull=False)


class Release(models.Model):
    """One run's dictionary. It gets its number when the last entry is written, and never changes after."""

    number = models.PositiveIntegerField(null=True, unique=True)
    method = models.CharField(max_length=20, choices=Method)
    parameters = models.JSONField()
    campaigns = models.JSONField(help_text="Each campaign's name, and its `changes` when it was read.")
    features = models.JSONField()
    gold_scores = models.JSONField(default=dict, help_text="Each method on gold that its fit did not see.")
    simulated = models.BooleanField()
    converged = models.BooleanField()
    iterations = models.PositiveIntegerField()
    sentence_count = models.PositiveIntegerField()
    entry_count = models.PositiveIntegerField()
    answer_count = models.PositiveBigIntegerField()
    worker_count = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.number])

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
    answers = models.PositiveIntegerField()
    difficulty = models.FloatField()
    settled = models.BooleanField(help_text="An admin gave the answer.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["argument", "release", "feature"], name="entry_once"),
            models.CheckConstraint(condition=Q(answers__gte=1), name="entry_was_answered"),
        ]

    @property
    def shares(self) -> list[tuple[str, object, float, bool]]:
        return [
            (key, CHANGE_NAMES[key], getattr(self, key), at == self.likeliest)
            for at, key in enumerate(CHANGES)
        ]


class Reliability(models.Model):
    """What a release's model made of one worker."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="reliabilities")
    worker = models.ForeignKey(Worker, models.PROTECT)
    answers = models.PositiveIntegerField()
    reliability = models.FloatField(help_text="The expected share of their answers that are right.")
    ability = models.FloatField()

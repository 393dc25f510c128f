from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.choices import Case as Case
from annotation.choices import Method as Method
from annotation.choices import Origin as Origin
from crowd.labels import CHANGES
from crowd.models import Campaign, Item, Question, Worker

CHANGE_NAMES = dict(
    zip(CHANGES, (_("Increase"), _("Decrease"), _("No change"), _("Not applicable")), strict=True)
)
VOTES = tuple(f"votes_{change}" for change in CHANGES)
LEXICON_NUMBER = 0
SURE_FROM = 0.9  # The paper's bar for screening.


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


class OwnSentenceManager(models.Manager["Sentence"]):
    """Leaves out the sentences that an imported release or the lexicon brought, so nothing can ask them."""

    def get_queryset(self) -> SentenceQuerySet:
        return SentenceQuerySet(self.model, using=self._db).filter(release=None)

    def in_use(self) -> SentenceQuerySet:
        return self.get_queryset().in_use()

    def matching(self, words: str) -> SentenceQuerySet:
        return self.get_queryset().matching(words)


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
    release = models.ForeignKey(
        "Release",
        models.PROTECT,
        null=True,
        db_index=False,
        related_name="+",
        help_text="The release that brought it.",
    )

    objects = OwnSentenceManager()
    everywhere = SentenceQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["text"], name="sentence_by_text"),
            # Partial, or SQLite would take it for every query about the installation's own sentences.
            models.Index(fields=["release"], condition=Q(release__isnull=False), name="sentence_by_release"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["text"], condition=Q(superseded=False, release=None), name="sentence_once"
            )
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

    def crowd(self) -> Self:
        """Those made here from answers, the latest first."""
        return self.published().filter(kind=Release.Kind.CROWD)


class Release(models.Model):
    """A dictionary. It gets its number when the last entry is written, and its entries never change after."""

    class Kind(models.TextChoices):
        CROWD = "crowd", _("Crowd")
        IMPORTED = "imported", _("Imported")
        LEXICON = "lexicon", _("Starter lexicon")

    number = models.PositiveIntegerField(null=True, unique=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CROWD)
    method = models.CharField(max_length=20, choices=Method, blank=True)
    parameters = models.JSONField(default=dict)
    campaigns = models.JSONField(
        default=dict, help_text="Each campaign's name, and its `changes` when it was read."
    )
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
    created = models.DateTimeField(auto_now_add=True)

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(
                fields=["digest"], condition=Q(number__isnull=False) & ~Q(digest=""), name="dictionary_once"
            ),
            models.CheckConstraint(
                condition=Q(kind="crowd", model_labelled=False)
                | Q(kind="imported")
                | Q(kind="lexicon", model_labelled=True),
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
        """What must be said wherever its values show."""
        said = ((self.simulated, gettext("Simulated")), (self.model_labelled, gettext("Model-labelled")))
        return [mark for holds, mark in said if holds]

    def source_of(self, settled: bool = False) -> str:
        """For entries that name no source of their own."""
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
    votes_increase = models.PositiveIntegerField(null=True)
    votes_decrease = models.PositiveIntegerField(null=True)
    votes_no_change = models.PositiveIntegerField(null=True)
    votes_not_applicable = models.PositiveIntegerField(null=True)
    origin = models.TextField(db_default="", help_text="Its source, if it was not made here.")

    class Meta:
        indexes = [models.Index(fields=["release", "feature", "likeliest"], name="entry_by_effect")]
        constraints = [
            models.UniqueConstraint(fields=["argument", "release", "feature"], name="entry_once"),
            models.CheckConstraint(condition=Q(answers__gte=1), name="entry_was_answered"),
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
        """For the likeliest answer."""
        votes: int | None = getattr(self, VOTES[self.likeliest])
        return votes

    @property
    def by_model(self) -> bool:
        return self.origin == Origin.MODEL

    @property
    def uncertainty(self) -> float | None:
        """The chance that the likeliest answer is wrong. Nobody has measured it for a model's label."""
        return None if self.by_model else round(1 - self.probability, 6)

    @property
    def unsure(self) -> bool:
        return self.probability < SURE_FROM


class PackedEntries(models.Model):
    """A release's entries as NumPy arrays, for questions about all of them. Rebuilt when it is missing."""

    release = models.OneToOneField(Release, models.CASCADE, primary_key=True)
    data = models.BinaryField()


class Reliability(models.Model):
    """What a release's model made of one worker."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="reliabilities")
    worker = models.ForeignKey(Worker, models.PROTECT)
    answers = models.PositiveIntegerField()
    reliability = models.FloatField(help_text="The expected share of their answers that are right.")
    ability = models.FloatField()

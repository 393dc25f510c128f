"""What was imported, from which frames are built."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop


class Corpus(models.Model):
    """One import."""

    STARTER = gettext_noop("Starter frames (model-written)")
    LEXICON = gettext_noop("Lexicon (model-written)")

    name = models.CharField(max_length=200)
    size = models.PositiveIntegerField(
        default=0, help_text="Uses of verbs and ready-made frames that it holds."
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return gettext(self.name) if self.name in (self.STARTER, self.LEXICON) else self.name


class Verb(models.Model):
    language = models.CharField(max_length=10, choices=settings.LANGUAGES)
    lemma = models.TextField()
    count = models.FloatField(default=0)
    overview = models.JSONField(null=True, help_text="Its commonest frames, if they take long to build.")

    class Meta:
        ordering = ["-count", "lemma"]
        constraints = [models.UniqueConstraint(fields=["language", "lemma"], name="verb_once")]


class Evidence(models.Model):
    """A use of a verb in a corpus, or a ready-made frame. Frames are built from these when needed."""

    key = models.CharField(max_length=32, unique=True)
    corpus = models.ForeignKey(Corpus, models.PROTECT)
    also_in = models.ManyToManyField(Corpus, related_name="shared", help_text="Later imports that hold it.")
    verb = models.ForeignKey(Verb, models.PROTECT)
    frame = models.TextField(blank=True)
    count = models.FloatField()
    fillers = models.JSONField(help_text="Rows of annotation.language.Filler.")


class VerbList(models.Model):
    """The verbs that somebody started from. It never changes, so its id can stand for them in an address."""

    key = models.CharField(max_length=32, unique=True)
    name = models.CharField(max_length=200)
    verbs = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("verb_list", args=[self.pk])

"""Sentences and their participants."""

from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q

from annotation.language.sentences import marked_pieces
from annotation.models.choices import Case
from annotation.models.corpora import Corpus
from crowd.models import Item


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def in_use(self) -> Self:
        return self.filter(excluded=False, superseded=False)

    def matching(self, words: str) -> Self:
        """Keep the sentences that hold every word.

        An English word must begin a word of the text, or `eat` would find "feathers".
        """
        for word in words.replace("\0", "").split()[:10]:
            in_text = Q(text__icontains=word)
            if word.isascii() and word.isalpha():
                in_text &= Q(text__iregex=f"(^|[^a-z]){word}")
            of_verb = Q(verb__iexact=word) | Q(verb__istartswith=f"{word} ")
            self = self.filter(in_text | of_verb | Q(frame=word))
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
    """A sentence to ask about. Its text never changes: an edit makes a new one that supersedes it."""

    item = models.OneToOneField(Item, models.PROTECT)
    language = models.CharField(max_length=10, choices=settings.LANGUAGES)
    text = models.TextField()
    verb = models.TextField(db_index=True)
    frame = models.TextField()
    corpus = models.ForeignKey(Corpus, models.PROTECT, null=True)
    generated = models.BooleanField(default=False)
    imported = models.BooleanField(
        db_default=False,
        default=False,
        help_text="It came whole from a table or the lexicon, and is unedited.",
    )
    rules = models.PositiveSmallIntegerField(
        null=True, help_text="The edition of the rules that generated it. Empty for those of release 0.2."
    )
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
        return marked_pieces(self.text, [(a.start, a.end, a.case) for a in self.arguments.all()])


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

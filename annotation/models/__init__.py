from annotation.models.campaigns import Feature, Member, Survey
from annotation.models.choices import Case, Method, Origin
from annotation.models.corpora import Corpus, Evidence, Verb, VerbList
from annotation.models.releases import (
    CHANGE_NAMES,
    LEXICON_NUMBER,
    VOTES,
    DeletedRelease,
    Entry,
    PackedEntries,
    PendingRelease,
    Release,
    Reliability,
)
from annotation.models.sentences import Argument, Sentence, SentenceQuerySet

__all__ = [
    "CHANGE_NAMES",
    "LEXICON_NUMBER",
    "VOTES",
    "Argument",
    "Case",
    "Corpus",
    "DeletedRelease",
    "Entry",
    "Evidence",
    "Feature",
    "Member",
    "Method",
    "Origin",
    "PackedEntries",
    "PendingRelease",
    "Release",
    "Reliability",
    "Sentence",
    "SentenceQuerySet",
    "Survey",
    "Verb",
    "VerbList",
]

"""Storing, finding and exporting sentences."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import language
from annotation.models import Argument, Case, Corpus, Entry, Sentence, VerbList
from crowd.models import Item
from kataribe.core.db.bulk import chunks, insert
from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import Export

MAX_LENGTH = 300
MAX_VERB_LENGTH = 100
OWN = "own"  # In place of a corpus: every sentence but the starter ones.
_PARTICLES = {"ga": "がはも", "wo": "をも", "ni": "にへ"}


def store(drafts: Sequence[tuple[language.Sentence, dict[str, Any]]]) -> list[Sentence]:
    """Save sentences, each with its other fields, and the items that workers are shown."""
    spans = [
        (draft.text, start, end)
        for draft, _ in drafts
        for start, end in [(0, 0), *((argument.start, argument.end) for argument in draft.arguments)]
    ]
    items = iter(
        Item.objects.bulk_create([Item(text=text, start=start, end=end) for text, start, end in spans])
    )
    sentences, arguments = [], []
    for draft, fields in drafts:
        sentences.append(Sentence(item=next(items), text=draft.text, **fields))
        arguments += [(next(items).pk, sentences[-1], found) for found in draft.arguments]
    Sentence.objects.bulk_create(sentences)
    rows = [(item, sentence.pk, found.case, found.word, found.start) for item, sentence, found in arguments]
    insert(Argument, ("item", "sentence", "case", "word", "start"), rows)
    return sentences


def unused(among: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """Return the sentences in use that are in no campaign and no release. A release outlives its campaign."""
    released = Entry.objects.filter(argument__sentence=OuterRef("pk"))
    return among.filter(~Exists(released), superseded=False, excluded=False, members=None)


@transaction.atomic
def remove(ids: Sequence[int]) -> None:
    """Delete sentences that nothing refers to, with their items."""
    doomed = Sentence.everywhere.filter(pk__in=ids)
    items = [
        *doomed.values_list("item", flat=True),
        *Argument.objects.filter(sentence__in=ids).values_list("pk", flat=True),
    ]
    doomed.delete()
    Item.objects.filter(pk__in=items).delete()


def is_one_line(text: str) -> bool:
    return 0 < len(text) <= MAX_LENGTH and not re.search(r"[\x00-\x1f]", text)


def locate(text: str, words: dict[str, str]) -> language.Sentence:
    """Find each case's word in a typed sentence. 【】 around one occurrence settles which is meant."""
    marked = {found.start() - 2 * number for number, found in enumerate(re.finditer("【[^【】]+】", text))}
    text = re.sub("【([^【】]+)】", r"\1", text)
    words = {case: words[case] for case in Case.values if words.get(case)}
    if not is_one_line(text):
        raise InputError("A sentence is one line of at most {most} characters.", most=MAX_LENGTH)
    if not words:
        raise InputError("Give the word of at least one case.")
    arguments: list[language.Argument] = []
    for case, word in sorted(words.items(), key=lambda pair: -len(pair[1])):
        starts = [
            found.start()
            for found in re.finditer(re.escape(word), text)
            if all(found.end() <= other.start or other.end <= found.start() for other in arguments)
        ]
        if not starts:
            raise InputError("“{word}” is not in the sentence, apart from the other words.", word=word)
        for likely in (marked, _standing_alone(text, word, case)):
            starts = [start for start in starts if start in likely] or starts
        waiting = list(words.values()).count(word) - sum(other.word == word for other in arguments)
        if len(starts) > waiting:
            raise InputError(
                "“{word}” is in the sentence twice. Put 【】 around the one you mean.", word=word
            )
        arguments.append(language.Argument(case, word, starts[0], starts[0] + len(word)))
    return language.Sentence(text, tuple(sorted(arguments, key=lambda argument: argument.start)))


def _standing_alone(text: str, word: str, case: str) -> set[int]:
    pattern = rf"\b{re.escape(word)}\b|{re.escape(word)}(?=[{_PARTICLES[case]}])"
    return {found.start() for found in re.finditer(pattern, text)}


def select(
    search: str = "",
    language: str = "",
    corpus: Corpus | int | str | None = None,
    excluded: bool = False,
    verbs: Sequence[str] = (),
    verb_list: int | str = "",
    sentence_ids: Sequence[int | str] = (),
) -> QuerySet[Sentence]:
    """Return the sentences that meet every condition given."""
    sentences = Sentence.objects.matching(search).filter(superseded=False, excluded=excluded)
    if verbs:
        sentences = sentences.filter(verb__in=verbs)
    if verb_list:
        sentences = sentences.filter(verb__in=VerbList.objects.get(pk=verb_list).verbs)
    if sentence_ids:
        sentences = sentences.filter(pk__in=sentence_ids)
    if language:
        sentences = sentences.filter(language=language)
    if corpus == OWN:
        return sentences.exclude(corpus__name=Corpus.STARTER)
    return sentences.filter(corpus=corpus) if corpus else sentences  # type: ignore[misc]


def verb_first(sentences: QuerySet[Sentence], search: str) -> QuerySet[Sentence]:
    """Put the sentences of the verb that was searched for before those that only contain the word."""
    verb = " ".join(search.replace("\0", "").split())
    return sentences.alias(own=Q(verb__iexact=verb)).order_by("-own", "pk") if verb else sentences


def are_mixed() -> bool:
    """Return whether starter sentences are in use beside the installation's own."""
    return select().filter(corpus__name=Corpus.STARTER).exists() and select(corpus=OWN).exists()


def export(sentences: QuerySet[Sentence]) -> Export:
    def rows() -> Iterator[tuple[object, ...]]:
        for chunk in chunks(sentences, "text", "frame", "verb", "language"):
            arguments = Argument.objects.filter(sentence__in=[pk for pk, *_ in chunk])
            spans = {
                (sentence, case): (word, start)
                for sentence, case, word, start in arguments.values_list("sentence", "case", "word", "start")
            }
            for pk, *fields in chunk:
                yield (*fields, *(cell for case in cases for cell in spans.get((pk, case), ("", None))))

    cases = Case.values
    columns = [
        "sentence",
        "frame",
        "verb",
        "language",
        *(c for case in cases for c in (case, f"{case}_start")),
    ]
    return Export("sentences", columns, rows())

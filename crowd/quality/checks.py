"""The stock of questions with known answers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, Max, Min, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from crowd import labels
from crowd.models import Assignment, Campaign, Check, Item, Question, Task
from kataribe.core.database import scan
from kataribe.core.errors import InputError
from kataribe.core.exports import Export
from kataribe.core.imports import Importer
from kataribe.core.previews import Record
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import NamedPath, Source, table_sources
from kataribe.core.tables import TABLE_SUFFIXES, Column, fold, read_table

ATTENTION = "attention"
_COLUMNS = [
    *map(Column, ("feature", "sentence", "label")),
    *(Column(name, required=False) for name in ("language", "kind", "feedback")),
]
_HEADER = ("feature", "language", "kind", "sentence", "label", "feedback")
_MAX_LENGTH = 300
_SURE_ANSWERS = 5
_PROMOTED_A_LABEL = 10


class Draft(NamedTuple):
    question_id: int
    text: str
    start: int
    end: int
    language: str
    kind: str
    label: int
    feedback: str


def draft(
    question: Question, marked: str, label: int, language: str = "", kind: str = "", feedback: str = ""
) -> Draft:
    """From a sentence that has 【】 around the word asked about."""
    needs_word = "{word}" in question.worded_in("en")["question"]
    found = re.fullmatch(r"([^【】]*)【([^【】]+)】([^【】]*)" if needs_word else r"()()([^【】]+)", marked)
    if not found or len(marked) > _MAX_LENGTH:
        if needs_word:
            raise InputError("Put 【】 around the one word that is asked about, in at most 300 characters.")
        raise InputError("This question is about the whole sentence: at most 300 characters, without 【】.")
    language = fold(language) or ("ja" if re.search("[ぁ-ヿ一-鿿]", marked) else "en")
    kind = Check.Kind.ATTENTION if question.key == ATTENTION else fold(kind) or Check.Kind.GOLD
    if language not in dict(settings.LANGUAGES) or (
        kind not in ("gold", "practice") and question.key != ATTENTION
    ):
        raise InputError("The language is ja or en, and the kind gold or practice.")
    before, word, after = found.groups()
    return Draft(
        question.pk, before + word + after, len(before), len(before + word), language, kind, label, feedback
    )


def read(files: Sequence[NamedPath]) -> Iterator[Draft]:
    return (given for source in table_sources(files, TABLE_SUFFIXES) for _, given in _read(source))


def _read(source: Source) -> Iterator[tuple[Question, Draft]]:
    questions = {
        fold(question.key): (question, labels.Spellings(question)) for question in Question.objects.all()
    }
    for row in read_table(source, _COLUMNS):
        if fold(row["feature"]) not in questions:
            raise row.error(
                "There is no feature “{word}”. The Features page lists them.", word=row["feature"]
            )
        question, spellings = questions[fold(row["feature"])]
        label = spellings.place(row, row["label"])
        try:
            given = draft(question, row["sentence"], label, row["language"], row["kind"], row["feedback"])
        except InputError as error:
            error.source, error.row = source.name, row.number
            raise
        yield question, given


@transaction.atomic
def store(drafts: Sequence[Draft], origin: str) -> int:
    """Adds those that are new. One in use with another answer is refused, since workers are judged by it."""
    known: dict[tuple[object, ...], int] = {}
    fields = ("label", "active", "question", "item__text", "item__start", "item__end")
    retired = set()
    for _, label, active, *identity in scan(Check.objects.all(), *fields):
        if active:
            known[tuple(identity)] = label
        else:
            retired.add((tuple(identity), label))
    new = []
    for given in drafts:
        if (given[:4], given.label) in retired:
            continue
        if given[:4] not in known:
            known[given[:4]] = given.label
            new.append(given)
        elif known[given[:4]] != given.label and origin != Check.Origin.SHIPPED:
            raise InputError(
                "“{sentence}” is in use with another answer. Retire it first.", sentence=given.text
            )
    items = Item.objects.bulk_create(
        [Item(text=given.text, start=given.start, end=given.end) for given in new]
    )
    names = ("question_id", "language", "kind", "label", "feedback")
    Check.objects.bulk_create(
        Check(item=item, origin=origin, **{name: getattr(given, name) for name in names})
        for item, given in zip(items, new, strict=True)
    )
    return len(new)


def import_checks(files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    drafts = list(read(files))
    if not drafts:
        raise InputError("The table has no rows under its header.", source=files[0].name)
    summary = gettext("Read {read:,} questions; {added:,} were new.")
    return Outcome(
        summary.format(read=len(drafts), added=store(drafts, Check.Origin.ADMIN)), reverse("checks")
    )


def _marked(item: Item) -> str:
    return f"{item.before}【{item.word}】{item.after}" if item.word else item.text


def _look(source: Source) -> Iterator[Record]:
    for question, given in _read(source) if source.is_among(TABLE_SUFFIXES) else ():
        yield {
            gettext("Sentence"): _marked(Item(text=given.text, start=given.start, end=given.end)),
            gettext("Feature"): question.local["name"],
            gettext("The right answer"): question.local["choices"][given.label],
            gettext("Kind"): Check.Kind(given.kind).label,
            gettext("Language"): given.language,
        }


def _template() -> Export:
    rows = [
        ("joy", "ja", "gold", "【姉】が絵のコンクールで入賞する", "increase", ""),
        ("pain", "en", "practice", "A wasp stings 【the gardener】.", "increase", "A sting hurts."),
    ]
    return Export("known-answers", _HEADER, rows)


IMPORTER = Importer(import_checks, gettext_noop("Import questions"), _look, _template)


def export(checks: QuerySet[Check]) -> Export:
    def rows() -> Iterator[tuple[object, ...]]:
        for check in checks.select_related("question", "item").order_by("pk"):
            item, question = check.item, check.question
            origin = "model-written" if check.origin == Check.Origin.SHIPPED else check.origin
            yield (
                question.key,
                check.language,
                check.kind,
                _marked(item),
                question.choices[check.label],
                check.feedback,
                origin,
            )

    return Export("known-answers", [*_HEADER, "origin"], rows())


def promote(campaign_id: int, progress: Progress = SILENT) -> Outcome:
    """Make gold of tasks that at least five workers answered alike, a few for each feature and answer."""
    campaign = Campaign.objects.get(pk=campaign_id)
    tasks = campaign.tasks.filter(answered__gte=_SURE_ANSWERS, gold=None).exclude(status=Task.Status.VOID)
    counted = Q(assignments__state=Assignment.State.COUNTED)
    unanimous = (
        tasks.filter(counted)
        .annotate(label=Min("assignments__label"), other=Max("assignments__label"))
        .filter(label=F("other"))
    )
    stock = Counter(
        Check.objects.filter(origin=Check.Origin.CROWD).values_list("question", "language", "label")
    )
    new = []
    fresh = ~Exists(Check.objects.filter(question=OuterRef("question"), item=OuterRef("item")))
    for _, item, question, language, label in scan(
        unanimous.filter(fresh), "item", "question", "language", "label"
    ):
        stock[question, language, label] += 1
        if stock[question, language, label] <= _PROMOTED_A_LABEL:
            fields = {"question_id": question, "item_id": item, "language": language, "label": label}
            new.append(Check(kind=Check.Kind.GOLD, origin=Check.Origin.CROWD, **fields))
    Check.objects.bulk_create(new, ignore_conflicts=True)
    summary = gettext("Made {count:,} gold questions of tasks on which the crowd is sure.").format(
        count=len(new)
    )
    return Outcome(summary, reverse("checks") + "?origin=crowd")

"""Writing, importing and exporting the gold, practice and attention questions that the crowd mixes in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from crowd.answer_files.labels import QuestionNames, spellings_by_question
from crowd.answers import provenance
from crowd.models import Assignment, Campaign, Check, Enrollment, Item, Question, Task
from kataribe.core.db.bulk import scan
from kataribe.core.errors import InputError, translatable
from kataribe.core.files.table_reading import TABLE_SUFFIXES, Column, fold, read_table
from kataribe.core.files.table_writing import Export
from kataribe.core.imports.importer import Importer
from kataribe.core.imports.previews import Record
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.languages import base_language
from kataribe.core.messages import message
from kataribe.core.sources import NamedPath, Source, located, table_sources

ATTENTION = "attention"
_COLUMNS = [
    Column("feature", aliases=("特徴",)),
    Column("sentence", aliases=("文",)),
    Column("label", aliases=("answer", "正解", "ラベル", "回答")),
    Column("language", False, ("lang", "言語")),
    Column("kind", False, ("種類",)),
    Column("feedback", False, ("解説", "説明")),
    Column("origin", False),
    Column("status", False, ("状態",)),
]
_KINDS = {"正解付き問題": "gold", "正解付き": "gold", "練習": "practice", "練習問題": "practice"}
_ORIGINS = {Check.Origin.SHIPPED.value: "model-written", Check.Origin.CROWD.value: "crowd"}
_ACTIVE = {"": True, "active": True, "retired": False}
_HEADER = ("feature", "language", "kind", "sentence", "label", "feedback")
_CONTRADICTED = translatable("“{sentence}” is in use with another answer. Retire it first.")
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
    origin: str = ""  # Only that of a question from another installation.
    active: bool = True

    @property
    def asked(self) -> tuple[int, str, int, int]:
        return self.question_id, self.text, self.start, self.end


class Score(NamedTuple):
    right: int
    given: int


def draft(
    question: Question, marked: str, label: int, language: str = "", kind: str = "", feedback: str = ""
) -> Draft:
    """Make a draft from a sentence that has 【】 around the word asked about."""
    marked, feedback = normalize("NFC", marked), normalize("NFC", feedback)
    needs_word = "{word}" in question.worded_in("en")["question"]
    found = re.fullmatch(r"([^【】]*)【([^【】]+)】([^【】]*)" if needs_word else r"()()([^【】]+)", marked)
    if not found or len(marked) > _MAX_LENGTH:
        if needs_word:
            raise InputError("Put 【】 around the one word that is asked about, in at most 300 characters.")
        raise InputError("This question is about the whole sentence: at most 300 characters, without 【】.")
    language, kind = base_language(language), _KINDS.get(fold(kind), fold(kind))
    language = language or ("ja" if re.search("[ぁ-ヿ一-鿿]", marked) else "en")
    kind = Check.Kind.ATTENTION if question.key == ATTENTION else kind or Check.Kind.GOLD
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
    questions, spellings = QuestionNames(Question.objects.all()), spellings_by_question()
    origins = {written: origin for origin, written in _ORIGINS.items()}
    for row in read_table(source, _COLUMNS):
        if not (question := questions.find(row["feature"], row)):
            raise row.error(
                "There is no feature “{word}”. The Features page lists them.", word=row["feature"]
            )
        label = spellings[question.pk].place(row, row["label"])
        if (active := _ACTIVE.get(fold(row["status"]))) is None:
            raise row.error("The status “{status}” is neither active nor retired.", status=row["status"])
        with located(source.name, row.number):
            given = draft(question, row["sentence"], label, row["language"], row["kind"], row["feedback"])
        yield question, given._replace(origin=origins.get(row["origin"].lower(), ""), active=active)


@transaction.atomic
def store(drafts: Sequence[Draft], origin: str) -> int:
    """Add the new ones. One in use with another answer is refused, since workers are judged by it."""
    stored: dict[tuple[object, ...], list[int]] = defaultdict(list)
    in_use: dict[tuple[object, ...], set[int]] = defaultdict(set)
    fields = ("label", "active", "question", "item__text", "item__start", "item__end")
    for pk, label, active, *asked in scan(Check.objects.all(), *fields):
        stored[*asked, label].append(pk)
        if active:
            in_use[*asked,].add(label)
    new = []
    for given in sorted(drafts, key=lambda given: given.active):  # A retired one makes room first.
        same, others = stored.get((*given.asked, given.label)), in_use[given.asked]
        if same is not None:
            if not given.active:
                Check.objects.filter(pk__in=same).update(active=False)
                others.discard(given.label)
        elif not (given.active and others):
            stored[*given.asked, given.label] = []
            others.update([given.label] if given.active else [])
            new.append(given._replace(origin=given.origin or origin))
        elif origin != Check.Origin.SHIPPED:
            raise InputError(_CONTRADICTED, sentence=given.text)
    items = Item.objects.bulk_create(
        [Item(text=given.text, start=given.start, end=given.end) for given in new]
    )
    names = ("question_id", "language", "kind", "label", "feedback", "origin", "active")
    Check.objects.bulk_create(
        Check(item=item, **{name: getattr(given, name) for name in names})
        for item, given in zip(items, new, strict=True)
    )
    return len(new)


def add(given: Draft) -> None:
    """Store a question that an admin wrote, or refuse it if it is stored already."""
    if not store([given], Check.Origin.ADMIN):
        raise InputError("This question exists already; it may be among the retired ones.")


@transaction.atomic
def set_active(check: Check, active: bool) -> None:
    """Retire a question, or restore it unless the same one is in use with another answer."""
    item = check.item
    alike = Check.objects.filter(
        question=check.question_id, item__text=item.text, item__start=item.start, item__end=item.end
    )
    if active and alike.filter(active=True).exclude(label=check.label).exists():
        raise InputError(_CONTRADICTED, sentence=item.text)
    Check.objects.filter(pk=check.pk).update(active=active)


@job("import_checks", gettext_noop("Import questions"))
def import_checks(files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    drafts = list(read(files))
    summary = gettext_noop("Read {read:,} questions; {added:,} were new.")
    return Outcome(message(summary, read=len(drafts), added=store(drafts, Check.Origin.ADMIN)), "checks")


def _marked(item: Item) -> str:
    return f"{item.before}【{item.word}】{item.after}" if item.word else item.text


def _describe(check: tuple[Question, Draft]) -> Record:
    question, given = check
    return {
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


IMPORTER = Importer(import_checks, _read, _describe, _template)


def scores(checks: Sequence[Check]) -> list[Score]:
    """Count each one's answers. An index counts them all, and excluded workers' are then taken off."""
    answers = Assignment.objects.filter(known__isnull=False, label__isnull=False)
    excluded = answers.filter(enrollment__in=Enrollment.objects.filter(excluded=True))
    by_label: dict[int, Counter[int]] = defaultdict(Counter)
    for sign, some in (1, answers.filter(known__in=checks)), (-1, excluded):
        for check, label, count in some.values_list("known", "label").annotate(Count("pk")):
            by_label[check][label] += sign * count
    return [Score(by_label[check.pk][check.label], by_label[check.pk].total()) for check in checks]


def export(checks: QuerySet[Check]) -> Export:
    def rows() -> Iterator[tuple[object, ...]]:
        for check in checks.select_related("question", "item").order_by("pk"):
            item, question = check.item, check.question
            yield (
                question.key,
                check.language,
                check.kind,
                _marked(item),
                question.choices[check.label],
                check.feedback,
                _ORIGINS.get(check.origin, check.origin),
                "active" if check.active else "retired",
            )

    return Export("known-answers", [*_HEADER, "origin", "status"], rows())


@job("make_gold_questions", gettext_noop("Make gold questions"))
def promote(campaign_id: int, progress: Progress = SILENT) -> Outcome:
    """Make gold of tasks that at least five workers answered alike, a few for each feature and answer."""
    campaign = Campaign.objects.get(pk=campaign_id)
    tasks = campaign.tasks.filter(answered__gte=_SURE_ANSWERS, gold=None).exclude(status=Task.Status.VOID)
    counted = Q(assignments__state=Assignment.State.COUNTED)
    by_people = ~Q(assignments__source__in=provenance.artificial_sources())
    unanimous = (
        tasks.filter(counted)
        .annotate(label=Min("assignments__label"), other=Max("assignments__label"))
        .annotate(people=Count("assignments", filter=by_people))
        .filter(label=F("other"), people__gte=_SURE_ANSWERS)
    )
    stock = Counter(
        Check.objects.filter(origin=Check.Origin.CROWD).values_list("question", "language", "label")
    )
    new: dict[tuple[int, int], Check] = {}  # An audit asks a question about an item a second time.
    step = gettext("Reading answers")
    fresh = ~Exists(Check.with_fillers.filter(question=OuterRef("question"), item=OuterRef("item")))
    for _, item, question, language, label in scan(
        unanimous.filter(fresh), "item", "question", "language", "label"
    ):
        progress(step)
        if stock[question, language, label] < _PROMOTED_A_LABEL and (question, item) not in new:
            stock[question, language, label] += 1
            fields = {"question_id": question, "item_id": item, "language": language, "label": label}
            new[question, item] = Check(kind=Check.Kind.GOLD, origin=Check.Origin.CROWD, **fields)
    Check.objects.bulk_create(new.values(), ignore_conflicts=True)
    summary = message("Made {count:,} gold questions of tasks on which the crowd is sure.", count=len(new))
    return Outcome(summary, reverse("checks") + "?origin=crowd")

"""Suggesting motifs. A run replaces suggestions and never touches a decision."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from kataribe.core.db.bulk import insert, writing
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.models import Role
from motifs import ranking
from motifs.index import tree, type_codes
from motifs.models import Decision, Step, Suggestion, Tale, Workspace
from motifs.review import queue
from motifs.suggestions import engine, methods, translation

DEFAULT_TOP = 20
MAX_TOP = 1000
_REFRESHED = 30


class _Row(NamedTuple):
    """A `Suggestion` as it is inserted."""

    tale: int
    motif: str
    rank: int
    score: float
    confidence: float | None
    start: int
    end: int
    in_translation: bool
    neighbours: str


@job("suggest_motifs", gettext_noop("Suggest motifs"), role=Role.FOLKLORIST)
def suggest(
    method: str = "hybrid",
    top: int = DEFAULT_TOP,
    everything: bool = False,
    collection_id: int | None = None,
    tale_ids: Sequence[int] = (),
    download: bool = True,
    settings: dict[str, Any] | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    if not 1 <= top <= MAX_TOP:
        raise InputError("The number of suggestions must be from 1 to {limit}.", limit=MAX_TOP)
    tree.required()
    tales = Tale.objects.all() if everything else Tale.objects.filter(~queue.labelled())
    tales = tales.filter(collection=collection_id) if collection_id else tales
    tales = tales.filter(pk__in=tale_ids) if tale_ids else tales
    if not tales.exists():
        if not Tale.objects.exists():
            raise InputError("There are no tales yet. Import some first.")
        summary = message(
            "Every tale has a label. For suggestions anyway, tick “Also for tales that have labels” (--all)."
        )
        return Outcome(summary, "motifs")
    warnings = [translation.translate(tales, progress).failures()]
    progress(gettext("Reading tales"))
    known = methods.training_tales()
    settings = methods.tuned(method, settings or {}, known, progress)
    ranker = methods.make(method, settings, download).fit(known, progress)
    if download and method == "hybrid":
        warnings.append(engine.note_problems(ranker.warnings_))
    if not tale_ids or not Workspace.get().last_run:
        Workspace.change(last_run={"method": method, "top": top, "settings": settings})
    problems = _rank(ranker, method, top, tales, progress)
    lines = [message("Tales with new suggestions: {count:,}.", count=problems.pop("", 0))]
    lines += [
        message("Tales with none: {count:,}. {reason}", count=count, reason=message(problem))
        for problem, count in problems.items()
    ]
    return Outcome(joined(lines + warnings), "motifs")


@job(
    "learn_from_decisions",
    gettext_noop("Learn from decisions"),
    role=Role.FOLKLORIST,
    routine=True,
    waits_once=True,
)
def refit(progress: Progress = SILENT) -> Outcome:
    """Learn from the latest decisions, and renew the suggestions of the tales likely to be opened next."""
    last, began = Workspace.get().last_run, timezone.now()
    started = Exists(Step.objects.filter(tale=OuterRef("pk")))
    waiting = Tale.objects.filter(queue.unfinished(), ~started).exclude(suggested=None)
    steps = Step.objects.order_by("pk").values_list("tale", "tale__collection")
    latest_tale, its_collection = steps.last() or (0, None)
    likely = [
        waiting.filter(pk__gt=latest_tale, collection=its_collection),
        waiting,
        waiting.order_by("-lesson"),
        waiting.order_by("suggested"),
    ]
    ids = {pk for tales in likely for pk in tales.values_list("pk", flat=True)[:_REFRESHED]}
    if last and ids:
        ranker = methods.make(last["method"], last["settings"], download=False)
        ranker.fit(methods.training_tales(), progress)
        _rank(ranker, last["method"], last["top"], Tale.objects.filter(pk__in=ids), progress)
    elif tree.current().size and [*(models := engine.encoders(download=False))]:
        models.prepare(engine.index(), progress, catalogue=engine.catalogue())  # For passage search.
    # However slow a fit is, steady reviewing keeps the worker busy for only a third of the time.
    rested = timezone.now() + 2 * (timezone.now() - began)
    Workspace.objects.filter(refit_due__lt=rested).update(refit_due=rested)
    return Outcome("")


def _rank(
    ranker: "ranking.Ranker", method: str, top: int, tales: QuerySet[Tale], progress: Progress
) -> Counter[str]:
    """Count the tales by their problem, which is empty for those that got suggestions."""
    problems: Counter[str] = Counter()
    total = tales.count()
    for batch in engine.read(tales, size=25):
        found = {}
        for tale, revision in batch:
            progress(gettext("Suggesting motifs"), problems.total(), total)
            found[tale.id, revision] = result = ranker.suggest(
                tale, top, skip=tale.rejected, skip_types=tale.rejected_types
            )
            problems[result.problem] += 1
        _save(found, method, progress)
    return problems


def _clear(tales: list[int], renewed: set[tuple[int, str]]) -> None:
    """Delete the old suggestions, except those that somebody decided on and the new run leaves out."""
    old = Suggestion.objects.filter(tale__in=tales)
    decided = Decision.objects.filter(tale=OuterRef("tale"), motif=OuterRef("motif"), current=True)
    rows = old.filter(Exists(decided)).values_list("pk", "tale", "motif")
    kept = [pk for pk, tale, code in rows if (tale, code) not in renewed]
    old.exclude(pk__in=kept).delete()
    old.update(outdated=True)


@writing()
def _save(found: dict[tuple[Any, int], "ranking.Ranking"], method: str, progress: Progress) -> None:
    progress.confirm()
    index, now = tree.current(), timezone.now()
    # A tale corrected or deleted meanwhile is left out: its offsets would be wrong.
    fresh = {
        pk: result
        for (pk, revision), result in found.items()
        if Tale.objects.filter(pk=pk, revision=revision).update(
            suggested=now, method=method, problem=result.problem, lesson=result.teaching
        )
    }
    rows = [row for pk, result in fresh.items() for row in _rows(pk, result) if row.motif in index]
    _clear(list(fresh), {(row.tale, row.motif) for row in rows})
    insert(Suggestion, _Row._fields, rows)


def _rows(tale_id: int, result: "ranking.Ranking") -> Iterator[_Row]:
    """Yield a tale's suggestions. Motifs and types are each ranked from 1."""

    def row(code: str, rank: int, each: "ranking.Suggestion | ranking.TypeSuggestion") -> _Row:
        confidence = None if each.confidence is None else float(each.confidence)
        place = int(each.start), int(each.end), False
        return _Row(tale_id, code, rank, float(each.score), confidence, *place, str(list(each.neighbours)))

    yield from (row(each.code, rank, each) for rank, each in enumerate(result.suggestions, 1))
    yield from (row(type_codes.of_short(each.code), rank, each) for rank, each in enumerate(result.types, 1))

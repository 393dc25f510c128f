"""A method with its settings, as a command, a form or the API names it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db.models import Exists, OuterRef

from kataribe.core.jobs.progress import Progress
from motifs import ranking
from motifs.models import Label, Tale
from motifs.suggestions import engine

FEATURES = ("bow", "tfidf1", "tfidf2")
PENALTIES = ("l2", "l1")
_UNDECIDED_TALES = 2000  # They show only which motifs match everything, and more add nothing to that.


def training_tales() -> list["ranking.Tale"]:
    decided = Exists(Label.objects.filter(tale=OuterRef("pk")))
    others = Tale.objects.filter(~decided).values("pk")[:_UNDECIDED_TALES]
    groups = Tale.objects.filter(decided), Tale.objects.filter(pk__in=others)
    found = {tale.id: tale for group in groups for batch in engine.read(group) for tale, _ in batch}
    return list(found.values())


@lru_cache(maxsize=1)
def _wordnet(folder: str) -> "ranking.WordNet":
    return ranking.WordNet(folder)


def make(method: str, settings: dict[str, Any], download: bool) -> "ranking.Ranker":
    """Return an unfitted ranker. Settings that belong to other methods are ignored."""
    own = {"bm25": ("k", "b", "wordnet"), "ovr": ("C", "features", "penalty")}.get(method, ())
    given = {name: settings[name] for name in own if settings.get(name)}
    if "wordnet" in given:
        given["wordnet"] = _wordnet(given["wordnet"])
    models = engine.encoders(download) if method == "hybrid" else None
    return ranking.make_ranker(method, engine.index(), models, catalogue=engine.catalogue(), **given)


def tuned(
    method: str, settings: dict[str, Any], tales: Sequence["ranking.Tale"], progress: Progress
) -> dict[str, Any]:
    """Return the settings or, with `tune`, those that win the paper's grid search on chapters."""
    if method == "hybrid" or not settings.get("tune"):
        return settings
    ranker = make(method, settings, download=False).set_params(level="chapter")
    best, _ = ranking.grid_search(ranker, tales, progress=progress)
    return {**settings, "tune": False, **{name: getattr(best, name) for name in ranker.GRID}}

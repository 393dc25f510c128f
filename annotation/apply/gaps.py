"""A campaign for the predicates that a dictionary lacks."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from annotation import features
from annotation.campaigns import publishing
from annotation.frames import editing
from annotation.language.cases import PARTICLES
from annotation.models import Case, Sentence, Survey
from kataribe.core.errors import InputError

MAX_PREDICATES = 500


@transaction.atomic
def start_campaign(name: str, missing: Sequence[Mapping[str, Any]], **settings: Any) -> Survey:
    """Add each predicate's sentence and publish just those. A refusal leaves no sentence behind."""
    return publishing.publish(name, _plan(missing, **settings))


@transaction.atomic
def preview(
    name: str, missing: Sequence[Mapping[str, Any]], **settings: Any
) -> tuple[publishing.Plan, publishing.Estimate]:
    """Return what `start_campaign` would publish, and store nothing."""
    plan = _plan(missing, **settings)
    estimate = publishing.preview(name, plan)
    transaction.set_rollback(True)
    return plan, estimate


def _plan(
    missing: Sequence[Mapping[str, Any]],
    feature_names: list[str],
    quota: int = 10,
    screening: bool = True,
    minimum: int | None = None,
) -> publishing.Plan:
    if not 0 < len(missing) <= MAX_PREDICATES:
        raise InputError("A campaign takes 1 to {most} missing predicates.", most=MAX_PREDICATES)
    asked = features.named(feature_names)
    stored = Sentence.objects.filter(superseded=False, text__in=[gap["sentence"] for gap in missing])
    known = dict(stored.values_list("text", "pk"))
    for gap in missing:
        if gap["sentence"] not in known:
            known[gap["sentence"]] = editing.write(_marked(gap), gap["predicate"], "ja", gap["words"]).pk
    sentences = Sentence.objects.in_use().filter(pk__in=known.values())
    return publishing.Plan(sentences, asked, Case.values, quota, screening, minimum)


def _marked(gap: Mapping[str, Any]) -> str:
    """Says which occurrence is meant where one word holds another, as in 犬が子犬を追う."""
    text: str = gap["sentence"]
    marked, done = "", 0
    wanted = {word + PARTICLES[case]: word for case, word in gap["words"].items()}
    while phrase := next((phrase for phrase in wanted if text.startswith(phrase, done)), None):
        marked += f"【{wanted.pop(phrase)}】{phrase[-1]}"
        done += len(phrase)
    return marked + text[done:]

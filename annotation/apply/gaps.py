"""A campaign for the predicates that a dictionary lacks."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.campaigns import pricing, publishing
from annotation.campaigns.options import OptionsForm, Plan
from annotation.frames import editing
from annotation.language.cases import PARTICLES
from annotation.language.spellings import composed, language_of
from annotation.models import Sentence, Survey
from kataribe.core.errors import InputError

MAX_PREDICATES = 500


@transaction.atomic
def start_campaign(form: OptionsForm, missing: Sequence[Mapping[str, Any]]) -> Survey:
    """Add each predicate's sentence and publish just those. A refusal leaves no sentence behind."""
    return publishing.publish(form.plan_for(_store_sentences(missing)))


@transaction.atomic
def preview(form: OptionsForm, missing: Sequence[Mapping[str, Any]]) -> tuple[Plan, pricing.Estimate]:
    """Return what `start_campaign` would publish, and store nothing."""
    plan = form.plan_for(_store_sentences(missing))
    estimate = publishing.preview(plan)
    transaction.set_rollback(True)
    return plan, estimate


def _store_sentences(missing: Sequence[Mapping[str, Any]]) -> QuerySet[Sentence]:
    if not 0 < len(missing) <= MAX_PREDICATES:
        raise InputError("A campaign takes 1 to {most} missing predicates.", most=MAX_PREDICATES)
    texts = [composed(gap["sentence"]) for gap in missing]
    known = dict(Sentence.objects.filter(superseded=False, text__in=texts).values_list("text", "pk"))
    for text, gap in zip(texts, missing, strict=True):
        if text not in known:
            known[text] = editing.write(_marked(gap), gap["predicate"], language_of(text), gap["words"]).pk
    return Sentence.objects.in_use().filter(pk__in=known.values())


def _marked(gap: Mapping[str, Any]) -> str:
    """Mark the occurrence that is meant where one word holds another, as in 犬が子犬を追う."""
    text: str = gap["sentence"]
    marked, done = "", 0
    wanted = {word + PARTICLES[case]: word for case, word in gap["words"].items()}
    while phrase := next((phrase for phrase in wanted if text.startswith(phrase, done)), None):
        marked += f"【{wanted.pop(phrase)}】{phrase[-1]}"
        done += len(phrase)
    return marked + text[done:]

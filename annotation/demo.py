"""A small installation answered by a simulated crowd, for looking around."""

import csv
import random
from datetime import timedelta
from importlib.resources import files

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from annotation import features
from annotation.campaigns import publishing, updates
from annotation.campaigns.options import OptionsForm
from annotation.changes import CHANGES, NO_CHANGE
from annotation.dictionary.build import aggregation
from annotation.frames import editing
from annotation.models import Argument, Corpus, Method, Sentence
from crowd.campaigns import lifecycle
from crowd.leasing import answering, leases
from crowd.models import Assignment, Campaign, Terms, Visit, Worker
from crowd.quality import settling
from crowd.recruiting import claims, joining, visits
from kataribe.core.db.rows import update
from kataribe.core.jobs import runner
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.models import Job
from kataribe.core.options import with_defaults

_FEELINGS = ["joy", "fear", "anger", "pain", "tiredness"]
_FEATURES = [*_FEELINGS, "temperature", "size", "polarity"]
_NONSENSE = {
    "ja": ("机が意味に朝を飲む", "飲む", {"ga": "机", "ni": "意味", "wo": "朝"}),
    "en": ("The table drinks the morning.", "drink", {"ga": "table", "wo": "morning"}),
}
_VISITS_AT_ONCE = 10
_AUDITED = 20


def fill(progress: Progress = SILENT) -> Outcome:
    if Campaign.objects.exists():
        return Outcome(gettext("The demo is filled already. Its answers are simulated."))
    chance = random.Random(0)
    with transaction.atomic():
        _simulate("Demo: 日本語", "ja", False, 150, chance)
        _simulate("Demo: English, lean", "en", True, 100, chance)
        Worker.objects.update(simulated=True)
        Job.objects.all().delete()
    for method in (Method.CALIBRATED, ""):
        runner.run(aggregation.aggregate.start(method=method).pk)
    return Outcome(gettext("Filled the demo with simulated answers."))


def _simulate(name: str, language: str, lean: bool, most_visits: int, chance: random.Random) -> None:
    truth = _truth(language)
    chosen = list(
        Sentence.objects.filter(arguments__in={item for item, _ in truth}).values_list("pk", flat=True)
    )
    text, verb, words = _NONSENSE[language]
    nonsense = editing.write(text, verb, language, words)
    # As the installation's own, it would be all that a new campaign selects.
    update(nonsense, corpus=Corpus.objects.get(name=Corpus.STARTER))
    truth[nonsense.item_id, features.SCREENING] = 1
    sentences = Sentence.objects.filter(pk__in=[*chosen, nonsense.pk])
    form = with_defaults(OptionsForm, {"name": name, "features": _FEATURES, "lean": lean, "audit": _AUDITED})
    form.full_clean()
    campaign = publishing.publish(form.plan_for(sentences)).campaign
    # A simulated worker takes no time, so the speed rule has nothing to go by.
    terms = {"pay": 2, "currency": "USD", "fee": 30, "budget": 400, "on_speed": Terms.Action.NOTHING}
    lifecycle.set_terms(campaign, terms)
    at_once = 2 if lean else _VISITS_AT_ONCE  # A lean campaign opens only a few sentences at each update.
    for _ in range(most_visits // at_once):
        updates.update_campaign(campaign.pk)
        if Campaign.objects.get(pk=campaign.pk).completed:
            break
        for _ in range(at_once):
            _visit(campaign, truth, chance)
    updates.update_campaign(campaign.pk)
    lifecycle.set_terms(campaign, {"on_speed": Terms.Action.FLAG})
    codes = campaign.visits.filter(state__in=Visit.PAYABLE).values_list("code", flat=True)
    handed_in = [*codes[1:], codes[1], "KWRONGCODE"]
    rows = [claims.Handed(f"simulated-{number}", code) for number, code in enumerate(handed_in)]
    claims.store(campaign, [claims.ResultFile("", rows)])


def _visit(campaign: Campaign, truth: dict[tuple[int, str], int], chance: random.Random) -> None:
    care = chance.choice([0.1, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95])
    identity = joining.identity_of(joining.join(joining.Invitation(campaign, None), joining.Arrival()))
    assert identity is not None
    while (lease := leases.lease(identity.enrollment, campaign.pk)).state == "work":
        held = Assignment.objects.filter(pk__in=[question["id"] for question in lease.questions])
        rows = held.values_list("pk", "task__item", "task__question__key", "known__label", "known__filler")
        about = {pk: (item, key, NO_CHANGE if filler else known) for pk, item, key, known, filler in rows}
        answers = []
        for question in lease.questions:
            item, key, known = about[question["id"]]
            right = truth.get((item, key), 0) if known is None else known
            careful = lease.practice_try or chance.random() < care
            if careful:
                choice = question["choices"][right]
            elif campaign.lean and len(question["choices"]) == len(CHANGES):  # A lapse leaves a row unmarked.
                choice = question["choices"][NO_CHANGE]
            else:
                choice = chance.choice(question["choices"])
            answers.append(answering.Answer(question["id"], choice["value"]))
            if chance.random() < 0.001:
                settling.report(identity.enrollment, campaign.pk, question["id"], "A simulated report")
        answering.submit(identity.enrollment, campaign.pk, answers)
    for visit in Visit.objects.filter(enrollment=identity.enrollment, started__isnull=False):
        if not visit.ended:
            visits.end(campaign, visit, Visit.State.FINISHED)
        update(visit, started=timezone.now() - timedelta(seconds=visit.answered * chance.uniform(6, 10)))


def _truth(language: str) -> dict[tuple[int, str], int]:
    """Return the model-written right answers, by item and feature."""
    arguments = Argument.objects.filter(sentence__language=language).values_list(
        "sentence__frame", "case", "pk"
    )
    item_of = {(frame, case): pk for frame, case, pk in arguments}
    truth = {}
    for row in csv.DictReader(
        files("annotation").joinpath("data/demo_effects.csv").read_text("utf-8").splitlines()
    ):
        if row["language"] == language:
            for key in _FEATURES:
                unchanged = "not_applicable" if key in _FEELINGS and row["animate"] == "no" else "no_change"
                change = next((name for name in CHANGES[:2] if key in row[name].split()), unchanged)
                truth[item_of[row["frame"], row["case"]], key] = CHANGES.index(change)
    return truth

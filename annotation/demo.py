"""A small installation answered by a simulated crowd, for looking around."""

import csv
import random
from importlib.resources import files

import numpy as np
from django.db import transaction

from annotation import editing, features
from annotation.dictionary import aggregation
from annotation.models import Argument, Case, Method, Sentence
from annotation.surveys import publishing, review
from crowd import campaigns, importing
from crowd.labels import CHANGES
from crowd.models import HAS_FREE_SLOT, Assignment, Campaign
from kataribe.core.jobs import runner
from kataribe.core.models import Job
from kataribe.core.progress import SILENT, Outcome, Progress

_FEELINGS = ["joy", "fear", "anger", "pain", "tiredness"]
_FEATURES = [*_FEELINGS, "temperature", "size", "polarity"]
_NONSENSE = {
    "ja": ("机が意味に朝を飲む", "飲む", {"ga": "机", "ni": "意味", "wo": "朝"}),
    "en": ("The table drinks the morning.", "drink", {"ga": "table", "wo": "morning"}),
}
_CROWD = 24


def fill(progress: Progress = SILENT) -> Outcome:
    if Campaign.objects.exists():
        return Outcome("The demo is filled already. Its answers are simulated.")
    chance = random.Random(0)
    with transaction.atomic():
        _simulate("Demo: 日本語", "ja", None, 1.0, chance)
        _simulate("Demo: English", "en", campaigns.default_minimum(10), 0.6, chance)
        Job.objects.all().delete()
    for method in (Method.CALIBRATED, Method.GLAD):
        runner.run(aggregation.queue_release(method=method).pk)
    return Outcome("Filled the demo with simulated answers.")


def _simulate(name: str, language: str, minimum: int | None, share: float, chance: random.Random) -> None:
    truth = _truth(language)
    text, verb, words = _NONSENSE[language]
    nonsense = editing.write(text, verb, language, words)
    chosen = Sentence.objects.filter(arguments__in={item for item, _ in truth}).values_list("pk", flat=True)
    sentences = Sentence.objects.filter(pk__in=[*chosen, nonsense.pk])
    plan = publishing.Plan(sentences, features.named(_FEATURES), Case.values, 10, True, minimum)
    campaign = publishing.publish(name, plan).campaign
    names = [f"simulated-{language}-{number:02}" for number in range(1, _CROWD + 1)]
    batch = importing.AnswerBatch(campaign)
    batch.workers, batch.simulated = dict.fromkeys(names, 0), set(names)
    care = {pk: chance.choice([0.1, 0.7, 0.8, 0.9, 0.95]) for pk in batch.enrol()}
    crowds: dict[int, list[int]] = {}
    while True:
        review.review(campaign.pk)
        tasks = list(campaign.tasks.order_by("pk").values_list("pk", flat=True))
        reached = campaign.tasks.filter(HAS_FREE_SLOT, pk__lte=tasks[int(share * len(tasks)) - 1])
        screening = campaign.tasks.filter(HAS_FREE_SLOT, question__key=features.SCREENING)
        rows = []
        for task in (screening or reached).select_related("question").order_by("pk"):
            right = truth.get((task.item_id, task.question.key), int(task.item_id == nonsense.item_id))
            for worker in crowds.setdefault(task.pk, chance.sample(list(care), 10))[
                task.answered : task.quota
            ]:
                label = (
                    right if chance.random() < care[worker] else chance.randrange(len(task.question.choices))
                )
                rows.append((task.pk, worker, label, Assignment.State.COUNTED))
        if not rows:
            return
        importing.store(campaign, np.array(rows))


def _truth(language: str) -> dict[tuple[int, str], int]:
    """Model-written changes, by item and feature."""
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

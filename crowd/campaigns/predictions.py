"""Storing a model's predictions for a campaign's tasks, and reading them back."""

from collections.abc import Mapping, Sequence

from django.db.models import Max

from crowd.answers.answer_arrays import Ints
from crowd.campaigns import lifecycle
from crowd.leasing import slots
from crowd.models import Campaign, Prediction
from kataribe.core.db.bulk import CHUNK_ROWS
from kataribe.core.files.table_writing import batched

Guesses = Mapping[int, Sequence[float]]


def store(campaign_id: int, guesses: Guesses) -> None:
    """Store probabilities by task, in place of any that those tasks had."""
    for batch in batched(guesses.items(), CHUNK_ROWS):
        with slots.locked(campaign_id, bulk=True) as locked:
            if locked.completed:  # A guess is no reason to spend more on a finished campaign.
                slots.note_change(locked)
            else:
                lifecycle.replan(locked)
            rows = [
                Prediction(task_id=task, campaign=locked, probabilities=list(guess), changed=locked.changes)
                for task, guess in batch
            ]
            Prediction.objects.bulk_create(
                rows,
                update_conflicts=True,
                unique_fields=["task"],
                update_fields=["probabilities", "changed"],
            )


def version(campaign: Campaign) -> int:
    """Return a number that rises whenever predictions are stored, or 0 if there are none."""
    return campaign.predictions.aggregate(last=Max("changed"))["last"] or 0


def read(task_ids: Ints) -> Guesses:
    """Return the probabilities of those of these tasks that have a prediction."""
    found: dict[int, Sequence[float]] = {}
    for batch in batched(task_ids.tolist(), CHUNK_ROWS):
        found.update(Prediction.objects.filter(pk__in=batch).values_list("pk", "probabilities"))
    return found

"""A chat model's guesses as a campaign's predictions."""

import json
from collections.abc import Sequence
from functools import partial

from django.utils.translation import gettext, gettext_noop

from annotation.changes import CHANGES
from annotation.predictions.importing import from_label, page_of
from crowd.campaigns import predictions
from crowd.models import Item, Question, Task
from kataribe.core import chat
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.jobs.waiting import wait_for
from kataribe.core.messages import message

_CONFIDENCE = 0.8  # A chat model gives none. The campaign learns how far to trust it.
_STORED_AT_ONCE = 5000  # Storing makes the campaign refit, but a crash loses the replies that wait.
_INSTRUCTION = (
    "The sentence describes an event, and one participant is in [brackets]. For each feature below, say"
    " whether the event makes that participant's feature increase or decrease, leaves it as it was"
    " (no_change), or whether the participant cannot have it (not_applicable)."
    " Reply with a JSON object by the features' keys.\n"
)


@job("predict_from_chat", gettext_noop("Ask the chat model for predictions"))
def predict(campaign_id: int, progress: Progress = SILENT) -> Outcome:
    """Ask once for each participant with open tasks that have no prediction. A second run does the rest."""
    chat.require()
    tasks = Task.objects.filter(
        campaign=campaign_id, status=Task.Status.OPEN, question__feature__isnull=False, prediction=None
    )
    questions, items = Question.objects.in_bulk(), sorted(set(tasks.values_list("item", flat=True)))
    found: dict[int, list[float]] = {}
    stored = 0
    try:
        for done, item in enumerate(items):
            report = partial(progress, gettext("Ask the chat model for predictions"), done, len(items))
            report()
            asked = {
                pk: questions[each] for pk, each in tasks.filter(item=item).values_list("pk", "question")
            }
            places = wait_for(partial(_ask, Item.objects.get(pk=item), list(asked.values())), report)
            found |= {pk: from_label(place, _CONFIDENCE) for pk, place in zip(asked, places, strict=True)}
            if len(found) >= _STORED_AT_ONCE:
                predictions.store(campaign_id, found)
                stored, found = stored + len(found), {}
    finally:  # Replies before a failure are kept.
        predictions.store(campaign_id, found)
    summary = message("Stored predictions for {count:,} tasks.", count=stored + len(found))
    return Outcome(summary, page_of(campaign_id))


def _ask(item: Item, questions: Sequence[Question]) -> list[int]:
    names = {question.key: question.worded_in("en")["name"] for question in questions}
    schema = {
        "type": "object",
        "properties": {key: {"type": "string", "enum": list(CHANGES)} for key in names},
        "required": list(names),
        "additionalProperties": False,
    }
    features = "\n".join(f"{key}: {name}" for key, name in names.items())
    reply = chat.ask(_INSTRUCTION + features, f"{item.before}[{item.word}]{item.after}", schema)
    try:
        labels = json.loads(reply)
        return [CHANGES.index(labels[question.key]) for question in questions]
    except (ValueError, LookupError, TypeError) as error:
        raise InputError("The chat model did not keep to the JSON schema. Choose one that does.") from error

"""The starter lexicon as a campaign's predictions."""

from django.utils.translation import gettext, gettext_noop

from annotation import lexicon
from annotation.changes import CHANGES
from annotation.predictions.importing import from_label, page_of
from crowd.campaigns import predictions
from crowd.models import Task
from kataribe.core.db.bulk import chunks
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message

_SAME_SENTENCE, _SAME_VERB = 0.9, 0.7
_SENTENCE = "item__argument__sentence"


@job("predict_from_lexicon", gettext_noop("Use the lexicon as predictions"))
def predict(campaign_id: int, progress: Progress = SILENT) -> Outcome:
    """Guess at the tasks with no prediction, from the same sentence or else from the verb's main sense."""
    tasks = Task.objects.filter(campaign=campaign_id, question__key__in=lexicon.FEATURES, prediction=None)
    fields = ("question__key", "language", "item__argument__case", f"{_SENTENCE}__verb", f"{_SENTENCE}__text")
    count = 0
    for chunk in chunks(tasks, *fields):
        progress(gettext("Use the lexicon as predictions"), count)
        found = {}
        for task, feature, language, case, verb, text in chunk:
            senses = [each for each in lexicon.senses(language, verb) if verb and case in each.participants]
            same = [each for each in senses if each.sentence.text == text]
            if senses:
                place = CHANGES.index((same or senses)[0].label(case, feature))
                found[task] = from_label(place, _SAME_SENTENCE if same else _SAME_VERB)
        predictions.store(campaign_id, found)
        count += len(found)
    return Outcome(message("Stored predictions for {count:,} tasks.", count=count), page_of(campaign_id))

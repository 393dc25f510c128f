"""Storing a dictionary that was not made from answers here: an imported one, or the lexicon."""

from typing import Any

import numpy as np
from django.utils.translation import gettext

from annotation import features, language
from annotation.changes import CHANGES
from annotation.dictionary.build import publishing
from annotation.dictionary.columns import Array, DictionarySentence, NewDictionary
from annotation.frames import sentences
from annotation.models import VOTES, Argument, Origin, Release
from kataribe.core.db.bulk import writing
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import Progress


def store(dictionary: NewDictionary, progress: Progress, **fields: Any) -> Release:
    """The release gets sentences of its own, so it shares nothing with what campaigns ask."""
    entries, ids = dictionary.columns(), features.ids()
    feature_ids = np.array([ids[key] for key in entries.feature_keys])[entries.feature]
    has_votes = not np.isnan(entries.votes).all()
    release = publishing.draft(
        feature_ids,
        np.nan_to_num(entries.votes).astype(int) if has_votes else None,
        entries.source_names.tolist(),
        sentence_count=len(dictionary.sentences),
        answer_count=int(entries.counted_answers.sum()),
        **fields,
    )
    argument_ids = _store_sentences(dictionary.sentences, release, progress)
    origins = entries.source_names.astype(object)[entries.source]
    columns = {
        "argument": argument_ids[entries.sentence, entries.case],
        "feature": feature_ids,
        **dict(zip(CHANGES, entries.probabilities.T, strict=True)),
        "likeliest": entries.probabilities.argmax(axis=1),
        "answers": entries.answers,
        "difficulty": entries.difficulty,
        "settled": origins == Origin.SETTLED.value,
        "doubted": entries.unsure,
        "lean": np.zeros(len(origins), bool),
        **dict(zip(VOTES, entries.votes.T, strict=True)),
        "origin": origins,
    }
    return publishing.publish(release, columns, entries.sentence, progress)


def _store_sentences(given: list[DictionarySentence], release: Release, progress: Progress) -> Array:
    """Return the id of each argument, by its sentence's place and its case's."""
    ids = np.zeros((len(given), len(language.CASES)), np.int64)
    for batch in batched(given, 500):
        progress(gettext("Storing sentences"), batch[0].place, len(given))
        drafts = [
            (
                language.Sentence(one.text, tuple(one.arguments.values())),
                {"language": one.language, "verb": one.verb, "frame": one.frame, "release": release},
            )
            for one in batch
        ]
        with writing(bulk=len(given) > len(batch)):
            stored = sentences.store(drafts)
        places = {sentence.pk: place for place, sentence in enumerate(stored, batch[0].place)}
        for sentence, case, pk in Argument.objects.filter(sentence__in=places).values_list(
            "sentence", "case", "pk"
        ):
            ids[places[sentence], language.CASES.index(case)] = pk
    return ids

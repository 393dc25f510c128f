"""Making a representative sentence for each frame."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from annotation import language
from annotation.frames import corpora, frame_import, sentences
from annotation.frames.corpora import VERBS_A_CHUNK
from annotation.models import Corpus, Sentence, Verb
from kataribe.core.db.bulk import writing
from kataribe.core.errors import InputError
from kataribe.core.files.exports import batched
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message
from kataribe.core.sources import NamedPath

_STARTER = Path(__file__).parents[1] / "data" / "starter_frames.csv"


@job("generate_sentences", gettext_noop("Generate sentences"))
def generate(top_verbs: int | None = None, method: str = "joint", progress: Progress = SILENT) -> Outcome:
    """Make sentences for each language's commonest verbs. Edited, excluded and asked ones stay."""
    if top_verbs is not None and top_verbs < 1:
        raise InputError("The number of verbs must be at least 1.")
    verbs = [verb for code in language.LANGUAGES for verb in Verb.objects.filter(language=code)[:top_verbs]]
    if not verbs:
        raise InputError("There are no frames yet. Import some first.")
    added = removed = 0
    for number, batch in enumerate(batched(verbs, VERBS_A_CHUNK)):
        progress(gettext("Making sentences"), number * VERBS_A_CHUNK, len(verbs))
        drafts = _drafts(batch, method)
        with writing(bulk=len(drafts) > VERBS_A_CHUNK * 5):
            removed += _remove_outdated(batch, {draft.text for draft, _ in drafts})
            added += len(sentences.store(_new(batch, drafts)))
    corpora.store_overviews(progress)
    summary = gettext_noop(
        "Added {added:,} sentences and removed {removed:,} outdated ones; {total:,} are in use."
    )
    total = Sentence.objects.in_use().count()
    link = reverse("sentences", query={"corpus": sentences.OWN} if sentences.are_mixed() else None)
    return Outcome(message(summary, added=added, removed=removed, total=total), link)


@job("load_starter_frames", gettext_noop("Load the starter frames"), waits_once=True)
def load_starter(progress: Progress = SILENT) -> Outcome:
    frame_import.import_frames([NamedPath(_STARTER, _STARTER.name)], Corpus.STARTER, progress)
    return generate(progress=progress)


Drafts = list[tuple[language.Sentence, dict[str, Any]]]


def _drafts(verbs: Sequence[Verb], method: str) -> Drafts:
    drafts: Drafts = []
    for found in corpora.frames_of(verbs, method).values():
        for frame in found:
            draft = language.make_sentence(frame, method)
            if draft and sentences.is_one_line(draft.text):
                fields = {"language": frame.language, "verb": frame.verb, "frame": frame.label}
                drafts.append((draft, {**fields, "corpus_id": frame.origin, "generated": True}))
    return drafts


def _remove_outdated(verbs: Sequence[Verb], current: set[str]) -> int:
    lemmas = {(verb.language, verb.lemma) for verb in verbs}
    untouched = Sentence.objects.in_use().filter(
        generated=True, members=None, verb__in=[v.lemma for v in verbs]
    )
    outdated = [
        pk
        for pk, text, *verb in untouched.values_list("pk", "text", "language", "verb")
        if text not in current and tuple(verb) in lemmas
    ]
    sentences.remove(outdated)
    return len(outdated)


def _new(verbs: Sequence[Verb], drafts: Drafts) -> Drafts:
    """Nobody should pay twice, neither for one text nor for a frame that was edited or asked."""
    texts = set(Sentence.objects.filter(text__in=[d.text for d, _ in drafts]).values_list("text", flat=True))
    kept = Sentence.objects.filter(verb__in=[verb.lemma for verb in verbs], excluded=False)
    served = set(kept.values_list("language", "verb", "frame"))
    new = []
    for draft, fields in drafts:
        if draft.text not in texts and (fields["language"], fields["verb"], fields["frame"]) not in served:
            texts.add(draft.text)
            new.append((draft, fields))
    return new

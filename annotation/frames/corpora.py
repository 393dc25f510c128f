"""What has been imported: each verb's frames, and taking an import back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils.translation import gettext, gettext_noop

from annotation import language
from annotation.frames import sentences
from annotation.language.frames import count_frames
from annotation.models import Corpus, Evidence, Sentence, Verb
from kataribe.core.db.bulk import by_amount, chunks, writing
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message

VERBS_A_CHUNK = 100
_FRAMES_SHOWN = 6
_WORDS_SHOWN = 4
_STORED_FROM = 30  # A rarer verb's frames are built in about a millisecond.


def frames_of(verbs: Sequence[Verb], method: str = "joint") -> dict[int, list[language.Frame]]:
    return {pk: language.build_frames(found, method) for pk, found in _evidence_of(verbs).items()}


def _evidence_of(verbs: Sequence[Verb]) -> dict[int, list[language.Evidence]]:
    by_id = {verb.pk: verb for verb in verbs}
    evidence = defaultdict(list)
    stored = Evidence.objects.filter(verb__in=by_id).order_by("pk")
    for verb_id, key, frame, count, fillers, corpus in stored.values_list(
        "verb", "key", "frame", "count", "fillers", "corpus"
    ):
        verb = by_id[verb_id]
        words = tuple(language.Filler(*filler) for filler in fillers)
        evidence[verb_id].append(
            language.Evidence(key, verb.language, verb.lemma, frame, count, words, corpus)
        )
    return {pk: evidence[pk] for pk in by_id}


def search_verbs(word: str) -> QuerySet[Verb]:
    """Return the verbs that contain a word: the verb itself, then those that begin so, then the rest."""
    if not word:
        return Verb.objects.all()
    rank = Case(When(lemma__iexact=word, then=0), When(lemma__istartswith=word, then=1), default=2)
    return Verb.objects.filter(lemma__icontains=word).order_by(rank, "-count", "lemma")


def overviews(verbs: Sequence[Verb]) -> list[dict[str, Any]]:
    """Return each verb's number of `frames`, and the `commonest` as a label and each case's nouns."""
    evidence = _evidence_of([verb for verb in verbs if verb.overview is None])
    return [verb.overview or _overview(count_frames(evidence[verb.pk])) for verb in verbs]


def _overview(frames: list[language.Frame]) -> dict[str, Any]:
    def nouns(frame: language.Frame, case: str) -> list[tuple[str, float]]:
        return [(filler.word, filler.count) for filler in frame.fillers if filler.case == case][:_WORDS_SHOWN]

    rows = [
        (frame.label, [nouns(frame, case) for case in language.CASES]) for frame in frames[:_FRAMES_SHOWN]
    ]
    return {"frames": len(frames), "commonest": rows}


def store_overviews(progress: Progress) -> None:
    verbs = list(Verb.objects.filter(overview__isnull=True, count__gte=_STORED_FROM))
    for number, batch in enumerate(batched(verbs, VERBS_A_CHUNK)):
        progress(gettext("Building frames"), number * VERBS_A_CHUNK, len(verbs))
        built = overviews(batch)
        with writing(bulk=len(verbs) > VERBS_A_CHUNK):
            for verb, overview in zip(batch, built, strict=True):
                # Unless another import has changed the verb meanwhile.
                Verb.objects.filter(pk=verb.pk, count=verb.count).update(overview=overview)


def add_counts(amounts: Iterable[tuple[int, float]]) -> None:
    """Add to the counts of verbs, by id, after evidence was stored or deleted."""
    counts: dict[int, float] = defaultdict(float)
    for verb_id, amount in amounts:
        counts[verb_id] += amount
    for amount, verb_ids in by_amount(counts):
        Verb.objects.filter(pk__in=verb_ids).update(count=F("count") + amount, overview=None)


def removable() -> QuerySet[Corpus]:
    """Return the imports that still hold frames, or sentences that would go with them."""
    held = _untouched(Sentence.objects.filter(corpus=OuterRef("pk")))
    return Corpus.objects.filter(Q(size__gt=0) | Exists(held))


def _untouched(among: QuerySet[Sentence]) -> QuerySet[Sentence]:
    return sentences.unused(among.filter(Q(generated=True) | Q(imported=True)))


def _remove_untouched(among: QuerySet[Sentence], progress: Progress) -> int:
    unused, removed = _untouched(among), 0
    for chunk in chunks(unused, size=500):
        progress(gettext("Removing an import"))
        with writing(bulk=True):
            ids = list(unused.filter(pk__in=[pk for (pk,) in chunk]).values_list("pk", flat=True))
            sentences.remove(ids)
        removed += len(ids)
    return removed


def _hand_over_shared(corpus_id: int) -> None:
    """Leave what several imports hold to the others."""
    links = Evidence.also_in.through.objects
    involved = links.filter(Q(corpus=corpus_id) | Q(evidence__corpus=corpus_id))
    for chunk in chunks(involved, "evidence", "corpus", size=2000):
        heirs = {evidence: (pk, heir) for pk, evidence, heir in reversed(chunk) if heir != corpus_id}
        ended = [pk for pk, _, heir in chunk if heir == corpus_id] + [pk for pk, _ in heirs.values()]
        with writing(bulk=True):
            for heir, ids in by_amount({evidence: heir for evidence, (_, heir) in heirs.items()}):
                Evidence.objects.filter(pk__in=ids).update(corpus=heir)
            gone, _ = links.filter(pk__in=ended).delete()
            Corpus.objects.filter(pk=corpus_id).update(size=F("size") - gone)


@job("remove_corpus", gettext_noop("Remove an import"), waits_once=True)
def remove(corpus_id: int, progress: Progress = SILENT) -> Outcome:
    """Remove an import with its frames and sentences.

    A frame stays if another import holds it too, and a sentence if it was edited, excluded or asked.
    """
    corpus, step = Corpus.objects.filter(pk=corpus_id), gettext("Removing an import")
    own = Sentence.objects.filter(corpus=corpus_id)
    removed = _remove_untouched(own, progress)
    _hand_over_shared(corpus_id)
    evidence = Evidence.objects.filter(corpus=corpus_id)
    total, done = evidence.count(), 0
    for chunk in chunks(evidence, "verb", "count", size=2000):
        progress(step, done, total)
        with writing(bulk=True):
            done += evidence.filter(pk__lte=chunk[-1][0]).delete()[0]
            add_counts((verb_id, -count) for _, verb_id, count in chunk)
            Verb.objects.filter(pk__in={verb_id for _, verb_id, _ in chunk}, evidence=None).delete()
            corpus.update(size=F("size") - len(chunk))
    stand_ins = Sentence.objects.filter(corpus__name=Corpus.LEXICON, generated=True)
    removed += _remove_untouched(stand_ins.exclude(verb__in=Verb.objects.values("lemma")), progress)
    # One that still has sentences stays, to say where they came from.
    Corpus.objects.filter(Q(pk=corpus_id) | Q(name=Corpus.LEXICON, size=0), sentence=None).delete()
    store_overviews(progress)
    summary = message(
        "Removed the import. Sentences removed: {removed:,}. Edited, excluded or asked, so kept: {kept:,}.",
        removed=removed,
        kept=own.filter(superseded=False).count(),
    )
    return Outcome(summary, "frames")

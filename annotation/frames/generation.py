"""Making representative sentences from frames and, for verbs with no good one, from the lexicon."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.urls import reverse_lazy
from django.utils.translation import gettext, gettext_noop

from annotation import language, lexicon
from annotation.frames import corpora, frame_import, sentences
from annotation.frames import verbs as listing
from annotation.frames.corpora import VERBS_A_CHUNK
from annotation.language import verb_lists
from annotation.language.choice import RULES, SENTENCES_A_VERB
from annotation.language.records import FROM_LEXICON
from annotation.language.spellings import language_of
from annotation.models import Corpus, Sentence, Verb
from kataribe.core.db.bulk import writing
from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import batched
from kataribe.core.imports.importer import Importer
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import Text, joined, message
from kataribe.core.sources import NamedPath

_STARTER = Path(__file__).parents[1] / "data" / "starter_frames.csv"
_MISSING_SHOWN = 200

Drafts = list[tuple[language.Sentence, dict[str, Any]]]
Tally = Counter[str]  # Sentences that were `added`, those of them from the `lexicon`, and those `removed`.
FrameName = tuple[str, str, str]  # Its language, verb and label.


@job("generate_sentences", gettext_noop("Generate sentences"))
def generate(
    top_verbs: int | None = None,
    method: str = "joint",
    verbs: Sequence[str] = (),
    files: Sequence[NamedPath] = (),
    progress: Progress = SILENT,
) -> Outcome:
    """Make sentences for the verbs given or in the files, and else for each language's commonest verbs.

    Sentences that were edited, excluded or asked stay, and so do those that earlier rules made.
    """
    if top_verbs is not None and top_verbs < 1:
        raise InputError("The number of verbs must be at least 1.")
    if verbs or files:
        if top_verbs:
            raise InputError("Give either a list of verbs or a number of verbs.")
        listed = listing.resolve([*verbs, *(listing.read(files) if files else ())])
        return Outcome(_for_list(listed, method, progress), listing.keep(listed))
    found = [verb for code in language.LANGUAGES for verb in Verb.objects.filter(language=code)[:top_verbs]]
    if not found:
        raise InputError("There are no frames yet. Import some first.")
    tally = _from_frames(found, method, progress)
    link = reverse_lazy("sentences", query={"corpus": sentences.OWN} if sentences.are_mixed() else None)
    return Outcome(joined(_summary(tally), "\n"), link)


def fill_in(verbs: Sequence[str], progress: Progress = SILENT) -> Outcome:
    """Make sentences for only those of the verbs that have none."""
    return Outcome(_for_list(listing.without_sentence(listing.resolve(verbs)), "joint", progress))


def _for_list(verbs: list[str], method: str, progress: Progress) -> Text:
    """Make the verbs' sentences from their frames, or else from the lexicon, and return a summary."""
    stored = Verb.objects.filter(language__in=language.LANGUAGES, lemma__in=verbs)
    tally = _from_frames(list(stored), method, progress)
    tally += _from_lexicon(listing.without_sentence(verbs))
    missing = listing.without_sentence(verbs)
    lines = _summary(tally)
    if not (tally["added"] or tally["removed"]) and (ready := len(verbs) - len(missing)):
        lines = [message("Verbs that have their sentences already: {count:,}", count=ready)]
    return joined([*lines, *_note(missing)], "\n")


def _summary(tally: Tally) -> list[Any]:
    summary = gettext_noop(
        "Added {added:,} sentences and removed {removed:,} outdated ones; {total:,} are in use."
    )
    total = Sentence.objects.in_use().count()
    lines = [message(summary, added=tally["added"], removed=tally["removed"], total=total)]
    if tally["lexicon"]:
        note = gettext_noop(
            "From the model-written lexicon, for verbs with no good use in a corpus: {count:,}"
        )
        lines.append(message(note, count=tally["lexicon"]))
    return lines


def _note(missing: list[str]) -> list[Any]:
    shown = ", ".join(missing[:_MISSING_SHOWN]) + ", …" * (len(missing) > _MISSING_SHOWN)
    note = message("Verbs with no sentence ({count:,}): {verbs}", count=len(missing), verbs=shown)
    return [note] if missing else []


@job("load_starter_frames", gettext_noop("Load the starter frames"), waits_once=True)
def load_starter(progress: Progress = SILENT) -> Outcome:
    frame_import.import_frames([NamedPath(_STARTER, _STARTER.name)], Corpus.STARTER, progress)
    return generate(progress=progress)


def _from_frames(verbs: Sequence[Verb], method: str, progress: Progress) -> Tally:
    tally: Tally = Counter()
    for number, batch in enumerate(batched(verbs, VERBS_A_CHUNK)):
        progress(gettext("Making sentences"), number * VERBS_A_CHUNK, len(verbs))
        frames = [frame for found in corpora.frames_of(batch, method).values() for frame in found]
        drafts = _drafts(frames, method)
        ruled = {
            (f.language, f.verb, f.label) for f in frames if f.together is not None and method != "paper"
        }
        with writing(bulk=len(drafts) > VERBS_A_CHUNK * 5):
            tally["removed"] += _remove_outdated(batch, {draft.text for draft, _ in drafts}, ruled)
            tally += _store(_new(drafts, ruled))
    corpora.store_overviews(progress)
    return tally


def _from_lexicon(verbs: Sequence[str]) -> Tally:
    origin = {"corpus_id": FROM_LEXICON, "imported": True}
    drafts = [
        (sense.sentence, {"language": sense.language, "verb": verb, "frame": sense.frame, **origin})
        for verb in verbs
        for sense in lexicon.senses(language_of(verb), verb)
    ]
    with writing():
        return _store(_new(drafts, set()))


def _store(drafts: Drafts) -> Tally:
    """Store sentences. The lexicon's get a corpus of their own, so that nobody takes them for a text's."""
    borrowed = [fields for _, fields in drafts if fields["corpus_id"] == FROM_LEXICON]
    if borrowed:
        named = Corpus.objects.filter(name=Corpus.LEXICON, size=0)
        corpus = named.first() or named.create(name=Corpus.LEXICON)
        for fields in borrowed:
            fields["corpus_id"] = corpus.pk
    return Counter(added=len(sentences.store(drafts)), lexicon=len(borrowed))


def _drafts(frames: Sequence[language.Frame], method: str) -> Drafts:
    drafts: Drafts = []
    for frame in frames:
        draft = language.make_sentence(frame, method)
        if draft and sentences.is_one_line(draft.text):
            fields = {"language": frame.language, "verb": frame.verb, "frame": frame.label}
            drafts.append((draft, {**fields, "corpus_id": frame.origin, "generated": True, "rules": RULES}))
    return drafts


def _remove_outdated(verbs: Sequence[Verb], current: set[str], ruled: set[FrameName]) -> int:
    """Delete the unused sentences that the frames no longer give, and return how many.

    `ruled` are the frames whose nouns the rules choose. A change of the rules outdates no sentence.
    """
    lemmas = {(verb.language, verb.lemma) for verb in verbs}
    untouched = sentences.unused(Sentence.objects.filter(generated=True, verb__in=[v.lemma for v in verbs]))
    outdated = [
        pk
        for pk, text, rules, code, verb, frame in untouched.values_list(
            "pk", "text", "rules", "language", "verb", "frame"
        )
        if text not in current
        and (code, verb) in lemmas
        and (rules == RULES or (code, verb, frame) not in ruled)
    ]
    sentences.remove(outdated)
    return len(outdated)


def _new(drafts: Drafts, ruled: set[FrameName]) -> Drafts:
    """Return the drafts worth storing. Nobody should pay twice for a text, or for a frame that has one.

    The sentences that a verb has from a corpus count towards its cap.
    """
    texts = set(Sentence.objects.filter(text__in=[d.text for d, _ in drafts]).values_list("text", flat=True))
    stored = Sentence.objects.filter(verb__in={fields["verb"] for _, fields in drafts})
    served = {
        (code, verb, frame)
        for code, verb, frame, excluded, rules in stored.values_list(
            "language", "verb", "frame", "excluded", "rules"
        )
        if not excluded or (rules != RULES and (code, verb, frame) in ruled)
    }
    held = Counter(name[:2] for name in served & ruled)
    new = []
    for draft, fields in drafts:
        name = (fields["language"], fields["verb"], fields["frame"])
        most = 1 if fields["corpus_id"] == FROM_LEXICON else SENTENCES_A_VERB
        if draft.text in texts or name in served or (name in ruled and held[name[:2]] >= most):
            continue
        texts.add(draft.text)
        held[name[:2]] += name in ruled
        new.append((draft, fields))
    return new


IMPORTER = Importer(
    generate, verb_lists.read, lambda verb: {gettext("Verb"): verb}, suffixes=listing.SUFFIXES
)

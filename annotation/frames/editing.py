"""An admin's changes to sentences, carried into the campaigns that hold them."""

from django.db import IntegrityError, transaction

from annotation import language
from annotation.campaigns import membership
from annotation.frames import sentences
from annotation.language import sentences as grammar
from annotation.language.spellings import composed, language_of
from annotation.models import Sentence
from kataribe.core.errors import InputError


def write(text: str, verb: str, code: str, words: dict[str, str], old: Sentence | None = None) -> Sentence:
    """Add a sentence. If it edits `old`, that one keeps its answers, and unfinished campaigns ask the new."""
    verb, words = composed(verb), {case: composed(words.get(case, "")) for case in language.CASES}
    draft = sentences.locate(composed(text), words)
    fields = {"language": code, "verb": verb}
    try:
        with transaction.atomic():
            if old is None:
                return sentences.store([(draft, {**fields, "frame": verb})])[0]
            if _says(old, draft, code) and not old.superseded:
                _set_verb(old, verb)
                return old
            if not Sentence.objects.filter(pk=old.pk, superseded=False).update(superseded=True):
                raise InputError("This sentence has been edited since. Open it again from the list.")
            new = _successor(old, draft, fields)
            membership.refresh(old, new)
            return new
    except IntegrityError as error:
        raise InputError("This sentence exists already; it may be among the excluded ones.") from error


def compose(verb: str, nouns: dict[str, str]) -> Sentence:
    """Add the sentence that the grammar makes of a verb and the noun of each case."""
    code = language_of(verb)
    use = {
        case: language.Filler(case, " ".join(nouns[case].split()), 1)
        for case in language.CASES
        if nouns[case]
    }
    draft = grammar.compose(code, verb, use)
    text = "".join(
        f"【{piece}】" if case else piece
        for piece, case in grammar.marked_pieces(
            draft.text, [(a.start, a.end, a.case) for a in draft.arguments]
        )
    )
    return write(text, verb, code, {argument.case: argument.word for argument in draft.arguments})


def _set_verb(sentence: Sentence, verb: str) -> None:
    """Correct a sentence's verb in place. Workers never see it, so nothing is asked again."""
    if sentence.verb != verb:
        sentence.verb, sentence.generated, sentence.imported = verb, False, False
        sentence.save(update_fields=["verb", "generated", "imported"])


def _says(sentence: Sentence, draft: language.Sentence, code: str) -> bool:
    return (sentence.text, sentence.language) == (draft.text, code) and {
        (a.case, a.word, a.start) for a in sentence.arguments.all()
    } == {(a.case, a.word, a.start) for a in draft.arguments}


def _successor(old: Sentence, draft: language.Sentence, fields: dict[str, str]) -> Sentence:
    for earlier in Sentence.objects.filter(text=draft.text, superseded=True):
        if _says(earlier, draft, fields["language"]):  # An undone edit gets its answers back.
            earlier.superseded, earlier.excluded = False, old.excluded
            earlier.save(update_fields=["superseded", "excluded"])
            _set_verb(earlier, fields["verb"])
            return earlier
    inherited = {"frame": old.frame, "corpus_id": old.corpus_id, "excluded": old.excluded}
    return sentences.store([(draft, {**fields, **inherited})])[0]


@transaction.atomic
def set_excluded(sentence: Sentence, excluded: bool) -> None:
    """Exclude or restore a sentence.

    An excluded sentence is not asked, and new releases leave it out. Its answers stay stored.
    """
    sentence.excluded = excluded
    sentence.save(update_fields=["excluded"])
    membership.refresh(sentence)

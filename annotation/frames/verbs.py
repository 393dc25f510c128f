"""Starting from a list of verbs: reading it, keeping it, and telling which verbs have no sentence."""

import hashlib
from collections.abc import Sequence

from annotation import lexicon
from annotation.language import LANGUAGES, verb_lists
from annotation.language.spellings import language_of
from annotation.models import Sentence, Verb, VerbList
from kataribe.core.errors import InputError
from kataribe.core.sources import NamedPath, table_sources

SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")


def read(files: Sequence[NamedPath]) -> list[str]:
    typed = [verb for source in table_sources(files, SUFFIXES) for verb in verb_lists.read(source)]
    if not typed:
        raise InputError("The list holds no verb.", source=files[0].name)
    return verb_lists.parse("\n".join(typed))


def resolve(typed: Sequence[str]) -> list[str]:
    """Return each verb once, in its dictionary form, and spelt as the sentences or corpora spell it."""
    if not typed:
        return []
    known = {
        *Sentence.objects.order_by().values_list("verb", flat=True).distinct(),
        *Verb.objects.filter(language__in=LANGUAGES).order_by().values_list("lemma", flat=True),
    }

    def spelling(verb: str) -> str:
        for reading in verb_lists.readings(verb):
            if reading in known:
                return reading
            if lexicon.senses(language_of(reading), reading):
                return lexicon.spelling(reading) if lexicon.spelling(reading) in known else reading
        return verb_lists.dictionary_form(verb)

    verbs: dict[str, str] = {}
    for verb in map(spelling, typed):
        verbs.setdefault(verb if verb in known else lexicon.spelling(verb), verb)
    return list(verbs.values())


def keep(verbs: list[str]) -> VerbList:
    """Return the stored list of these verbs, which is the same one each time."""
    key = hashlib.blake2b("\n".join(verbs).encode(), digest_size=16).hexdigest()
    name = ", ".join(verbs[:3]) + (f", … ({len(verbs):,})" if len(verbs) > 3 else "")
    return VerbList.objects.get_or_create(key=key, defaults={"name": name, "verbs": verbs})[0]


def without_sentence(verbs: Sequence[str]) -> list[str]:
    served = set(Sentence.objects.in_use().filter(verb__in=verbs).values_list("verb", flat=True))
    return [verb for verb in verbs if verb not in served]

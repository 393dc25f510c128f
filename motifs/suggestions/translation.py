"""The English pivot. Nothing is translated, and no text is sent anywhere, until an admin chooses how."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from kataribe.core.database import chunks
from kataribe.core.errors import InputError
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import Source
from motifs import ranking
from motifs.files import Prose
from motifs.models import Tale, Workspace
from motifs.tales import editing
from motifs.wording import link

SETTINGS = [
    *("english_model", "multilingual_model", "wordnet"),
    *("translator", "translator_address", "translator_key"),
]
_MAX_WORDS = 200_000


def configure(**given: str) -> None:
    """Change an admin's settings. Nothing is contacted until a tale needs it."""
    workspace = Workspace.get()
    if given.get("translator_address", workspace.translator_address) != workspace.translator_address:
        given.setdefault("translator_key", "")  # One server's key is never sent to another.
    vars(workspace).update(given)
    translator(workspace)
    Workspace.change(**given, model_problem="")


def translator(workspace: Workspace) -> "ranking.Translator | None":
    if workspace.translator == Workspace.Translator.SERVER:
        return ranking.LibreTranslate(workspace.translator_address, workspace.translator_key)
    if workspace.translator == Workspace.Translator.MODEL:
        if not workspace.translator_address:
            raise InputError("Name the translation model, or its folder.")
        return ranking.LocalTranslator(workspace.translator_address)
    return None


def translate(tales: QuerySet[Tale], progress: Progress, again: bool = False) -> int:
    """Each translation is stored as it is made. One that a person supplied is never replaced."""
    workspace = Workspace.get()
    if (machine := translator(workspace)) is None:
        return 0
    table = ranking.WordTable(workspace.word_table) if workspace.word_table else None
    wanted = Q(translation="") | ~Q(translated_by="") if again else Q(translation="")
    tales = tales.filter(wanted).exclude(language="en")
    total, made = tales.count(), 0
    for done, [(pk, text, language, revision)] in enumerate(
        chunks(tales, "text", "language", "revision", size=1)
    ):
        progress(gettext("Translating tales"), done, total)
        if Workspace.get().translator != workspace.translator:  # The admin has turned it off meanwhile.
            break
        if ranking.language_of(text, language) != "en":
            english = ranking.to_english(text, language, machine, table)
            if Tale.objects.filter(wanted, pk=pk, revision=revision).exists():
                editing.correct(pk, revision, translated_by=workspace.translator, translation=english)
                made += 1
    return made


def translate_tales(again: bool = False, progress: Progress = SILENT) -> Outcome:
    if Workspace.get().translator == Workspace.Translator.NONE:
        raise InputError("No translator is set up. An admin can choose one under Motifs → Languages.")
    count = translate(Tale.objects.all(), progress, again)
    return Outcome(gettext("Tales translated: {count:,}.").format(count=count), link("motifs"))


def set_word_table(source: Source | None) -> int:
    """Replace the table, or remove it."""
    pairs = ranking.WordTable.read(Prose(source.name, source.opener)).pairs if source else {}
    if len(pairs) > _MAX_WORDS:
        raise InputError("A word table can have at most 200,000 rows.")
    Workspace.change(word_table=pairs)
    return len(pairs)

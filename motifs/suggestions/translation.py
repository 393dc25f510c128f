"""The English pivot. Nothing is translated, and no text is sent anywhere, until an admin chooses how."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from django.db.models import Q, QuerySet
from django.utils.translation import gettext, gettext_noop

from kataribe.core.db.bulk import writing
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import Text, joined, message, reason
from kataribe.core.models import Role
from motifs import ranking
from motifs.models import Tale, Workspace
from motifs.review import decisions
from motifs.tales import editing


def translator(workspace: Workspace) -> "ranking.Translator | None":
    if workspace.translator == Workspace.Translator.SERVER:
        return ranking.LibreTranslate(workspace.translator_address, workspace.translator_key)
    if workspace.translator == Workspace.Translator.MODEL:
        if not workspace.translator_address:
            raise InputError("Name the translation model, or its folder.")
        return ranking.LocalTranslator(workspace.translator_address)
    return ranking.ChatTranslator() if workspace.translator == Workspace.Translator.CHAT else None


@dataclass
class Done:
    translated: int = 0
    failed: Counter[InputError] = field(default_factory=Counter)

    def failures(self) -> Text:
        reasons: Counter[Text] = Counter()
        for error, count in self.failed.items():
            reasons[reason(error)] += count
        line = gettext_noop("Tales left untranslated: {count:,}. {reason}")
        return joined(message(line, count=count, reason=cause) for cause, count in reasons.items())


def translate(tales: QuerySet[Tale], progress: Progress, again: bool = False) -> Done:
    """Translate tales into English, storing each at once. A supplied translation is never replaced."""
    workspace = Workspace.get()
    if (machine := translator(workspace)) is None:
        return Done()
    table = ranking.WordTable(workspace.word_table) if workspace.word_table else None
    wanted = Q(translation="") | ~Q(translated_by="") if again else editing.lacks_translation()
    # By language, since each may have a model of its own to load.
    ids = list(
        tales.filter(wanted).exclude(language="en").order_by("language", "pk").values_list("pk", flat=True)
    )
    done = Done()
    refused: dict[str, InputError] = {}  # A language that the translator lacks must not hold up the others.
    for number, pk in enumerate(ids):
        report = partial(progress, gettext("Translating tales"), number, len(ids))
        report()
        if Workspace.get().translator != workspace.translator:  # The admin has turned it off meanwhile.
            break
        tale = Tale.objects.filter(wanted, pk=pk).first()
        if tale is None or ranking.language_of(tale.text, tale.language) == "en":
            continue
        if tale.language not in refused:
            try:
                english = ranking.to_english(tale.text, tale.language, machine, table, report)
            except InputError as error:
                refused[tale.language] = error
        if tale.language in refused:
            done.failed[refused[tale.language]] += 1
        elif not any(map(str.isalpha, english)):
            done.failed[InputError("The translator gave no words. It may not know the language.")] += 1
        else:
            with suppress(InputError), writing():  # The tale may have been changed or deleted meanwhile.
                if decisions.lock(pk, tale.revision).translation == tale.translation:
                    editing.correct(pk, translated_by=workspace.translator, translation=english)
                    done.translated += 1
    return done


@job("translate_tales", gettext_noop("Translate tales"), role=Role.FOLKLORIST)
def translate_tales(again: bool = False, progress: Progress = SILENT) -> Outcome:
    if Workspace.get().translator == Workspace.Translator.NONE:
        raise InputError("No translator is set up. An admin can choose one under Motifs → Languages.")
    done = translate(Tale.objects.all(), progress, again)
    if done.failed and not done.translated:
        raise done.failed.most_common()[0][0]
    summary = message("Tales translated: {count:,}.", count=done.translated)
    return Outcome(joined([summary, done.failures()]), "motifs")

"""The rankers' view of this installation: its index, its models and its tales."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop

from kataribe.core.db.bulk import chunks
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import Text, in_every_language, in_readers_language, joined, message, reason
from kataribe.core.models import Role
from kataribe.core.pretrained.encoder_files import EncoderFiles
from motifs import ranking
from motifs.catalogue import entries
from motifs.index import codes, tree, type_codes
from motifs.models import Decision, Label, Motif, Tale, Verdict, Workspace
from motifs.tales import translations

NO_MODEL = "none"
_DEFAULT_MODELS = {"english": ranking.ENGLISH_MODEL, "multilingual": ranking.MULTILINGUAL_MODEL}


def index() -> "ranking.MotifIndex":
    return index_maker(tree.required())()


@lru_cache(maxsize=1)
def index_maker(known: tree.MotifTree) -> Callable[[], "ranking.MotifIndex"]:
    """Read the database now, and leave the slow part to whichever thread calls the result."""
    notes = dict(Motif.objects.exclude(notes="").values_list("code", "notes"))

    @cache
    def make() -> "ranking.MotifIndex":
        return ranking.MotifIndex(
            ranking.Motif(
                code, known.captions[code], known.parent(code), notes.get(code, ""), not codes.is_motif(code)
            )
            for code in sorted(known.captions, key=codes.order)
        )

    return make


def catalogue() -> "ranking.Catalogue | None":
    return _catalogue(entries.current())


@lru_cache(maxsize=1)
def _catalogue(known: entries.Entries) -> "ranking.Catalogue | None":
    return ranking.Catalogue(known.plots.values()) if known.plots else None


def model_names() -> dict[str, str]:
    """Return each model's name, or "" if it is turned off. The environment wins over the settings page."""
    workspace = Workspace.get()
    names = {
        kind: os.environ.get(f"KATARIBE_{kind.upper()}_MODEL")
        or getattr(workspace, f"{kind}_model")
        or default
        for kind, default in _DEFAULT_MODELS.items()
    }
    return {kind: "" if name.lower() == NO_MODEL else name for kind, name in names.items()}


def models_here() -> tuple[str, ...]:
    return tuple(name if _is_here(name) else "" for name in model_names().values())


def encoders(download: bool) -> "ranking.Encoders":
    """Return the chosen encoders or, without `download`, only those that are here already."""
    return encoders_named(*(model_names().values() if download else models_here()))


@lru_cache(maxsize=2)
def encoders_named(english: str, multilingual: str) -> "ranking.Encoders":
    return ranking.Encoders(settings.KATARIBE_HOME / "models", english, multilingual)


def _files(name: str) -> EncoderFiles:
    return EncoderFiles(name, settings.KATARIBE_HOME / "models")


def _is_here(name: str) -> bool:
    return bool(name and _files(name).find())


def status() -> dict[str, Any]:
    """Say which models are ready, and what to do about the others. A model is ready once it has run."""
    names = model_names()
    here = {kind: _is_here(name) for kind, name in names.items()}
    ready = {kind: here[kind] and _files(name).has_loaded() for kind, name in names.items()}
    can_prepare = any(names[kind] and not ready[kind] for kind in names)
    lines = []
    if here != ready:
        lines.append(gettext("A model's files are here, but have not been tried yet."))
    elif not any(here.values()):
        lines.append(
            gettext(
                "No language model is here yet, so suggestions rest on shared words alone, and tales that are"
                " not in English need a translation."
            )
        )
    elif not here["multilingual"]:
        lines.append(
            gettext("Without the multilingual model, tales that are not in English need a translation.")
        )
    elif can_prepare:
        lines.append(gettext("The English model is not here yet."))
    if can_prepare:
        problem = in_readers_language(Workspace.get().model_problem)
        lines.append(problem or gettext("Setting up takes some minutes, once."))
    elif lines:
        lines.append(gettext("An admin can turn the models on under Languages."))
    models = [{"kind": kind, "name": name, "ready": ready[kind]} for kind, name in names.items()]
    return {"models": models, "missing": " ".join(lines), "can_prepare": can_prepare}


def note_problems(problems: Iterable[InputError]) -> Text:
    text = joined(dict.fromkeys(map(reason, problems)))
    Workspace.change(model_problem=in_every_language(text))
    return text


@job("prepare_models", gettext_noop("Get the language models"), role=Role.FOLKLORIST, waits_once=True)
def prepare_models(progress: Progress = SILENT) -> Outcome:
    """Download the models and have them read the index. An interrupted run goes on where it stopped."""
    wanted = encoders(download=True)
    if not list(wanted):
        raise InputError("Both models are turned off.")
    problems = wanted.prepare(index(), progress, catalogue=catalogue())
    note_problems(problems)
    if problems:
        raise problems[0]
    return Outcome(message("The models are ready. Suggest motifs again to use them."), "motifs")


def passages(places: Iterable[tuple[int, int, str]]) -> list["ranking.Passage"]:
    found = defaultdict(set)
    for start, end, code in places:
        if not type_codes.is_type(code):
            found[start, end].add(code)
    return [ranking.Passage(start, end, sorted(some)) for (start, end), some in found.items() if end]


def decided(accepted: list[str], rejected: list[str]) -> dict[str, Any]:
    """Sort a tale's labels into the motifs and the types that a ranker is given."""
    found: dict[str, Any] = {}
    for motifs, types, given in ("accepted", "types", accepted), ("rejected", "rejected_types", rejected):
        found[motifs] = sorted(code for code in given if not type_codes.is_type(code))
        found[types] = sorted(type_codes.short(code) for code in given if type_codes.is_type(code))
    return found


def read(tales: QuerySet[Tale], size: int = 200) -> Iterator[list[tuple["ranking.Tale", int]]]:
    """Yield batches of tales with their decisions, and the revision of each."""
    for chunk in chunks(tales, "text", "language", "translation", "revision", "title", "metadata", size=size):
        ids = [pk for pk, *_ in chunk]
        labels = defaultdict(list)
        for pk, code, state in Label.objects.filter(tale__in=ids).values_list("tale", "motif", "state"):
            labels[pk, state].append(code)
        placed = Decision.objects.filter(
            tale__in=ids, current=True, verdict=Verdict.ACCEPT, in_translation=False, end__gt=0
        )
        places = defaultdict(list)
        for pk, code, start, end in placed.values_list("tale", "motif", "start", "end"):
            if code in labels[pk, "accepted"]:
                places[pk].append((start, end, code))
        yield [
            (
                ranking.Tale(
                    pk,
                    text,
                    language,
                    translation,
                    passages=passages(places[pk]),
                    title=title,
                    translations=list(translations.by_heading(metadata).values()),
                    **decided(labels[pk, "accepted"], labels[pk, "rejected"]),
                ),
                revision,
            )
            for pk, text, language, translation, revision, title, metadata in chunk
        ]

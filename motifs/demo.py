"""A dozen model-written tales and types, and a small model-written index, for looking around offline."""

from dataclasses import replace
from importlib.resources import files

from django.utils.translation import gettext_noop

from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message
from kataribe.core.models import Role
from kataribe.core.sources import Source
from motifs.catalogue import reading as type_reading
from motifs.catalogue import storing as type_storing
from motifs.index import reading as index_reading
from motifs.index import storing, tree
from motifs.models import Motif, Tale
from motifs.suggestions import runs
from motifs.tales import importing, reading


def _sample(name: str) -> Source:
    return Source.from_bytes(name, files("motifs").joinpath("samples", name).read_bytes())


@job("load_sample_tales", gettext_noop("Load the sample tales"), role=Role.FOLKLORIST, waits_once=True)
def fill(progress: Progress = SILENT) -> Outcome:
    """Load the samples. An installation keeps its own tales and the real index as they are."""
    if Tale.objects.filter(sample=False).exists() or Tale.objects.exclude(suggested=None).exists():
        return Outcome(message("There are tales already, so no samples were added."), "motifs")
    if not tree.current().size:
        storing.store(index_reading.read(_sample("motifs.txt"), []), Motif.Source.SAMPLE)
    if not tree.current().types:
        type_storing.store(type_reading.read(_sample("types.csv")), Motif.Source.SAMPLE)
    importing.store(replace(record, sample=True) for record in reading.read(_sample("tales.jsonl")))
    runs.suggest(top=10, download=False, progress=progress)
    return Outcome(message("Loaded the sample tales. They are model-written."), "motifs")

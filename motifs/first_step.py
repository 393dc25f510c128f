"""Getting everything that suggestions need, in one job."""

from django.utils.translation import gettext_noop

from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.models import Role
from motifs.catalogue import storing as catalogue
from motifs.index import storing, tree
from motifs.models import TaleType
from motifs.suggestions import engine


@job(
    "set_up_motifs",
    gettext_noop("Get the index, catalogue and models"),
    role=Role.FOLKLORIST,
    waits_once=True,
)
def set_up(progress: Progress = SILENT) -> Outcome:
    """Fetch whatever is still missing, so a run after a failure goes on where that one stopped."""
    lines = []
    if not tree.current().size or tree.current().is_sample:
        lines.append(storing.import_index(progress=progress).summary)
    if not TaleType.objects.filter(published=True).exists():
        lines.append(catalogue.import_types(progress=progress).summary)
    if any(engine.model_names().values()):
        engine.prepare_models(progress=progress)
    return Outcome(joined([*lines, message("Everything is ready for suggestions.")]), "motifs")

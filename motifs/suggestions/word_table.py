"""The installation's table of colloquial words."""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext, gettext_noop

from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import TABLE_SUFFIXES
from kataribe.core.files.table_writing import Export
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message
from kataribe.core.models import Role
from kataribe.core.sources import NamedPath, Source, table_sources
from motifs import ranking
from motifs.models import Workspace

_MAX_WORDS = 200_000


def replace(sources: Iterable[Source]) -> int:
    """Replace the table by that of these files, and return its size. No files leave it empty."""
    pairs: dict[str, str] = {}
    for source in sources:
        pairs.update(read(source))
        if len(pairs) > _MAX_WORDS:
            raise InputError("A word table can have at most 200,000 rows.")
    Workspace.change(word_table=pairs)
    return len(pairs)


@job("import_words", gettext_noop("Import colloquial words"), role=Role.FOLKLORIST)
def import_words(files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    count = replace(table_sources(files, TABLE_SUFFIXES))
    return Outcome(message("Words in the table: {count:,}.", count=count), "motifs_settings")


def read(source: Source) -> Iterable[tuple[str, str]]:
    return ranking.WordTable.read(source).pairs.items()


def describe(pair: tuple[str, str]) -> dict[str, str]:
    return dict(zip((gettext("Colloquial form"), gettext("Written form")), pair, strict=True))


def template() -> Export:
    return Export("words", ["colloquial", "written"], [("آسمون", "آسمان"), ("じさま", "おじいさん")])

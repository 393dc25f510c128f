"""A platform's result files, of completion codes or of answers, read through a column mapping."""

from collections.abc import Iterable, Iterator, Sequence

from django.urls import reverse_lazy
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from crowd.answer_files import platform_files
from crowd.models import Campaign
from crowd.recruiting import claims
from kataribe.core.files.table_reading import TABLE_SUFFIXES, Row
from kataribe.core.imports.importer import Importer
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.sources import NamedPath, Source, table_sources

MEANINGS = {
    "task": _("The question's id"),
    "person": _("The worker's id on the platform"),
    "label": _("The answer"),
    "code": _("The code that they entered"),
}


def check(campaign: Campaign, kind: str, sources: Iterable[Source], columns: dict[str, str]) -> str:
    """Say what an import would do, and store nothing."""
    if kind == "answers":
        batch = platform_files.read_results(campaign, sources, columns)
        summary = gettext("Answers: {read:,}, of which new: {added:,}. Workers: {workers:,}.").format(
            read=batch.rows_read, added=sum(map(len, batch.new_rows())), workers=len(batch.workers)
        )
        return str(joined([summary, *batch.notes()]))
    files = _files(sources, columns)
    rows = [row for file in files for row in file.rows]
    from_prolific = claims.prolific_ids(campaign)
    codes = set(campaign.visits.values_list("code", flat=True))
    known = sum(row.code in codes or (row.submission or row.person) in from_prolific for row in rows)
    summary = gettext("Rows: {read:,}, of which with a visit to this campaign: {known:,}.")
    summary = summary.format(read=len(rows), known=known)
    earlier = set(claims.of(campaign).values_list("key", flat=True))
    if again := sum(row.key in earlier and row.code in codes for row in claims.new_rows(campaign, files)):
        warning = gettext(
            "Rows with the person and code of an earlier file: {count:,}. They will be listed as reused. "
            "If this file replaces the earlier one, remove the uploaded codes first."
        )
        return f"{summary} {warning.format(count=again)}"
    return summary


@job("import_platform_results", gettext_noop("Import a platform's results"))
def import_results(
    campaign_id: int,
    kind: str,
    columns: dict[str, str],
    files: Sequence[NamedPath],
    progress: Progress = SILENT,
) -> Outcome:
    campaign, sources = Campaign.objects.get(pk=campaign_id), table_sources(files, TABLE_SUFFIXES)
    counts = gettext_noop("Read {read:,} rows; {added:,} were new.")
    if kind == "answers":
        batch = platform_files.read_results(campaign, sources, columns, progress)
        summary = message(counts, read=batch.rows_read, added=batch.store(progress))
        return Outcome(joined([summary, *batch.notes()]), campaign)
    results = _files(sources, columns)
    read = sum(len(file.rows) for file in results)
    summary = message(counts, read=read, added=claims.store(campaign, results))
    return Outcome(summary, reverse_lazy("payments", args=[campaign_id]))


def _files(sources: Iterable[Source], columns: dict[str, str]) -> list[claims.ResultFile]:
    return [claims.ResultFile(source.name, list(claims.read(source, **columns))) for source in sources]


def _read(source: Source, campaign_id: int, kind: str, columns: dict[str, str]) -> Iterator[dict[str, str]]:
    """Yield the chosen cells of each row, by what they mean."""
    rows: Iterable[Row]
    if kind == "answers":
        task_of = platform_files.task_finder(Campaign.objects.get(pk=campaign_id), columns["task"])
        rows = (answer.row for answer in platform_files.layout(**columns).answers(source, task_of))
    else:
        rows = claims.table(source, **columns)
    return ({name: row[column] for name, column in columns.items()} for row in rows)


def _describe(cells: dict[str, str]) -> dict[str, str]:
    return {str(MEANINGS[name]): cell for name, cell in cells.items()}


IMPORTER = Importer(import_results, _read, _describe)

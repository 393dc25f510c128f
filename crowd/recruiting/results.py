"""A platform's result files, of completion codes or of answers, read through a column mapping."""

from collections.abc import Iterable, Sequence

from django.urls import reverse
from django.utils.translation import gettext

from crowd.models import Campaign
from crowd.recruiting import payments, platform_files
from kataribe.core.errors import InputError
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import NamedPath, Source, table_sources
from kataribe.core.tables import TABLE_SUFFIXES


def check(campaign: Campaign, kind: str, sources: Iterable[Source], columns: dict[str, str]) -> str:
    """What an import would do. Stores nothing."""
    if kind == "answers":
        batch = platform_files.read_results(campaign, sources, columns)
        summary = gettext("Answers: {read:,}, of which new: {added:,}. Workers: {workers:,}.").format(
            read=batch.rows_read, added=sum(map(len, batch.new_rows())), workers=len(batch.workers)
        )
        return " ".join([summary, *batch.notes()])
    codes = [code for _, code in _claims(sources, columns)]
    known = set(campaign.visits.values_list("code", flat=True))
    summary = gettext("Rows: {read:,}, of which with a code of this campaign: {known:,}.")
    return summary.format(read=len(codes), known=sum(code in known for code in codes))


def import_results(
    campaign_id: int,
    kind: str,
    columns: dict[str, str],
    files: Sequence[NamedPath],
    progress: Progress = SILENT,
) -> Outcome:
    campaign, sources = Campaign.objects.get(pk=campaign_id), table_sources(files, TABLE_SUFFIXES)
    summary = gettext("Read {read:,} rows; {added:,} were new.")
    if kind == "answers":
        batch = platform_files.read_results(campaign, sources, columns, progress)
        summary = summary.format(read=batch.rows_read, added=batch.store(progress))
        return Outcome(" ".join([summary, *batch.notes()]), campaign.get_absolute_url())
    claims = _claims(sources, columns)
    summary = summary.format(read=len(claims), added=payments.store_claims(campaign, claims))
    return Outcome(summary, reverse("payments", args=[campaign_id]))


def _claims(sources: Iterable[Source], columns: dict[str, str]) -> list[tuple[str, str]]:
    claims: list[tuple[str, str]] = []
    for source in sources:
        if not (found := list(payments.read_claims(source, **columns))):
            raise InputError("The table has no rows under its header.", source=source.name)
        claims += found
    return claims

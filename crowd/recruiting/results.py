"""A platform's result file, of completion codes or of answers, read through a column mapping."""

from collections.abc import Sequence

from django.urls import reverse
from django.utils.translation import gettext

from crowd.models import Campaign
from crowd.recruiting import payments, platform_files
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import NamedPath, Source


def preview(campaign: Campaign, kind: str, source: Source, columns: dict[str, str]) -> str:
    """Checks the whole file and stores nothing."""
    if kind == "answers":
        batch = platform_files.read_results(campaign, source, **columns)
        summary = gettext("Answers: {read:,}, of which new: {added:,}. Workers: {workers:,}.")
        return summary.format(read=len(batch), added=len(batch.new_rows()), workers=len(batch.workers))
    codes = [code for _, code in payments.read_claims(source, **columns)]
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
    campaign, source = Campaign.objects.get(pk=campaign_id), Source.from_path(*files[0])
    if kind == "answers":
        batch = platform_files.read_results(campaign, source, **columns)
        read, added, link = len(batch), batch.store(progress), campaign.get_absolute_url()
    else:
        claims = list(payments.read_claims(source, **columns))
        read, added, link = (
            len(claims),
            payments.store_claims(campaign, claims),
            reverse("payments", args=[campaign_id]),
        )
    return Outcome(gettext("Read {read:,} rows; {added:,} were new.").format(read=read, added=added), link)

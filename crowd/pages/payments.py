"""The payment list's page and its downloads."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from crowd.models import Terms
from crowd.pages.dashboard import campaign_or_404
from crowd.pages.platform_files import UploadForm
from crowd.recruiting import claims, ledger
from kataribe.core.web.responses import attachment, download, page_of


def payment_list(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    if "forget" in request.POST:
        claims.forget(campaign)
        return redirect("payments", pk)
    found = ledger.Ledger(campaign)
    page = page_of(request, found.doubtful_first())
    context = {
        "campaign": campaign,
        "form": UploadForm(),
        "any_claim": campaign.claims.exists(),
        "counts": found.counts(),
        "total": found.total("approve"),
        "shares": found.total("partial"),
        "on_prolific": campaign.terms.platform == Terms.Platform.PROLIFIC
        or campaign.visits.filter(submission__gt="").exists(),
        "page": page,
        "rows": found.payments(page),
    }
    return render(request, "crowd/payments.html", context)


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponseBase:
    return download(ledger.export(campaign_or_404(pk)), "csv")


@require_safe
def prolific_list(request: HttpRequest, pk: int, kind: str) -> HttpResponseBase:
    if kind not in ledger.PROLIFIC_LISTS:
        raise Http404
    campaign = campaign_or_404(pk)
    lines = "".join(ledger.prolific_list(campaign, kind))
    return attachment(f"{campaign.name}-{kind}.txt", [lines.encode()], "text/plain; charset=utf-8")

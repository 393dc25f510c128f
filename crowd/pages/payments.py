from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from crowd.pages.dashboard import campaign_or_404
from crowd.pages.platform_files import UploadForm
from crowd.recruiting import ledger, payments
from kataribe.core.web import download, page_of


def payment_list(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    if "forget" in request.POST:
        payments.forget_claims(campaign)
        return redirect("payments", pk)
    found = ledger.Ledger(campaign)
    page = page_of(request, found.doubtful_first())
    context = {
        "campaign": campaign,
        "form": UploadForm(),
        "any_claim": campaign.claims.exists(),
        "counts": found.counts(),
        "total": found.total(),
        "page": page,
        "rows": found.payments(page),
    }
    return render(request, "crowd/payments.html", context)


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponseBase:
    return download(ledger.export(campaign_or_404(pk)), "csv")

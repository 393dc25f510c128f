from collections import Counter

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from crowd.pages.dashboard import campaign_or_404
from crowd.pages.platform_files import UploadForm
from crowd.recruiting import payments
from kataribe.core.web import download, page_of


def payment_list(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    if "forget" in request.POST:
        payments.forget_claims(campaign)
        return redirect("payments", pk)
    rows = payments.payments(campaign)
    context = {
        "campaign": campaign,
        "form": UploadForm(),
        "any_claim": campaign.claims.exists(),
        "counts": dict(Counter(row.decision for row in rows)),
        "total": sum(row.amount for row in rows if row.decision == "approve"),
        "page": page_of(request, sorted(rows, key=lambda row: (row.decision != "refuse", not row.reason))),
    }
    return render(request, "crowd/payments.html", context)


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponseBase:
    return download(payments.export(campaign_or_404(pk)), "csv")

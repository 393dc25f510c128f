"""The payment list's page and its downloads."""

import re

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from crowd.models import Terms
from crowd.pages.dashboard import campaign_or_404
from crowd.pages.platform_files import UploadForm
from crowd.recruiting import claims, payment_list, prolific_lists
from kataribe.core.web.responses import attachment, download, page_of
from kataribe.core.web.sent_forms import repeatable


@repeatable
def show(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    if "forget" in request.POST:
        claims.forget(campaign)
        return redirect("payments", pk)
    if "bonuses" in request.POST:
        prolific_lists.list_new_bonuses(campaign)
        return redirect("payments", pk)
    found = payment_list.Ledger(campaign)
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
        "bonus_lists": prolific_lists.bonus_lists(campaign),
        "page": page,
        "rows": found.payments(page),
    }
    return render(request, "crowd/payments.html", context)


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponseBase:
    return download(payment_list.export(campaign_or_404(pk)), "csv")


@require_safe
def prolific_list(request: HttpRequest, pk: int, kind: str) -> HttpResponseBase:
    if not re.fullmatch(prolific_lists.NAMES, kind):
        raise Http404
    campaign = campaign_or_404(pk)
    lines = "".join(f"{line}\n" for line in prolific_lists.lines(campaign, kind))
    return attachment(f"{campaign.name}-{kind}.txt", [lines.encode()], "text/plain; charset=utf-8")

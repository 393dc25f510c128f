"""The home page."""

from typing import cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from annotation.models import Release, Sentence, Verb
from annotation.pages.verbs import VerbsForm
from crowd.campaigns.tallies import campaign_rows
from kataribe.core.accounts.access import allow
from kataribe.core.models import Role, User


@allow(*Role)
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if not user.is_admin:
        return redirect("assigned" if user.role == Role.ANNOTATOR else "motifs")
    campaigns = campaign_rows()
    context = {
        "verbs_form": VerbsForm(),
        "verbs": Verb.objects.count(),
        "sentences": Sentence.objects.in_use().count(),
        "campaigns": campaigns,
        "answers": sum(tally.answers for _, tally in campaigns),
        "release": Release.objects.crowd().first(),
    }
    return render(request, "overview.html", context)

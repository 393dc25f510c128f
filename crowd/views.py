from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.http import require_safe

from crowd.models import Campaign, Worker


@login_not_required
@require_safe
def join(request: HttpRequest, invite: str) -> HttpResponse:
    campaign = Campaign.objects.filter(invite=invite).first()
    if campaign is None:
        return render(request, "crowd/unknown_link.html", status=404)
    language = campaign.languages[0] if len(campaign.languages) == 1 else request.GET.get("language", "")
    if language not in campaign.languages:
        choices = [(code, name) for code, name in settings.LANGUAGES if code in campaign.languages]
        return render(request, "crowd/choose_language.html", {"choices": choices})
    with translation.override(language):
        response = render(request, "crowd/work.html", {"campaign": campaign})
    response["Content-Language"] = language
    return response


def simulation(request: HttpRequest) -> dict[str, Callable[[], bool]]:
    """Context for the notice that every page carries while simulated answers are stored."""
    return {"has_simulated_answers": Worker.objects.filter(simulated=True).exists}

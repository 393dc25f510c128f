"""The pages that workers and named annotators see."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from crowd.answers import provenance
from crowd.models import Link
from crowd.recruiting import joining, prolific
from kataribe.core.accounts.access import allow
from kataribe.core.errors import InputError
from kataribe.core.models import Role


@login_not_required
@never_cache
@require_safe
def join(request: HttpRequest, invite: str) -> HttpResponse:
    invitation = joining.find_invitation(invite)
    if invitation is None:
        return render(request, "crowd/unknown_link.html", status=404)
    if invitation.link and invitation.link.user_id not in (None, request.user.pk):
        return redirect_to_login(request.get_full_path())
    languages = invitation.campaign.languages
    language = languages[0] if len(languages) == 1 else request.GET.get("language", "")
    known = language in languages
    with translation.override(language if known else translation.get_language()):
        try:
            arrival = _from_prolific(request, invitation)
        except InputError as error:
            return render(
                request, "crowd/unknown_link.html", {"reason": error.render(translation.gettext)}, status=403
            )
        if known:
            terms = invitation.campaign.terms
            context = {
                "invitation": invitation,
                "invite": invite,
                "terms": terms,
                "lean": invitation.campaign.lean,
                "no_work": invitation.has_no_work(arrival[1] if arrival else ""),
                "consent": getattr(terms, f"consent_{language}"),
            }
            declined = arrival and prolific.completion_url(terms.code_declined)
            response = render(
                request, "crowd/work.html", {**context, "arrival": arrival, "declined": declined}
            )
            response["Content-Language"] = language
        else:
            choices = [(code, name) for code, name in settings.LANGUAGES if code in languages]
            response = render(request, "crowd/choose_language.html", {"choices": choices})
    if arrival:
        prolific.remember(response, invitation.campaign, *arrival)
    return response


def _from_prolific(request: HttpRequest, invitation: joining.Invitation) -> tuple[str, str] | None:
    if not invitation.is_prolific:
        return None
    participant, submission = request.GET.get("PROLIFIC_PID", ""), request.GET.get("SESSION_ID", "")
    if not (prolific.is_id(participant) and prolific.is_id(submission)):
        raise InputError("Open this study from Prolific, so that it knows who you are.")
    if not prolific.is_verified(request, invitation.campaign, participant, submission):
        prolific.verify(invitation.campaign, request.GET.get("prolific_token", ""), participant, submission)
    return participant, submission


@allow(Role.FOLKLORIST, Role.ANNOTATOR)
@require_safe
def assigned(request: HttpRequest) -> HttpResponse:
    links = Link.objects.filter(user=request.user.pk, revoked=False).select_related("campaign")
    return render(request, "crowd/assigned.html", {"links": links})


def simulation(request: HttpRequest) -> dict[str, Callable[[], bool]]:
    """Context for the notice that every page carries while simulated answers are stored."""
    return {"has_simulated_answers": provenance.any_simulated}

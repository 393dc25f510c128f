"""Prolific's hand-over: its link parameters, signed links and completion address."""

from functools import cache
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from crowd.models import Campaign, Terms
from kataribe.core.errors import InputError

_PARAMETERS = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
_COOKIE = "prolific"
_DAY = 24 * 3600


def is_id(text: str) -> bool:
    return text.isascii() and text.isalnum() and len(text) <= 100


def study_url(campaign: Campaign) -> str:
    return campaign.link + "?" + "&".join(f"{name}={{{{%{name}%}}}}" for name in _PARAMETERS)


def completion_url(code: str) -> str:
    return f"https://app.prolific.com/submissions/complete?cc={code}"


@cache
def _keys(url: str) -> Any:
    import jwt

    return jwt.PyJWKClient(url, lifespan=3600, timeout=10)


def verify(campaign: Campaign, token: str, participant: str, submission: str) -> None:
    """Refuse a link that Prolific did not sign for this campaign, participant and submission."""
    import jwt

    try:
        key = _keys(settings.KATARIBE_PROLIFIC_KEYS_URL).get_signing_key_from_jwt(token)
        options: Any = {"require": ["exp", "aud"], "verify_aud": False}
        claims = jwt.decode(token, key, algorithms=["RS256"], options=options, leeway=30)
        audiences = [claims["aud"]] if isinstance(claims["aud"], str) else claims["aud"]
        meant_for_us = _address(campaign.link) in map(_address, audiences)
        named = claims["prolific"]["PROLIFIC_PID"], claims["prolific"]["SESSION_ID"]
        valid = meant_for_us and named == (participant, submission)
        valid = valid and _is_our_workspace(campaign, claims["prolific"].get("workspace_id", ""))
    except jwt.PyJWKClientConnectionError as error:
        raise InputError("Prolific cannot be reached to check your link. Try again in a minute.") from error
    except (jwt.PyJWTError, AttributeError, KeyError, TypeError, ValueError):
        valid = False
    if not valid:
        raise InputError("This link is not valid or has expired. Open the study from Prolific again.")


def _address(url: str) -> tuple[str | None, int, str]:
    """Return a URL's host, port and path. Prolific may sign it with or without its parameters."""
    parts = urlsplit(url)
    return parts.hostname, parts.port or (443 if parts.scheme == "https" else 80), parts.path


def _is_our_workspace(campaign: Campaign, workspace: str) -> bool:
    """Return whether a link was signed for our workspace, since any researcher can have ours signed.

    Unless an admin has named the workspace, the first signed link sets it.
    """
    terms = Terms.objects.filter(pk=campaign.pk)
    if not campaign.terms.workspace and is_id(workspace):
        terms.filter(workspace="").update(workspace=workspace)
    return terms.filter(workspace=workspace).exists()


def remember(response: HttpResponse, campaign: Campaign, participant: str, submission: str) -> None:
    """Set a cookie that vouches for the worker, since a signed link expires before their visit ends."""
    response.set_signed_cookie(
        _COOKIE,
        f"{campaign.pk}:{participant}:{submission}",
        max_age=_DAY,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def is_verified(request: HttpRequest, campaign: Campaign, participant: str, submission: str) -> bool:
    vouched = request.get_signed_cookie(_COOKIE, default="", max_age=_DAY)
    return not campaign.terms.signed_links or vouched == f"{campaign.pk}:{participant}:{submission}"

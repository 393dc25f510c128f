"""Signing in to the API with a token."""

from typing import Any

from django.utils.translation import gettext
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from kataribe.core.accounts import users


class TokenAuthentication(authentication.BaseAuthentication):
    scheme_name = "adminToken"

    def identify(self, secret: str) -> tuple[Any, Any] | None:
        user = users.user_with_token(secret)
        return (user, None) if user else None

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        keyword, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if keyword.lower() not in ("bearer", "token"):
            return None
        if identity := self.identify(secret.strip()):
            return identity
        raise exceptions.AuthenticationFailed(gettext("The token is unknown or revoked."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    match_subclasses = True

    def __init__(self, target: TokenAuthentication) -> None:
        self.target = target
        self.name = target.scheme_name

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}

"""The first admin and API tokens."""

import hashlib
import secrets

from django.db.models import Q
from django.utils.crypto import salted_hmac

from kataribe.core.models import ApiToken, Role, User

BACKEND = "django.contrib.auth.backends.ModelBackend"


def digest(secret: str) -> str:
    """Secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def setup_token() -> str | None:
    """The secret in the link that creates the first admin, until there is one."""
    if User.objects.filter(Q(role=Role.ADMIN) | Q(is_superuser=True)).exists():
        return None
    return salted_hmac("kataribe.setup", "first admin", algorithm="sha256").hexdigest()[:32]


def issue_token(user: User, name: str) -> str:
    secret = secrets.token_urlsafe(32)
    ApiToken.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def user_with_token(secret: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=digest(secret)).first()

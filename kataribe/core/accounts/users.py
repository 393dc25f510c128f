"""The first admin, API tokens, password links, and what an admin can do to an account."""

import hashlib
import secrets
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.db.models import F, Q
from django.dispatch import Signal
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext_noop

from kataribe.core import audit
from kataribe.core.errors import InputError
from kataribe.core.models import ApiToken, Role, User, fold_name
from kataribe.core.web import addresses

BACKEND = "django.contrib.auth.backends.ModelBackend"
NO_ACCESS = gettext_noop("No access")

# Each is sent with `user` inside the change's transaction, so a receiver can refuse it with an InputError.
renamed = Signal()  # Also with `old_name`.
access_ended = Signal()
deleting = Signal()


def digest(secret: str) -> str:
    """Return the hash under which a secret is stored. Secrets are long and random, so a fast one will do."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def setup_token() -> str | None:
    """Return the secret of the link that creates the first admin, until there is one."""
    if User.objects.filter(Q(role=Role.ADMIN) | Q(is_superuser=True)).exists():
        return None
    return salted_hmac("kataribe.setup", "first admin", algorithm="sha256").hexdigest()[:32]


def issue_token(user: User, name: str) -> str:
    secret = secrets.token_urlsafe(32)
    ApiToken.objects.create(user=user, name=name, digest=digest(secret))
    audit.record(gettext_noop("Created a token"), name, user.username)
    return secret


def revoke_token(token: ApiToken) -> None:
    token.delete()
    audit.record(gettext_noop("Revoked a token"), token.name, token.user.username)


def user_with_token(secret: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=digest(secret)).first()


class PasswordLinks(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        state = super()._make_hash_value(user, timestamp)
        return f"{state} {user.link_round}" if user.link_round else state


password_links = PasswordLinks()


def password_link(user: User) -> str:
    """Return a link that sets a password. It stops working once it is used, replaced or withdrawn."""
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), password_links.make_token(user)]
    return addresses.absolute(reverse("welcome", args=arguments))


def replace_password_link(user: User) -> str:
    if not user.is_active:
        raise InputError("Give this person a role first.")
    User.objects.filter(pk=user.pk).update(link_round=F("link_round") + 1)
    user.refresh_from_db()
    audit.record(gettext_noop("Made a link to set a password"), "", user.username)
    return password_link(user)


@transaction.atomic
def set_role(user: User, role: str) -> None:
    """Change a person's role. An empty one ends their access, and their links, sessions and tokens."""
    if role not in ("", *Role.values):
        raise InputError("There is no role “{role}”.", role=role)
    if role == user.effective_role:
        return
    if not (role and user.is_active):  # On a return too: an account from 0.2.0 may still hold its tokens.
        _end_access(user)
    if role:
        User.objects.filter(pk=user.pk).update(role=role, is_active=True, is_superuser=False)
    audit.record(gettext_noop("Changed a role"), "", user.username, term=role_name(role))


def role_name(role: str) -> str:
    """Return the untranslated name of a role."""
    return role.capitalize() or NO_ACCESS


def _end_access(user: User) -> None:
    User.objects.filter(pk=user.pk).update(
        is_active=False, link_round=F("link_round") + 1, session_round=F("session_round") + 1
    )
    for token in user.tokens.all():
        revoke_token(token)
    access_ended.send(User, user=user)


@transaction.atomic
def rename(user: User, name: str) -> None:
    old_name = user.username
    if name == old_name:
        return
    if fold_name(name) != user.folded_name:
        user.namesake = 0
    user.username = name
    user.save(update_fields=["username", "folded_name", "namesake"])
    renamed.send(User, user=user, old_name=old_name)
    audit.record(gettext_noop("Renamed a person"), f"{old_name} → {name}")


@transaction.atomic
def delete(user: User) -> None:
    """Delete an account. The person's answers and decisions stay."""
    _end_access(user)
    deleting.send(User, user=user)
    audit.record(gettext_noop("Deleted a person"), "", user.username)
    user.delete()

"""What the apps do when an account is renamed, loses its access or is deleted."""

from typing import Any

from django.apps import apps
from django.db.models import Model

from crowd.models import Worker
from kataribe.core.errors import InputError
from kataribe.core.models import User

# Motif work names its people in text, because a file can bring reviewers who have no account here.
_NAME_FIELDS = ("reviewer", "author")


def _name_columns() -> list[tuple[type[Model], str]]:
    models = apps.get_app_config("motifs").get_models()
    return [
        (model, field.name) for model in models for field in model._meta.fields if field.name in _NAME_FIELDS
    ]


def _has_motif_work(name: str) -> bool:
    return any(model._base_manager.filter(**{field: name}).exists() for model, field in _name_columns())


def _move(old_name: str, name: str) -> None:
    if _has_motif_work(old_name) and _has_motif_work(name):
        raise InputError(
            "Another reviewer's decisions are stored under “{name}”. Choose another name.", name=name
        )
    for model, field in _name_columns():
        model._base_manager.filter(**{field: old_name}).update(**{field: name})


def move_motif_work(user: User, old_name: str, **_: Any) -> None:
    _move(old_name, user.username)


def set_motif_work_apart(user: User, **_: Any) -> None:
    """Move a deleted person's work to a name with a space, which no later account can have."""
    _move(user.username, f"{user.username[:130]} #{user.pk}")


def sign_out_worker(user: User, **_: Any) -> None:
    """Revoke the token of the page on which an annotator answers."""
    Worker.objects.filter(user=user).update(digest="")

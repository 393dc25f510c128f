"""Messages that are translated when they are read, so that a job can keep its summary in every language."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from django.conf import settings
from django.utils import translation
from django.utils.functional import lazy
from django.utils.text import format_lazy

from kataribe.core.errors import InputError

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Text: TypeAlias = "StrOrPromise"


def message(template: str, /, **values: object) -> Text:
    """Return a message with its values, which may be messages too."""
    return format_lazy(translation.gettext_lazy(template), **values)


def joined(parts: Iterable[Text], separator: str = " ") -> Text:
    """Return one message made of the parts that are not empty."""
    kept = list(parts)
    return lazy(lambda: separator.join(filter(None, map(str, kept))), str)()


def reason(error: InputError) -> Text:
    return lazy(error.render, str)(translation.gettext)


def in_every_language(text: Text) -> dict[str, str]:
    return {code: translation.override(code)(str)(text) for code, _name in settings.LANGUAGES}


def in_readers_language(versions: dict[str, str]) -> str:
    """Return the reader's version of a stored message, or else any that there is."""
    return versions.get(translation.get_language() or "") or next(iter(versions.values()), "")

"""Classes that are generic in Django's type stubs but not at run time.

django-stubs-ext does this for all of them, but imports the admin and more, which slows every command.
"""

from django.contrib.messages.views import SuccessMessageMixin
from django.core.files.utils import FileProxyMixin
from django.core.paginator import Paginator
from django.db.models import Field
from django.forms import BaseModelForm, ModelChoiceField


def allow_subscripts() -> None:
    for generic in (BaseModelForm, Field, FileProxyMixin, ModelChoiceField, Paginator, SuccessMessageMixin):
        generic.__class_getitem__ = classmethod(lambda cls, _: cls)  # type: ignore[union-attr]

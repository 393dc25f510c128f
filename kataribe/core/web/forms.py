"""What the forms of every app share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.translation import gettext

from kataribe.core.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def bound(request: HttpRequest) -> tuple[Any, Any]:
    """Return a form's data and files, which are None until it is submitted."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


@contextmanager
def errors_shown_on(form: forms.BaseForm) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        form.add_error(None, error.render(gettext))


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = _ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]

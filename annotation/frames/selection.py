"""The form fields that choose sentences by verb and one by one."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.language import verb_lists
from kataribe.core.errors import InputError


class _Listed(forms.Widget):
    """This widget shows a list as text, and takes one text or several values back."""

    separator = ", "

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return data.getlist(name) if hasattr(data, "getlist") else data.get(name)

    def format_value(self, value: Any) -> str | None:
        return self.separator.join(map(str, value)) if isinstance(value, list) else str(value or "")


class ListInput(_Listed, forms.TextInput):
    pass


class ListArea(_Listed, forms.Textarea):
    separator = "\n"


class HiddenList(_Listed, forms.HiddenInput):
    separator = ","


def _text(value: Any) -> str:
    return "\n".join(map(str, value)) if isinstance(value, list | tuple) else str(value or "")


class VerbsField(forms.MultipleChoiceField):
    widget = ListInput

    def to_python(self, value: Any) -> list[str]:
        try:
            verbs = verb_lists.parse(_text(value))
        except InputError as error:
            raise forms.ValidationError(error.render(gettext)) from error
        if _text(value).strip() and not verbs:  # No verbs would mean all of them.
            raise forms.ValidationError(gettext("The list holds no verb."))
        return verbs

    def valid_value(self, value: Any) -> bool:
        return True


class IdsField(forms.MultipleChoiceField):
    widget = HiddenList
    default_error_messages = {"invalid_choice": _("“%(value)s” is not the id of a sentence.")}

    def to_python(self, value: Any) -> list[str]:
        return re.findall(r"[^\s,]+", _text(value))

    def valid_value(self, value: Any) -> bool:
        return bool(re.fullmatch("[0-9]{1,18}", value))

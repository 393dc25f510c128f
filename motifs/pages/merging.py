"""A form that two people can have open at once."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext

from kataribe.core.errors import InputError


def _digest(value: str) -> str:
    """Return a hash that ignores line ends, which a browser changes."""
    return hashlib.blake2b("\n".join(value.splitlines()).encode(), digest_size=8).hexdigest()


class MergingForm(forms.Form):
    """A form that remembers what each field held when it was opened, and saves only what was changed."""

    opened = forms.JSONField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.names = [name for name in self.fields if name != "opened"]
        self.fields["opened"].initial = {name: _digest(self.initial.get(name, "")) for name in self.names}

    def clean_opened(self) -> dict[str, str]:
        given = self.cleaned_data["opened"]
        return {**self.fields["opened"].initial, **(given if isinstance(given, dict) else {})}

    def edits(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Return the fields that the user changed. If a colleague changed one too, it asks first."""
        opened, given = self.cleaned_data["opened"], self.cleaned_data
        now = {name: _digest(stored[name]) for name in self.names}
        edits = {
            name: given[name] for name in self.names if _digest(given[name]) not in (opened[name], now[name])
        }
        clashes = {name: now[name] for name in edits if now[name] != opened[name]}
        if not clashes:
            return edits
        for name in clashes:
            self.add_error(
                name, gettext("It now reads: {value}").format(value=_difference(stored[name], edits[name]))
            )
        self.data = {**dict(self.data.items()), "opened": json.dumps(opened | clashes)}
        raise InputError(
            "Someone else changed the same field while you were editing, so nothing was saved. Take their"
            " change into yours, or save again to replace it."
        )


def _difference(theirs: str, mine: str) -> str:
    """Return their version of a long text from just before the first place where it differs."""
    differing = (at for at, pair in enumerate(zip(theirs, mine, strict=False)) if pair[0] != pair[1])
    start = max(next(differing, min(len(theirs), len(mine))) - 60, 0)
    return ("…" if start else "") + Truncator(theirs[start:]).chars(300)

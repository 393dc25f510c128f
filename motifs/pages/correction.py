"""The form that corrects a tale's texts, its fields and its other metadata."""

import json
from contextlib import suppress
from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from kataribe.core.errors import InputError
from kataribe.core.web.forms import bound, errors_shown_on
from motifs.models import Collection, Tale
from motifs.pages.forms import TaleForm, collection_name, line, prose
from motifs.pages.merging import MergingForm
from motifs.review import decisions
from motifs.tales import editing, fields, headings, translations
from motifs.tales.records import metadata_text

_OTHER = "other-"  # It goes before the name of an item of metadata, in hexadecimal.


class _Tick(forms.BooleanField):
    """A checkbox whose value is “yes” or empty, because `MergingForm` compares texts."""

    def clean(self, value: Any) -> str:
        return "yes" * bool(super().clean(value))


class CorrectionForm(MergingForm, TaleForm):
    text = prose(_("Text"), 18, required=True)
    identifier = line(_("Id"), required=True)
    collection = collection_name(_("Another name moves the tale."))
    place = line(fields.TITLES["place"], limit=headings.LONGEST)
    narrator = line(fields.TITLES["narrator"], limit=headings.LONGEST)
    collector = line(fields.TITLES["collector"], limit=headings.LONGEST)
    date = line(fields.TITLES["date"], _("Such as 4 March 1955, 1950s or 昭和30年."), limit=headings.LONGEST)
    genre = line(fields.TITLES["genre"], limit=headings.LONGEST)
    pages = line(fields.TITLES["pages"], limit=headings.LONGEST)
    restricted = _Tick(
        label=_("Restricted"), required=False, help_text=_("It is not published, and readers do not see it.")
    )
    new_name = line(_("Another field"))
    new_value = line(_("Its value"), limit=5000)

    def groups(self) -> dict[str, list[forms.BoundField]]:
        texts = ["title", "text", "translation"]
        others = [name for name in self.fields if name.startswith(_OTHER)]
        own = [name for name in self.names if name not in (*texts, *others, "new_name", "new_value")]
        groups = {"texts": texts, "own": own, "others": [*others, "new_name", "new_value"]}
        return {group: [self[name] for name in names] for group, names in groups.items()}


def _others(tale: Tale) -> dict[str, str]:
    others = translations.other_metadata(tale.metadata)
    return {_OTHER + name.encode().hex(): metadata_text(value) for name, value in others.items()}


def _key(name: str) -> str:
    with suppress(ValueError):
        return bytes.fromhex(name.removeprefix(_OTHER)).decode() if name.startswith(_OTHER) else ""
    return ""


def _stored(tale: Tale, others: list[str]) -> dict[str, Any]:
    shown = {"collection": tale.collection.name, "restricted": "yes" * tale.restricted}
    return dict.fromkeys([*others, "new_name", "new_value"], "") | vars(tale) | shown | _others(tale)


@transaction.atomic
def _save(pk: int, form: CorrectionForm, others: list[str]) -> Tale:
    tale = decisions.lock(pk)
    edits, metadata = form.edits(_stored(tale, others)), dict(tale.metadata)
    for name in set(others) & set(edits):
        value, old = edits.pop(name).replace("\r\n", "\n").strip(), metadata.pop(_key(name), "")
        with suppress(ValueError, RecursionError):
            value = value if isinstance(old, str) else json.loads(value)
        metadata |= {} if value == "" else {_key(name): value}
    name, value = edits.pop("new_name", ""), edits.pop("new_value", "")
    if bool(name) != bool(value) or name in metadata:
        raise InputError("Give the other field a name that is not in use, and a value.")
    metadata |= {name: value} if name else {}
    if "restricted" in edits:
        edits["restricted"] = bool(edits["restricted"])
    if home := " ".join(edits.pop("collection", "").split()):
        edits["collection"] = Collection.objects.get_or_create(name=home)[0]
    return editing.correct(pk, metadata=metadata, **edits)


def correct(request: HttpRequest, pk: int) -> HttpResponse:
    tale = get_object_or_404(Tale, pk=pk)
    # What is saved is what the page showed, whatever a colleague has added or removed since.
    others = [name for name in (request.POST or _others(tale)) if _key(name)]
    more = {name: prose(fields.title(_key(name)), 2) for name in others}
    form = type("CorrectionForm", (CorrectionForm,), more)(*bound(request), initial=_stored(tale, others))
    if form.is_valid():
        with errors_shown_on(form):
            return redirect(_save(pk, form, others))
    context = {"tab": "motifs", "tale": tale, "form": form, "collections": Collection.objects.all()}
    return render(request, "motifs/correction.html", context)

"""The form that adds, corrects or removes one translation of a tale."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from kataribe.core.languages import base_language
from kataribe.core.web.forms import bound, errors_shown_on
from motifs.import_limits import MAX_TALE_CHARACTERS
from motifs.models import Tale
from motifs.pages.merging import MergingForm
from motifs.review import decisions
from motifs.tales import languages, translation_editing, translations


class TranslationForm(MergingForm):
    language = forms.CharField(
        label=_("Language"), help_text=_("Such as Dutch, fa or 日本語."), max_length=35
    )
    text = forms.CharField(
        label=_("Translation"),
        max_length=MAX_TALE_CHARACTERS,
        strip=False,
        widget=forms.Textarea({"dir": "auto", "rows": 18}),
    )

    def clean_text(self) -> str:
        """Turn the CRLF that a browser sends back into line feeds, and refuse a blank text."""
        text = str(self.cleaned_data["text"]).replace("\r\n", "\n")
        if self.fields["text"].required and not text.strip():
            raise forms.ValidationError(self.fields["text"].error_messages["required"])
        return text


def listed_translations(tale: Tale) -> list[dict[str, object]]:
    """List a tale's translations. The desk opens on the one in the reader's language, or else the first."""
    found = translations.of(tale.translation, tale.metadata)
    own = (name for name, each in found.items() if base_language(each.language) == get_language())
    shown = next(own, next(iter(found), ""))
    return [
        {
            "heading": heading,
            "language_tag": languages.tag(each.language),
            "name": languages.name(each.language),
            "text": each.text,
            "shown": heading == shown,
        }
        for heading, each in found.items()
    ]


def _stored(tale: Tale, heading: str) -> dict[str, str]:
    found = translations.of(tale.translation, tale.metadata).get(heading)
    return {"language": found.language, "text": found.text} if found else {"language": "", "text": ""}


@transaction.atomic
def _save(pk: int, heading: str, form: TranslationForm, remove: bool) -> None:
    stored = _stored(decisions.lock(pk), heading)
    if remove:  # As an edit, it asks first if a colleague has changed the text.
        form.cleaned_data["text"] = ""
    typed = {"language": form.cleaned_data["language"]} if not stored["language"] else {}
    translation_editing.change(pk, heading, **stored | typed | form.edits(stored))


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    tale, heading = get_object_or_404(Tale, pk=pk), request.GET.get("heading", "")
    stored, remove = _stored(tale, heading), "remove" in request.POST
    form = TranslationForm(*bound(request), initial=stored)
    form.fields["text"].required = form.fields["language"].required = not remove
    if form.is_valid():
        with errors_shown_on(form):
            _save(pk, heading, form, remove)
            messages.success(request, _("Saved. Suggest motifs for this tale again to use the change."))
            return redirect(tale)
    context = {"tab": "motifs", "tale": tale, "form": form, "exists": bool(stored["text"])}
    return render(request, "motifs/translation.html", context)

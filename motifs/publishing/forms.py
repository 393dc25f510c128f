"""The options of the printed index, for its page, its API route and its command."""

from django import forms
from django.utils.translation import gettext_lazy as _

from motifs.questions.forms import TalesForm

FORMATS = {
    "docx": _("Word document"),
    "html": _("HTML in one file"),
    "zip": _("HTML with a page for each tale's text (zip)"),
}


class PrintedIndexForm(TalesForm):
    title = forms.CharField(label=_("Title"), help_text=_("Optional."), required=False, max_length=200)
    format = forms.ChoiceField(label=_("Format"), choices=FORMATS, initial="docx")
    texts = forms.BooleanField(label=_("Include the texts and their translations"), required=False)

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("format") == "zip":
            self.cleaned_data["texts"] = True

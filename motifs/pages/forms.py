"""The forms of the motif pages."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from kataribe.core.errors import InputError
from kataribe.core.web.forms import FilesField
from motifs.index import tree
from motifs.models import Collection, Workspace
from motifs.pages.merging import MergingForm
from motifs.questions.forms import TalesForm
from motifs.ranking import ENGLISH_MODEL, MULTILINGUAL_MODEL
from motifs.review import queue
from motifs.suggestions import runs
from motifs.suggestions.advice import METHOD_NAMES
from motifs.tales import fields

_MAIN_FILTERS = ("search", "motif", "collection", "show", "order")
_METHODS = [(name, title) for name, title in METHOD_NAMES.items() if name != "baseline"]


def line(label: Any, help_text: Any = "", required: bool = False, limit: int = 200, **attributes: str) -> Any:
    widget = forms.TextInput({"dir": "auto", **attributes})
    return forms.CharField(
        label=label, help_text=help_text, required=required, max_length=limit, widget=widget
    )


def prose(label: Any, rows: int, required: bool = False) -> Any:
    widget = forms.Textarea({"dir": "auto", "rows": rows})
    return forms.CharField(label=label, required=required, strip=False, widget=widget)


def collection_name(help_text: Any = "") -> Any:
    return line(
        _("Collection"),
        help_text or _("Optional. A name for this group of tales, such as an archive or a region."),
        list="collections",
    )


def _collection(label: Any = None, **options: Any) -> Any:
    options = {"required": False, "empty_label": _("All collections"), **options}
    return forms.ModelChoiceField(Collection.objects.all(), label=label or _("Collection"), **options)


class QueueForm(TalesForm):
    restricted = forms.ChoiceField(
        label=_("Restricted"), choices=[("", "—"), ("yes", _("Yes")), ("no", _("No"))], required=False
    )
    search = line(_("Title, text or metadata"))
    motif = line(_("Type, motif or branch"), limit=60)
    show = forms.ChoiceField(label=_("Show"), choices=queue.SHOW, required=False)
    order = forms.ChoiceField(label=_("Order"), choices=queue.ORDERS, required=False)

    def clean_motif(self) -> str:
        typed = self.cleaned_data["motif"]
        try:
            return tree.current().find(typed) if typed else ""
        except InputError as error:
            raise forms.ValidationError(_("The index has no such code.")) from error

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _MAIN_FILTERS]

    def field_filters(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in _MAIN_FILTERS]

    def selection(self) -> dict[str, Any]:
        """Return the arguments of `queue.select`."""
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        where = fields.take_filters(given)
        return {"show": "open", **given, **({"where": where} if where else {})}


class TaleUploadForm(forms.Form):
    upload = FilesField(
        label=_("Files"),
        help_text=_(
            "Word (.docx), text or PDF files, each a tale or a book, or TEI. Or a table (Excel, CSV, JSON"
            " Lines) with the columns id and text. One without text updates known tales. For a whole folder,"
            " select all its files or zip it."
        ),
    )
    language = line(
        _("Language"),
        _("Optional, if the files are all in one language. Such as Dutch, fa or 日本語."),
        limit=35,
    )
    collection = collection_name()
    split = forms.BooleanField(
        label=_("Split books into tales"),
        required=False,
        help_text=_("You check the tales before they are stored. A long document is offered this anyway."),
    )
    update = forms.BooleanField(
        label=_("Update known tales"),
        required=False,
        help_text=_("The files correct tales with the same id. Reviewers' decisions stay."),
    )


class TaleForm(forms.Form):
    title = line(_("Title"), limit=500)
    text = prose(_("Text"), 8, required=True)
    language = line(_("Language"), _("Such as Dutch, fa or 日本語."), limit=35)
    translation = prose(_("English translation, if you have one"), 3)
    source = line(_("Source"), limit=500)

    def clean(self) -> None:
        """Turn the CRLF that a browser sends back into line feeds."""
        for name in {"text", "translation"} & set(self.cleaned_data):
            self.cleaned_data[name] = self.cleaned_data[name].replace("\r\n", "\n")


class PasteForm(TaleForm):
    types = line(_("Types that it has"), _("Such as ATU 327A + 313."))
    motifs = line(_("Motifs that it has"), _("Such as F51; D672."), limit=2000)
    collection = collection_name()


class MoveForm(forms.Form):
    collection = line(_("Move to the collection"), _("A new name makes a new one."), True, list="collections")
    shown = forms.CharField(widget=forms.HiddenInput)  # A digest of the tales that the page counted.


class CollectionForm(forms.ModelForm[Collection]):
    class Meta:
        model = Collection
        fields = ["name"]
        labels = {"name": _("Name")}

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())  # As an import spells it.


class IndexUploadForm(forms.Form):
    upload = FilesField(
        label=_("Or your own files"),
        help_text=_(
            "tmi-cleaned.txt with tmi-index.txt, Mellmann's or Trilogy's CSV, or a table code, caption."
        ),
    )


class TypeUploadForm(forms.Form):
    upload = FilesField(
        label=_("Or your own files"),
        help_text=_("atu_df.csv, or any table with the columns code, title, summary and motifs."),
    )
    prefix = line(
        _("Prefix"), _("For a catalogue with numbers of its own: ML makes 5070 into ML 5070."), limit=12
    )
    update = forms.BooleanField(
        label=_("Update known types"),
        required=False,
        help_text=_("The files replace types with the same code. Tales keep those codes as labels."),
    )


class LabelUploadForm(forms.Form):
    upload = FilesField(
        label=_("Files"), help_text=_("An export of labels, or a table with the columns tale and motif.")
    )
    collection = _collection(empty_label=_("As in the file"), to_field_name="name")

    def clean_collection(self) -> str:
        return str(self.cleaned_data["collection"] or "")


class LocalMotifForm(MergingForm):
    code = line(
        pgettext_lazy("of a motif", "Code"),
        _("It sets the place in the tree: F51.101 goes under F51."),
        True,
        60,
    )
    caption = line(_("Caption"), _("In English it is also found by meaning."), True, 500)
    notes = forms.CharField(
        label=_("Explanation"), required=False, max_length=5000, widget=forms.Textarea({"rows": 3})
    )


class PaperSettingsForm(forms.Form):
    wordnet = forms.BooleanField(label=_("BM25: add WordNet's synonyms and hypernyms"), required=False)
    features = forms.ChoiceField(
        label=_("One-vs-rest: words"),
        choices=[("bow", _("Bag of words")), ("tfidf1", "TFIDF1"), ("tfidf2", "TFIDF2")],
        required=False,
    )
    penalty = forms.ChoiceField(
        label=_("One-vs-rest: penalty"), choices=[("l2", "L2"), ("l1", "L1")], required=False
    )


class SuggestForm(PaperSettingsForm):
    collection = _collection()
    all = forms.BooleanField(label=_("Also for tales that have labels"), required=False)
    top = forms.IntegerField(
        label=_("Suggestions per tale"), min_value=1, max_value=runs.MAX_TOP, initial=runs.DEFAULT_TOP
    )
    method = forms.ChoiceField(label=_("Method"), choices=_METHODS)
    tune = forms.BooleanField(label=_("Grid-search the settings on my labels"), required=False)


class EvaluationForm(PaperSettingsForm):
    methods = forms.MultipleChoiceField(
        label=_("Methods"),
        choices=_METHODS,
        initial=[name for name, _title in _METHODS],
        widget=forms.CheckboxSelectMultiple,
    )


class ComparisonForm(forms.Form):
    first = _collection(required=True, empty_label=None)
    second = _collection(_("Compared with"), required=True, empty_label=None)


class WordTableForm(forms.Form):
    upload = forms.FileField(label=_("A table with the columns colloquial and written"))


_MODEL_HELP = _("A name on Hugging Face, a folder on the server, or “none”.")


class SettingsForm(forms.Form):
    english_model = line(_("Model for English"), _MODEL_HELP, limit=300, placeholder=ENGLISH_MODEL)
    multilingual_model = line(
        _("Model for all languages"), _MODEL_HELP, limit=300, placeholder=MULTILINGUAL_MODEL
    )
    translator = forms.ChoiceField(
        label=_("Translator"),
        choices=Workspace.Translator.choices,
        help_text=_("A server receives the text of every tale that has no English translation."),
    )
    translator_address = line(
        _("The server's address, or the model"),
        _("Such as http://localhost:5000, or Helsinki-NLP/opus-mt-{language}-en."),
        limit=300,
    )
    translator_key = forms.CharField(
        label=_("The server's API key"),
        help_text=_("Leave it empty to keep the key of this server."),
        required=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    wordnet = line(_("WordNet's folder"), _("Only for the paper's BM25."), limit=300)


def form_page(
    request: HttpRequest, form: forms.BaseForm, title: str, tab: str, **context: Any
) -> HttpResponse:
    """Render a page with one form. Cancelling leads to `back`, or else to the tab."""
    return render(request, "motifs/form.html", {"form": form, "title": title, "tab": tab, **context})

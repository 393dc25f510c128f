"""Files for a platform, and its result files: upload, choose the columns, preview, import."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crowd.answer_files import platform_files
from crowd.models import Campaign, Terms
from crowd.pages.dashboard import campaign_or_404
from crowd.recruiting import results as result_files
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import TABLE_SUFFIXES, fold, header_of
from kataribe.core.imports import importer
from kataribe.core.imports.previews import Excerpt, Start
from kataribe.core.models import HeldImport
from kataribe.core.sources import table_sources
from kataribe.core.web.forms import bound, errors_shown_on
from kataribe.core.web.responses import attachment

_CHECKED_WHOLE_BYTES = 2_000_000  # Of a larger upload the page checks the start, and the job the rest.
_FIELDS = {"codes": ("person", "code"), "answers": ("task", "person", "label")}
_HINTS = {
    "task": ("設問id", "task", "タスク"),
    "person": ("worker", "ワーカー", "作業者", "ユーザー", "回答者", "ランサー", "participant"),
    "label": ("ラジオボタン", "label", "answer", "回答"),
    "code": ("completioncode", "code", "コード", "合言葉"),
}


class QuestionsForm(forms.Form):
    language = forms.ChoiceField(label=_("Language"))
    encoding = forms.ChoiceField(label=_("Encoding"), choices=[("utf-8", "UTF-8"), ("cp932", "Shift JIS")])
    header = forms.CharField(
        label=_("The header row of your template"),
        help_text=_("Paste it from the template that the platform gave you."),
        initial=platform_files.HEADER,
        widget=forms.Textarea({"rows": 3}),
    )
    separator = forms.CharField(label=_("Between the choices"), initial="@", max_length=5)


class UploadForm(forms.Form):
    upload = forms.FileField(
        label=_("The platform's result file"), help_text=_("CSV, TSV or Excel. You choose its columns next.")
    )


class MappingForm(forms.Form):
    def __init__(self, kind: str, header: list[str], data: dict[str, Any]) -> None:
        super().__init__(data)
        for name in _FIELDS[kind]:
            self.fields[name] = forms.ChoiceField(
                label=result_files.MEANINGS[name], choices=[("", "—"), *zip(header, header, strict=True)]
            )

    def clean(self) -> None:
        if len(set(self.cleaned_data.values())) < len(self.cleaned_data):
            raise forms.ValidationError(_("Choose a different column for each."))


def questions(request: HttpRequest, pk: int) -> HttpResponseBase:
    campaign = campaign_or_404(pk)
    form = QuestionsForm(*bound(request))
    form.fields["language"].choices = [pair for pair in settings.LANGUAGES if pair[0] in campaign.languages]  # type: ignore[attr-defined]
    if form.is_valid():
        with errors_shown_on(form):
            language = form.cleaned_data.pop("language")
            name, content = platform_files.export(
                campaign, language, platform_files.Template(**form.cleaned_data)
            )
            return attachment(name, [content], "application/octet-stream")
    return render(
        request, "crowd/platform_files.html", {"campaign": campaign, "form": form, "upload": UploadForm()}
    )


def results(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    if kind not in _FIELDS:
        raise Http404
    campaign, arguments = campaign_or_404(pk), {"campaign_id": pk, "kind": kind}
    if number := request.GET.get("held"):
        return importer.decide(
            request, number, partial(_map_columns, request, campaign, kind), arguments=arguments
        )
    form = UploadForm(*bound(request))
    if form.is_valid():
        files = [form.cleaned_data["upload"]]
        with errors_shown_on(form):
            with importer.holding(request, files, result_files.import_results, arguments) as held:
                if not importer.offer_encodings(held, lambda source: [dict.fromkeys(header_of(source))]):
                    held.preview["header"] = _header(held)
            return redirect(f"{request.path}?held={held.pk}")
    return render(request, "crowd/upload_results.html", {"campaign": campaign, "form": form})


def _guess(kind: str, header: Sequence[str], saved: dict[str, str]) -> dict[str, str]:
    chosen = {name: column for name, column in saved.items() if column in header}
    for name in _FIELDS[kind]:
        likely = [
            column
            for hint in _HINTS[name]
            for column in header
            if hint in fold(column) and column not in chosen.values()
        ]
        chosen.setdefault(name, likely[0] if likely else "")
    return chosen


def _header(held: HeldImport) -> list[str]:
    sources = table_sources(importer.files_of(held), TABLE_SUFFIXES)  # An archive is open while this lives.
    return header_of(Start.of(next(sources)))


def _map_columns(request: HttpRequest, campaign: Campaign, kind: str, held: HeldImport) -> HttpResponse:
    try:
        header = held.preview.get("header") or _header(held)
    except InputError as error:  # In the encoding that the uploader has just chosen.
        messages.error(request, error.render(gettext))
        return redirect(held.back)
    mappings = campaign.terms.mappings
    earlier = Terms.objects.filter(platform=campaign.terms.platform, mappings__has_key=kind).last()
    saved = mappings.get(kind) or (earlier.mappings[kind] if earlier else {})
    form = MappingForm(kind, header, request.POST.dict() or _guess(kind, header, saved))
    context = {"campaign": campaign, "form": form, "held": held}
    if form.is_valid():
        with errors_shown_on(form):
            context |= _preview(campaign, kind, held, form.cleaned_data)
            if "confirm" in request.POST:
                if kind == "answers":
                    mappings["platform"] = platform_files.id_space(campaign.terms)
                Terms.objects.filter(pk=campaign.pk).update(mappings={**mappings, kind: form.cleaned_data})
                return importer.confirm(held, columns=form.cleaned_data)
    return render(request, "crowd/map_columns.html", context)


def _preview(campaign: Campaign, kind: str, held: HeldImport, columns: dict[str, str]) -> dict[str, Any]:
    excerpts = result_files.IMPORTER.preview(held, columns=columns).excerpts
    sources = table_sources(importer.files_of(held), TABLE_SUFFIXES)
    summary = (
        result_files.check(campaign, kind, sources, columns) if held.size <= _CHECKED_WHOLE_BYTES else ""
    )
    return {"excerpt": excerpts[0] if excerpts else Excerpt.of(held.name, []), "summary": summary}

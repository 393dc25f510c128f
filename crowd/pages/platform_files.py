"""Files for a platform, and its result files: upload, choose the columns, preview, import."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from django import forms
from django.conf import settings
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from crowd.models import Campaign, Terms
from crowd.pages.dashboard import campaign_or_404
from crowd.recruiting import platform_files
from crowd.recruiting import results as result_files
from kataribe.core.forms import bound, errors_shown_on
from kataribe.core.jobs import queue, uploads
from kataribe.core.sources import Source
from kataribe.core.tables import Column, fold, header_of, read_table
from kataribe.core.web import attachment

_PERSON = (
    _("The worker's id on the platform"),
    ("worker", "ワーカー", "作業者", "ユーザー", "回答者", "ランサー", "participant"),
)
_FIELDS = {
    "codes": {"person": _PERSON, "code": (_("The code that they entered"), ("code", "コード", "合言葉"))},
    "answers": {
        "task": (_("The question's id"), ("設問id", "task")),
        "person": _PERSON,
        "label": (_("The answer"), ("ラジオボタン", "label", "answer", "回答")),
    },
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
        for name, (label, _hints) in _FIELDS[kind].items():
            self.fields[name] = forms.ChoiceField(
                label=label, choices=[("", "—"), *zip(header, header, strict=True)]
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
    campaign, upload = campaign_or_404(pk), UploadForm(*bound(request))
    try:
        kept = signing.loads(request.POST.get("kept", ""), salt=kind)
    except signing.BadSignature:
        kept = uploads.keep([upload.cleaned_data["upload"]]) if upload.is_valid() else None
    if kept:
        with errors_shown_on(upload):
            return _map_columns(request, campaign, kind, kept)
    return render(request, "crowd/upload_results.html", {"campaign": campaign, "form": upload})


def _guess(kind: str, header: Sequence[str], saved: dict[str, str]) -> dict[str, str]:
    chosen = {name: column for name, column in saved.items() if column in header}
    for name, (_label, hints) in _FIELDS[kind].items():
        likely = [
            column
            for hint in hints
            for column in header
            if hint in fold(column) and column not in chosen.values()
        ]
        chosen.setdefault(name, likely[0] if likely else "")
    return chosen


def _map_columns(
    request: HttpRequest, campaign: Campaign, kind: str, kept: list[tuple[str, str]]
) -> HttpResponse:
    source = Source.from_path(uploads.path_of(kept[0][0]), kept[0][1])
    header, mappings = header_of(source), campaign.terms.mappings
    earlier = Terms.objects.filter(platform=campaign.terms.platform, mappings__has_key=kind).last()
    saved = mappings.get(kind) or (earlier.mappings[kind] if earlier else {})
    form = MappingForm(
        kind, header, request.POST.dict() if "kept" in request.POST else _guess(kind, header, saved)
    )
    context = {
        "campaign": campaign,
        "form": form,
        "kept": signing.dumps(kept, salt=kind),
        "name": source.name,
    }
    if form.is_valid():
        columns = dict(form.cleaned_data)
        with errors_shown_on(form):
            context["summary"] = result_files.preview(campaign, kind, source, columns)
            if "confirm" in request.POST:
                if kind == "answers":
                    mappings["platform"] = platform_files.id_space(campaign.terms)
                Terms.objects.filter(pk=campaign.pk).update(mappings={**mappings, kind: columns})
                title, work = gettext_noop("Import a platform's results"), result_files.import_results
                return redirect(
                    queue.enqueue(
                        work, title, campaign_id=campaign.pk, kind=kind, columns=columns, uploads=kept
                    )
                )
            table = read_table(source, [Column(column, may_be_empty=True) for column in columns.values()])
            context["rows"] = [[row[column] for column in columns.values()] for row in islice(table, 5)]
    return render(request, "crowd/map_columns.html", context)

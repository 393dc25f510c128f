"""The pages that search a release by effect, show its coverage and compare it with another."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from annotation.dictionary.query import coverage, event_search
from annotation.dictionary.query.difference import Difference, Status
from annotation.dictionary.query.listing import Listing
from annotation.models import CHANGE_NAMES, Argument, Case, Entry, Release, Sentence
from annotation.pages.releases import feature_choices
from kataribe.core.web.responses import download, page_of

_EFFECT_ROWS = ("", "2")
_SIMILAR = 8


class EffectForm(forms.Form):
    search = forms.CharField(label=_("Containing"), required=False, widget=forms.SearchInput)

    def __init__(self, release: Release, data: QueryDict) -> None:
        super().__init__(data)
        self.release = release
        fields: dict[str, tuple[Any, list[Any]]] = {
            "case": (_("Participant"), [("", _("Any")), *Case.choices]),
            "feature": (_("Feature"), [("", "—"), *feature_choices(release)[1:]]),
            "change": (_("Change"), list(CHANGE_NAMES.items())),
        }
        for row in _EFFECT_ROWS:
            for name, (label, choices) in fields.items():
                self.fields[name + row] = forms.ChoiceField(label=label, choices=choices, required=False)

    def clean(self) -> None:
        given = self.cleaned_data
        for row in _EFFECT_ROWS:
            if given.get(f"case{row}") and given.get(f"feature{row}") == "":
                self.add_error(f"feature{row}", _("Choose the feature that changes."))

    def found(self) -> Listing[event_search.FoundSentence]:
        if not self.is_valid():
            return Listing(0, lambda part: [])
        given = self.cleaned_data
        effects = [
            event_search.Effect(given[f"case{row}"], key, given[f"change{row}"] or "increase")
            for row in _EFFECT_ROWS
            if (key := given[f"feature{row}"])
        ]
        return event_search.find(self.release, given["search"], effects)


class ComparisonForm(forms.Form):
    against = forms.TypedChoiceField(label=_("Compared with"), coerce=int)
    feature = forms.ChoiceField(label=_("Feature"), required=False)
    status = forms.ChoiceField(
        label=_("Show"), choices=[("", _("All differences")), *Status.choices], required=False
    )

    def __init__(self, release: Release, data: QueryDict) -> None:
        self.release = release
        self.others = {other.number: other for other in Release.objects.published().exclude(pk=release.pk)}
        # Unless told otherwise, the one of its kind that came before it.
        usual = max(
            self.others.values(),
            key=lambda other: (other.kind == release.kind, other.created < release.created),
            default=None,
        )
        super().__init__({"against": usual and usual.number, **data.dict()})
        names = [(number, other.label) for number, other in self.others.items()]
        self.fields["against"].choices = names  # type: ignore[attr-defined]
        self.fields["feature"].choices = feature_choices(release, *self.others.values())  # type: ignore[attr-defined]

    def difference(self) -> Difference:
        return Difference(
            self.others[self.cleaned_data["against"]], self.release, self.cleaned_data["feature"]
        )


@require_safe
def event_list(request: HttpRequest, number: int) -> HttpResponse:
    release = get_object_or_404(Release, number=number)
    form = EffectForm(release, request.GET)
    context = {"release": release, "form": form, "page": page_of(request, form.found(), 30)}
    return render(request, "annotation/dictionary/events.html", context)


@require_safe
def export_events(request: HttpRequest, number: int, file_type: str) -> HttpResponseBase:
    release = get_object_or_404(Release, number=number)
    return download(event_search.export(release, EffectForm(release, request.GET).found()), file_type)


@require_safe
def event(request: HttpRequest, number: int, pk: int) -> HttpResponse:
    release = get_object_or_404(Release, number=number)
    if not (sentence := event_search.sentence_in(release, pk=pk)):
        raise Http404
    entries = list(event_search.entries_of(release, sentence))
    arguments = sorted(sentence.arguments.all(), key=lambda argument: argument.start)
    cells = {(entry.feature_id, entry.argument_id): entry for entry in entries}
    asked = sorted({entry.feature for entry in entries}, key=lambda feature: feature.pk)
    context = {
        "release": release,
        "sentence": sentence,
        "arguments": arguments,
        "heat_map": [(f, [cells.get((f.pk, argument.pk)) for argument in arguments]) for f in asked],
        "counted": [entry for entry in entries if not entry.by_model],
        "changes": CHANGE_NAMES,
        "similar": event_search.similar(release, sentence)[:_SIMILAR],
        "elsewhere": _elsewhere(release, sentence),
    }
    return render(request, "annotation/dictionary/event.html", context)


def _elsewhere(release: Release, sentence: Sentence) -> list[tuple[Release, int]]:
    """Return the latest other releases that have this text, each with its own id for the sentence."""
    arguments = Argument.objects.filter(sentence__text=sentence.text).values("pk")
    entries = Entry.objects.filter(argument__in=arguments).order_by()
    ids = dict(entries.values_list("release", "argument__sentence").distinct())
    others = Release.objects.published().filter(pk__in=ids).exclude(pk=release.pk)
    return [(other, ids[other.pk]) for other in others[:10]]


@require_safe
def by_feature(request: HttpRequest, number: int) -> HttpResponse:
    release = get_object_or_404(Release, number=number)
    rows = coverage.by_feature(release)
    context = {
        "release": release,
        "rows": [row for row in rows if row.entries],
        "missing": [row.feature for row in rows if not row.entries],
    }
    return render(request, "annotation/dictionary/coverage.html", context)


@require_safe
def export_coverage(request: HttpRequest, number: int, file_type: str) -> HttpResponseBase:
    return download(coverage.export(get_object_or_404(Release, number=number)), file_type)


@require_safe
def compare(request: HttpRequest, number: int) -> HttpResponse:
    release = get_object_or_404(Release, number=number)
    form = ComparisonForm(release, request.GET)
    context: dict[str, object] = {"release": release, "form": form}
    if form.is_valid():
        difference = form.difference()
        context.update(
            other=difference.releases[0],
            counts=[(Status(status), count) for status, count in difference.counts().items()],
            page=page_of(request, difference.pairs(form.cleaned_data["status"])),
        )
    return render(request, "annotation/dictionary/difference.html", context)


@require_safe
def export_difference(request: HttpRequest, number: int, file_type: str) -> HttpResponseBase:
    form = ComparisonForm(get_object_or_404(Release, number=number), request.GET)
    if not form.is_valid():
        raise Http404
    return download(form.difference().export(form.cleaned_data["status"]), file_type)

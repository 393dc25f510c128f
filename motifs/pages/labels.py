"""Using the labels: collections, files, and agreement between reviewers."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from kataribe.core.accounts.access import readable
from kataribe.core.errors import InputError
from kataribe.core.web.filters import per_cent
from kataribe.core.web.forms import bound
from kataribe.core.web.responses import go_back, page_of
from motifs import exporting, jobs, reader_access
from motifs.models import Collection, Tale, Verdict
from motifs.pages.forms import CollectionForm, ComparisonForm, LabelUploadForm, form_page
from motifs.review import agreement, decisions, label_statistics, queue
from motifs.tales import editing


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    collections = list(Collection.objects.annotate(size=Count("tales")).order_by("name"))
    context: dict[str, object] = {
        "tab": "motifs_labels",
        "collections": collections,
        "commonest": label_statistics.commonest(request.user),
    }
    if len(collections) > 1:
        form = ComparisonForm(request.GET)
        if not form.is_valid():
            form = ComparisonForm({"first": collections[0].pk, "second": collections[1].pk})
            form.is_valid()
        pair = form.cleaned_data["first"], form.cleaned_data["second"]
        found = label_statistics.compare(*pair, request.user)
        widest = max(share or 0 for chapter in found["chapters"] for share in chapter["shares"]) or 1
        for chapter in found["chapters"]:
            chapter["widths"] = [f"{80 * (share or 0) / widest:.1f}" for share in chapter["shares"]]
            chapter["figures"] = ["–" if share is None else per_cent(share) for share in chapter["shares"]]
        context |= {
            "form": form,
            "comparison": found["chapters"],
            "unlabelled": {each for each, count in zip(pair, found["labelled"], strict=True) if not count},
            "legend": list(zip(pair, found["labelled"], strict=True)),
        }
    return render(request, "motifs/labels.html", context)


@readable()
@require_safe
def export(request: HttpRequest, table: str, file_type: str) -> HttpResponseBase:
    chosen = request.GET.get("collection", "")[:18]
    collection = get_object_or_404(Collection, pk=chosen if chosen.isdecimal() else 0) if chosen else None
    tales = reader_access.exported(request.user, table, queue.select(collection=collection))
    return exporting.download(table, tales, file_type)


def upload(request: HttpRequest) -> HttpResponseBase:
    form = LabelUploadForm(*bound(request))
    lead = _("For tales that are here already. No decision that is here is changed.")
    return jobs.LABELS.respond(request, form) or form_page(
        request, form, _("Import labels"), lead=lead, submit=_("Import"), tab="motifs_labels"
    )


def rename(request: HttpRequest, pk: int) -> HttpResponse:
    form = CollectionForm(*bound(request), instance=get_object_or_404(Collection, pk=pk))
    if form.is_valid():
        form.save()
        return redirect("motifs_labels")
    delete = reverse("motifs_collection_delete", args=[pk])
    return form_page(request, form, _("Collection"), delete=delete, tab="motifs_labels")


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    if request.method == "POST":
        return redirect(editing.delete_collection.start(collection_id=collection.pk))
    title = _("Delete “{name}”?").format(name=collection.name)
    lead = _(
        "Its tales ({count:,}) are deleted too, with everyone's decisions and notes. This cannot be undone."
    )
    return form_page(
        request,
        forms.Form(),
        title,
        lead=lead.format(count=collection.tales.count()),
        submit=_("Delete"),
        tab="motifs_labels",
    )


@require_safe
def disagreements(request: HttpRequest) -> HttpResponse:
    page = page_of(request, agreement.disputed(request.user.get_username()))
    context = {"pairs": agreement.pairs(), "page": page, "rows": agreement.sides(list(page))}
    return render(request, "motifs/agreement.html", {"tab": "motifs_agreement", **context})


@require_POST
def settle(request: HttpRequest, pk: int) -> HttpResponse:
    tale = get_object_or_404(Tale, pk=pk)
    verdict = {"accept": Verdict.ACCEPT, "reject": Verdict.REJECT}.get(
        request.POST.get("verdict", ""), Verdict.SKIP
    )
    try:
        decisions.decide(
            tale.pk,
            request.user.get_username(),
            request.POST.get("motif", ""),
            verdict,
            settles=True,
            if_disputed=True,
        )
    except InputError as error:
        messages.error(request, error.render(_))
    return go_back(request, "motifs_agreement")

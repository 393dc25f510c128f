"""Browsing, importing and extending the index."""

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from kataribe.core.web.forms import bound, errors_shown_on
from kataribe.core.web.responses import search_words
from motifs import jobs
from motifs.catalogue import entries
from motifs.index import codes, storing, tree, type_codes
from motifs.models import Motif, Tale
from motifs.pages.forms import IndexUploadForm, LocalMotifForm, form_page
from motifs.review import label_statistics


def browse(request: HttpRequest, code: str = "") -> HttpResponseBase:
    if type_codes.is_type(code):  # Lists of labels link here for both kinds.
        return redirect("motifs_type", code)
    form = IndexUploadForm(*bound(request))
    if not code and (response := jobs.INDEX.respond(request, form)):
        return response
    motif = get_object_or_404(Motif, pk=codes.parse(code)) if code else None
    index, code, search = tree.current(), motif.code if motif else "", search_words(request)
    found = index.search(search) if search else []
    children = index.children(code)
    tales = label_statistics.tales_per_branch(children, request.user)
    context = {
        "tab": "motifs_index",
        "form": form,
        "motif": motif,
        "caption": index.brief(code)["caption"],
        "no_tales": not code and not Tale.objects.exists(),
        "size": index.size,
        "sample_index": index.is_sample,
        "path": [index.brief(above) for above in index.path(code)],
        "children": [{**index.describe(child), "tales": tales[child]} for child in children],
        "uses": label_statistics.uses(code, request.user) if motif else [],
        "types": [index.brief(each) for each in entries.current().with_motif(code)] if motif else [],
        "search": search,
        "found": [index.describe(each) for each in found[: tree.RESULTS_AT_ONCE]],
        "total": len(found),
    }
    return render(request, "motifs/index.html", context)


@require_POST
def download(request: HttpRequest) -> HttpResponse:
    return redirect(jobs.INDEX.job.start())


def local(request: HttpRequest, code: str = "") -> HttpResponse:
    motif = get_object_or_404(Motif, pk=codes.parse(code), source=Motif.Source.LOCAL) if code else None
    under = codes.parse(request.GET.get("under", "")) or ""
    initial = (
        vars(motif) if motif else {"code": tree.current().next_free(under) if codes.is_motif(under) else ""}
    )
    form = LocalMotifForm(*bound(request), initial=initial)
    form.fields["code"].disabled = bool(motif)
    if form.is_valid():
        with errors_shown_on(form):
            given = initial | form.edits(initial) if motif else form.cleaned_data
            saved = storing.save_local(given["code"], given["caption"], given["notes"], new=not motif)
            return redirect("motifs_motif", saved.code)
    return form_page(
        request,
        form,
        _("Local motif"),
        lead=_("A motif of your own is searched, suggested and exported like Thompson's."),
        delete=motif and reverse("motifs_local_delete", args=[motif.code]),
        tab="motifs_index",
    )


def delete_local(request: HttpRequest, code: str) -> HttpResponse:
    motif = get_object_or_404(Motif, pk=codes.parse(code), source=Motif.Source.LOCAL)
    form = forms.Form(*bound(request))
    if form.is_valid():
        with errors_shown_on(form):
            storing.delete_local(motif.code)
            return redirect("motifs_index")
    title = _("Delete “{name}”?").format(name=motif.code)
    return form_page(request, form, title, lead=motif.caption, submit=_("Delete"), tab="motifs_index")

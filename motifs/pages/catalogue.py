"""Importing, browsing and searching the catalogue of tale types."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from kataribe.core.web.forms import bound
from kataribe.core.web.responses import page_of, search_words
from motifs import first_step, jobs
from motifs.catalogue import download, entries
from motifs.index import type_codes
from motifs.models import Motif
from motifs.pages.forms import TypeUploadForm
from motifs.review import label_statistics


def browse(request: HttpRequest) -> HttpResponseBase:
    form = TypeUploadForm(*bound(request))
    if response := jobs.TYPES.respond(request, form):
        return response
    catalogue, search, division = entries.current(), search_words(request), request.GET.get("division", "")
    found = catalogue.search(search) if search else list(catalogue.rows)
    page = page_of(request, [code for code in found if division in ("", catalogue.rows[code].division)])
    tales = label_statistics.tales_per_label(list(page), request.user)
    context = {
        "tab": "motifs_types",
        "form": form,
        "credit": download.CREDIT,
        "size": len(catalogue.rows),
        "imported": Motif.Source.TYPE in catalogue.index.sources.values(),
        "divisions": list(dict.fromkeys(row.division for row in catalogue.rows.values() if row.division)),
        "division": division,
        "search": search,
        "page": page,
        "types": [
            {**catalogue.index.describe(code), "row": catalogue.rows[code], "tales": tales.get(code)}
            for code in page
        ],
    }
    return render(request, "motifs/types.html", context)


@require_safe
def show(request: HttpRequest, code: str) -> HttpResponse:
    catalogue, label = entries.current(), type_codes.parse(code) or ""
    if label not in catalogue.rows:
        raise Http404
    index, plot = catalogue.index, catalogue.plots[label]
    context = {
        "tab": "motifs_types",
        "type": index.describe(label),
        "row": catalogue.rows[label],
        "episodes": plot.episodes,
        "motifs": [index.brief(motif) for motif in plot.all_motifs],
        "related": [index.brief(motif) for motif in plot.related_motifs],
        "combined": [index.brief(other) for other in catalogue.combined_with(label)],
        "uses": label_statistics.uses(label, request.user),
    }
    return render(request, "motifs/type.html", context)


@require_POST
def fetch(request: HttpRequest) -> HttpResponse:
    return redirect(jobs.TYPES.job.start())


@require_POST
def set_up(request: HttpRequest) -> HttpResponse:
    return redirect(first_step.set_up.start())

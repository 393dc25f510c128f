"""Asking questions of a collection, and reading one tale."""

from collections.abc import Callable
from typing import Any, cast
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from kataribe.core import options
from kataribe.core.accounts.access import readable
from kataribe.core.models import User
from kataribe.core.web.responses import download, page_of
from motifs import reader_access
from motifs.questions import counts, reading, story_order
from motifs.questions.forms import FILTERED, QUESTIONS, QuestionForm
from motifs.questions.results import Row
from motifs.review import blinding
from motifs.tales import fields, translations
from motifs.tales.records import metadata_text

_MOST_COLUMNS = 30
_SIGNS = {"sure": "●", "doubtful": "cf.", "disputed": "?"}


def _form(request: HttpRequest, question: str) -> QuestionForm:
    if question not in QUESTIONS:
        raise Http404
    return options.with_defaults(QUESTIONS[question], request.GET.dict(), user=request.user)


def _variant_cells(form: Any, rows: list[Row], summary: Row) -> Row:
    shown = summary["motifs"][:_MOST_COLUMNS]
    for row in rows:
        standings = (row["motifs"].get(motif["code"], "") for motif in shown)
        row["cells"] = [(standing, _SIGNS.get(standing, "")) for standing in standings]
    cited = sum(motif["in_catalogue"] for motif in shown)
    return {"columns": shown, "cited": cited, "others": len(shown) - cited}


def _count_cells(form: Any, rows: list[Row], summary: Row) -> Row:
    """Add each count's share of its row's labelled tales, and the query that lists the row's tales."""
    by, chosen = form.cleaned_data["by"], form.kept()
    collections = dict(reader_access.collections(form.user).values_list("name", "pk"))
    for row in rows:
        row["cells"] = [(code, n, n / (row["labelled"] or 1)) for code, n in row["counts"].items()]
        if by == "collection":
            row["query"] = urlencode(chosen | {by: collections.get(row["value"])})
        elif row["value"] and by in FILTERED:
            row["query"] = urlencode(chosen | {by: f'"{row["value"]}"'})
        elif row["value"] and by not in counts.PERIODS and "value" not in chosen:
            row["query"] = urlencode(chosen | {"field": by, "value": f'"{row["value"]}"'})
    return {"grouping": form.groupings()[by]}


_LAYOUTS = {"variants": _variant_cells, "counts": _count_cells}


def page(question: str) -> Callable[[HttpRequest], HttpResponse]:
    return readable()(require_safe(lambda request: _ask(request, question)))


def _ask(request: HttpRequest, question: str) -> HttpResponse:
    form = _form(request, question)
    context = {"tab": "motifs_ask_tales", "question": question, "form": form}
    if form.is_valid():
        result = form.result()
        rows, summary = page_of(request, result, form.page_size), result.summary()
        context |= {"page": rows, "summary": summary, "kept": urlencode(form.kept())}
        if question in _LAYOUTS:
            context |= _LAYOUTS[question](form, list(rows), summary)
    context["tabs"] = [(name, reverse(f"motifs_ask_{name}"), each.title) for name, each in QUESTIONS.items()]
    return render(request, f"motifs/questions/{question}.html", context)


@readable()
@require_safe
def export(request: HttpRequest, question: str, file_type: str) -> HttpResponseBase:
    form = _form(request, question)
    if not form.is_valid():  # The page says why.
        return redirect(reverse(f"motifs_ask_{question}", query=request.GET))
    return download(form.result().export(question), file_type)


@readable()
@require_safe
@never_cache
def read(request: HttpRequest, pk: int) -> HttpResponse:
    user = cast(User, request.user)
    tale = get_object_or_404(reader_access.tales(user).select_related("collection"), pk=pk)
    hidden = not user.is_reader and blinding.open_tale(tale, user.username, "labels" in request.GET)
    metadata = translations.other_metadata(tale.metadata)
    others = [(fields.title(name), metadata_text(value)) for name, value in metadata.items()]
    context = {
        "tab": "motifs_ask_tales",
        "tale": tale,
        "hidden": hidden,
        "labels": [] if hidden else story_order.of_tale(tale),
        "facts": reading.facts(tale) + others,
        "texts": reading.texts(tale),
    }
    return render(request, "motifs/questions/read.html", context)


@readable()
@require_safe
def find(request: HttpRequest) -> HttpResponse:
    """Lead from an address of the list of tales to the same search among the questions."""
    query = {"all_of" if name == "motif" else name: value for name, value in request.GET.items()}
    return redirect(reverse("motifs_ask_tales", query=query))


def unless_reader(view: Callable[..., HttpResponseBase], instead: Callable[..., HttpResponseBase]) -> Any:
    """Return a view that shows readers a page without controls in place of one that is made for work."""

    @readable()
    def either(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        return (instead if cast(User, request.user).is_reader else view)(request, **arguments)

    return either

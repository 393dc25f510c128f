"""The pages that apply a dictionary to a text, and resolve pronouns with it."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from annotation.apply import exports, gaps, jobs, results, wording
from annotation.language import LANGUAGES, pipelines
from annotation.pages import confirming
from annotation.pages.apply_forms import ApplyForm, EvaluationForm, MissingForm, ProblemForm, ProblemsForm
from kataribe.core.web.forms import bound, errors_shown_on
from kataribe.core.web.responses import download, page_of

_MAX_AT_ONCE = 300  # Characters. A longer text is a job, which shows its progress.

Json = dict[str, Any]


def _tab(request: HttpRequest, name: str, form: forms.Form, result: Json | None = None) -> HttpResponse:
    languages = LANGUAGES if name == "apply" else ("ja",)
    lacking = [error.render(gettext) for error in map(pipelines.what_to_install, languages) if error]
    context: Json = {"form": form, "lacking": lacking, "available": len(lacking) < len(languages)}
    if result:
        context.update(_shown(result, result.get("events", result.get("problems"))))
        context["campaign_form"] = _campaign_form(result)
    return render(request, f"annotation/apply/{name}.html", context)


def _shown(result: Json, items: Any, first: int = 1) -> Json:
    language = result.get("language", "ja")
    words = wording.Wording(language)
    about = result["dictionary"]
    context = {"result": result, "credit": wording.credit(about), "estimates": about["estimates"]}
    context["text_language"] = language
    if result["kind"] == "apply":
        return {**context, "events": [words.event(event) for event in items]}
    problems = [words.problem(problem, number) for number, problem in enumerate(items, first)]
    return {**context, "problems": problems, "method": wording.METHODS[result["method"]]}


def _campaign_form(result: Json) -> MissingForm:
    return MissingForm(None, result["missing"], result["dictionary"]["features"])


def apply(request: HttpRequest) -> HttpResponseBase:
    form, result = ApplyForm(*bound(request)), None
    if form.is_valid():
        given = dict(form.cleaned_data)
        if given.pop("upload") or len(given["text"]) > _MAX_AT_ONCE:
            return _start(request, "apply", "apply", form)
        with errors_shown_on(form):
            result = results.apply(**given).result
    return _tab(request, "apply", form, result)


def resolve_one(request: HttpRequest) -> HttpResponse:
    form, result = ProblemForm(*bound(request)), None
    if form.is_valid():
        given = dict(form.cleaned_data)
        with errors_shown_on(form):
            result = results.resolve_one(
                candidates=[given.pop("candidate1"), given.pop("candidate2")], **given
            )
    return _tab(request, "resolve", form, result)


def _start(request: HttpRequest, kind: str, name: str, form: forms.Form) -> HttpResponseBase:
    if form.is_valid():
        with errors_shown_on(form):
            form.cleaned_data = jobs.prepared(kind, **form.cleaned_data)
    return jobs.IMPORTERS[kind].respond(request, form, kind=kind) or _tab(request, name, form)


def resolve_file(request: HttpRequest) -> HttpResponseBase:
    return _start(request, "resolve", "problems", ProblemsForm(*bound(request)))


def evaluate(request: HttpRequest) -> HttpResponseBase:
    return _start(request, "evaluate", "evaluate", EvaluationForm(*bound(request)))


def campaign(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("apply")
    form = MissingForm(request.POST)
    if form.is_valid() and not confirming.goes_back(request):
        given = form.cleaned_data
        chosen = [form.missing[at] for at in sorted(set(given["chosen"]))]
        with errors_shown_on(form):
            question = confirming.question(request, *gaps.preview(form, chosen))
            return question or redirect(gaps.start_campaign(form, chosen).campaign)
    return render(request, "annotation/apply/campaign.html", {"campaign_form": form})


@require_safe
def result(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs.finished(), pk=pk)
    found: Any = job.result
    page = page_of(request, found.get("events", found.get("problems")), 30)
    context = {**_shown(found, page, page.start_index()), "job": job, "page": page}
    if "figures" in found and page.number == 1:
        context["figures"] = wording.figures(found["figures"])
    return render(request, "annotation/apply/result.html", context)


@require_safe
def missing(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs.finished(), pk=pk)
    found: Any = job.result
    context = {**_shown(found, ()), "job": job, "campaign_form": _campaign_form(found)}
    return render(request, "annotation/apply/result.html", context)


@require_safe
def export(request: HttpRequest, pk: int, table: str, file_type: str) -> HttpResponseBase:
    found: Any = get_object_or_404(jobs.finished(), pk=pk).result
    if export := exports.export(found, table):
        return download(export, file_type)
    raise Http404

"""Running and measuring the methods, and setting up models and translation."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from kataribe.core.web.forms import bound, errors_shown_on
from motifs import jobs
from motifs.index import tree
from motifs.models import Tale, Workspace
from motifs.pages.forms import SettingsForm, SuggestForm, WordTableForm
from motifs.suggestions import engine, settings, translation, word_table


def suggest(request: HttpRequest) -> HttpResponse:
    if not (Tale.objects.exists() and tree.current().size):
        messages.info(request, _("Suggestions need the index and some tales first."))
        return redirect("motifs")
    form = SuggestForm(*bound(request))
    if form.is_valid():
        with errors_shown_on(form):
            return redirect(jobs.suggest(**form.cleaned_data))
    return render(request, "motifs/suggest.html", {"tab": "motifs", "form": form, "encoder": engine.status()})


def languages(request: HttpRequest) -> HttpResponseBase:
    workspace, action = Workspace.get(), request.POST.get("action")
    is_admin = getattr(request.user, "is_admin", False)
    if action == "settings" and not is_admin:
        raise PermissionDenied
    form = SettingsForm(request.POST if action == "settings" else None, initial=vars(workspace))
    words = WordTableForm(*(bound(request) if action == "words" else (None, None)))
    if form.is_valid():
        with errors_shown_on(form):
            given = form.cleaned_data
            settings.configure(
                **{name: given[name] for name in given if given[name] or name != "translator_key"}
            )
            messages.success(request, _("Saved"))
            return redirect("motifs_settings")
    if response := jobs.WORDS.respond(request, words):
        return response
    if action == "no-words":
        word_table.replace([])
        return redirect("motifs_settings")
    context = {
        "tab": "motifs_settings",
        "form": form if is_admin else None,
        "words": words,
        "word_count": len(workspace.word_table),
        "translator": workspace.translator,
        "encoder": engine.status(),
    }
    return render(request, "motifs/languages.html", context)


@require_POST
def prepare(request: HttpRequest) -> HttpResponse:
    return redirect(engine.prepare_models.start())


@require_POST
def translate(request: HttpRequest) -> HttpResponse:
    return redirect(translation.translate_tales.start(again="again" in request.POST))

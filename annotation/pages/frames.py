"""The pages that import, list and remove case frames."""

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.frames import corpora, frame_import, generation
from annotation.language import LANGUAGES, pipelines
from annotation.models import Corpus, Verb
from kataribe.core.web.forms import FilesField, bound
from kataribe.core.web.responses import page_of, search_words


class UploadForm(forms.Form):
    upload = FilesField(
        label=_("Corpus or frame files"),
        help_text=_(
            "Plain text, KNP, CoNLL-U, Kyoto case-frame XML or a table; also zipped or gzipped. Up to 1 GB."
        ),
    )


def frame_list(request: HttpRequest) -> HttpResponseBase:
    form = UploadForm(*bound(request))
    if started := frame_import.IMPORTER.respond(request, form):
        return started
    page = page_of(request, corpora.search_verbs(search_words(request)), 20)
    lacking = filter(None, map(pipelines.what_to_install, LANGUAGES))
    context = {
        "form": form,
        "page": page,
        "to_install": [error.render(gettext) for error in lacking],
        "verbs": zip(page, corpora.overviews(list(page)), strict=True),
        "corpora": corpora.removable(),
        "has_frames": Verb.objects.exists(),
    }
    return render(request, "annotation/frames.html", context)


def remove_corpus(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    if request.method == "POST":
        return redirect(corpora.remove.start(corpus_id=pk))
    return render(request, "annotation/remove_corpus.html", {"corpus": corpus})


@require_POST
def load_starter(request: HttpRequest) -> HttpResponse:
    return redirect(generation.load_starter.start())

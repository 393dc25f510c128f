from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation import frames, jobs, language
from annotation.models import Corpus, Verb
from kataribe.core.exports import Export
from kataribe.core.forms import FilesField, bound
from kataribe.core.web import download, page_of, search_words

_FRAMES_SHOWN = 6
_WORDS_SHOWN = 4


class UploadForm(forms.Form):
    upload = FilesField(
        label=_("Corpus or frame files"),
        help_text=_("KNP, CoNLL-U, Kyoto case-frame XML or a table; also zipped or gzipped. Up to 1 GB."),
    )


def frame_list(request: HttpRequest) -> HttpResponse:
    form = UploadForm(*bound(request))
    if form.is_valid():
        return redirect(jobs.import_frames(form.cleaned_data["upload"]))
    page = page_of(request, Verb.objects.filter(lemma__icontains=search_words(request)), 20)
    found = frames.frames_of(list(page))
    verbs = [
        (verb, [_row(frame) for frame in found[verb.pk][:_FRAMES_SHOWN]], len(found[verb.pk]))
        for verb in page
    ]
    context = {"form": form, "page": page, "verbs": verbs, "corpora": Corpus.objects.all()[:20]}
    return render(request, "annotation/frames.html", context)


def _row(frame: language.Frame) -> tuple[str, list[list[language.Filler]]]:
    cases = [[filler for filler in frame.fillers if filler.case == case] for case in language.CASES]
    return frame.label, [fillers[:_WORDS_SHOWN] for fillers in cases]


@require_POST
def load_starter(request: HttpRequest) -> HttpResponse:
    return redirect(jobs.load_starter())


def template(request: HttpRequest) -> HttpResponseBase:
    rows = [
        ("褒める", "ga", "先生", 5),
        ("褒める", "wo", "生徒", 8),
        ("scold", "ga", "coach", 3),
        ("scold", "wo", "player", 4),
    ]
    return download(Export("frames", ["verb", "case", "word", "count"], rows), "csv")

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotation.models import Release, Sentence, Verb
from annotation.surveys.progress import campaign_rows


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    campaigns = campaign_rows()
    context = {
        "verbs": Verb.objects.count(),
        "sentences": Sentence.objects.in_use().count(),
        "campaigns": campaigns,
        "answers": sum(tally.answers for _, tally in campaigns),
        "release": Release.objects.published().first(),
    }
    return render(request, "overview.html", context)

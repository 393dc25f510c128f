"""Making and fetching the printed index."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from kataribe.core.accounts.access import readable
from kataribe.core.errors import InputError
from kataribe.core.web.forms import errors_shown_on
from kataribe.core.web.sent_forms import repeatable
from motifs.publishing import printing
from motifs.publishing.forms import PrintedIndexForm


@readable()
@repeatable  # The same form gives another index once the tales have changed.
def publish(request: HttpRequest) -> HttpResponseBase:
    """Make the printed index. A reader's form comes by GET, and so starts no job."""
    given = request.POST or (request.GET if "format" in request.GET else None)
    form = PrintedIndexForm(given, initial=request.GET.dict(), user=request.user)
    if form.is_valid():
        with errors_shown_on(form):
            if request.method == "POST" and not printing.is_quick(form):
                return redirect(printing.start(form))
            return printing.download(form)
    return render(request, "motifs/publishing/form.html", {"tab": "motifs_publish", "form": form})


@require_safe
def fetch(request: HttpRequest, pk: int) -> HttpResponseBase:
    try:
        return printing.made_by(pk, request.user.get_username())
    except InputError as error:
        messages.error(request, error.render(gettext))
        return redirect("motifs_publish")

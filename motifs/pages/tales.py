"""The queue, adding and correcting tales, and the review desk."""

from collections.abc import Iterator
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef, Prefetch
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from kataribe.core.errors import InputError
from kataribe.core.web.forms import bound, errors_shown_on
from kataribe.core.web.responses import page_of
from motifs import demo, jobs, ranking
from motifs.catalogue import download
from motifs.index import codes, tree, type_codes
from motifs.models import Collection, Label, Motif, Review, Tale
from motifs.pages import books
from motifs.pages.forms import MoveForm, PasteForm, QueueForm, TaleUploadForm, form_page
from motifs.pages.translations import listed_translations
from motifs.questions.forms import FILTERED
from motifs.review import agreement, blinding, decisions, desk, label_statistics, queue
from motifs.suggestions import engine
from motifs.suggestions.advice import METHOD_NAMES
from motifs.tales import editing, fields, importing, translations
from motifs.tales.headings import TEXT_FIELDS
from motifs.tales.records import TaleRecord, is_right_to_left, metadata_text


def _query(request: HttpRequest, **more: int) -> str:
    """Return the queue's filters as a query string, which follows the reviewer from tale to tale."""
    kept = {name: request.GET[name] for name in QueueForm.base_fields if request.GET.get(name)} | more
    return f"?{urlencode(kept)}" if kept else ""


def _for_labels(request: HttpRequest) -> bool:
    """Say whether the reviewer came by way of a tale's labels, and not to review it."""
    return (
        request.GET.get("show") in ("labelled", "all")
        or bool(request.GET.get("motif"))
        or "labels" in request.GET
    )


def _just_finished(request: HttpRequest) -> Tale | None:
    """Return the tale that the reviewer finished on the way here, so that Undo can reopen it."""
    pk = request.GET.get("finished", "")[:18]
    mine = queue.select(request.user.get_username(), show="finished").defer(*Tale.LONG_FIELDS)
    return mine.filter(pk=pk).first() if pk.isdecimal() else None


@require_safe
def tale_list(request: HttpRequest) -> HttpResponse:
    form, reviewer = QueueForm(request.GET, user=request.user), request.user.get_username()
    tales = queue.select(reviewer, **form.selection())
    ids = tales.values_list("pk", flat=True)
    page = page_of(request, list(ids))  # One query counts and pages them.
    accepted = Prefetch("labels", Label.objects.filter(state=Label.State.ACCEPTED), to_attr="accepted")
    shown = (
        Tale.objects.defer(*Tale.LONG_FIELDS)
        .annotate(finished=Exists(Review.objects.filter(tale=OuterRef("pk"))))
        .annotate(opening=Left("text", 80))
        .select_related("collection")
        .prefetch_related(accepted)
        .in_bulk(list(page))
    )
    hidden = blinding.hidden_among(list(shown), reviewer, _for_labels(request))
    page.object_list = [shown[pk] for pk in page if pk in shown]
    index = tree.current()
    context = {
        "tab": "motifs",
        "form": form,
        "page": page,
        "query": _query(request),
        "hidden": hidden,
        "just_finished": _just_finished(request),
        "by_fields": any(field.value() for field in form.field_filters()),
        "filtered": form.selection() != {"show": "open"},
        "has_index": index.size > 0,
        "sample_index": index.is_sample,
        "has_catalogue": Motif.Source.TYPE in index.sources.values(),
        "credit": download.CREDIT,
        "encoder": engine.status(),
        "job": jobs.running(),
        "counts": {
            "tales": Tale.objects.count(),
            "open": Tale.objects.filter(queue.unfinished()).count(),
            "suggested": Tale.objects.filter(suggested__isnull=False).exists(),
            "labelled": Tale.objects.filter(queue.labelled(with_types=True)).count(),
            "disputed": agreement.disputed(reviewer).count(),
        },
    }
    return render(request, "motifs/tales.html", context)


@require_POST
def load_samples(request: HttpRequest) -> HttpResponse:
    return redirect(demo.fill.start())


def add(request: HttpRequest) -> HttpResponseBase:
    pasted = request.POST.get("action") == "paste"
    upload = TaleUploadForm(*((None, None) if pasted else bound(request)))
    paste = PasteForm(request.POST if pasted else None, prefix="paste")
    if response := books.offer(request, upload) or jobs.TALES.respond(request, upload, as_folder=True):
        return response
    if paste.is_valid():
        with errors_shown_on(paste):
            given = paste.cleaned_data
            given["motifs"] = type_codes.parse_list(given.pop("types")) + codes.parse_list(given["motifs"])
            identifier = f"pasted-{importing.fingerprint(given['text'])[:8]}"
            stored = importing.store([TaleRecord(identifier=identifier, **given)])
            if stored.unknown or not stored.counts["added"]:
                messages.warning(request, str(stored.summary()))
            return redirect("motifs_tale", stored.tales[0])
    context = {"tab": "motifs", "upload": upload, "paste": paste, "collections": Collection.objects.all()}
    return render(request, "motifs/import.html", context)


def _described(tale: Tale) -> Iterator[dict[str, str]]:
    """Yield the fields and other metadata that the desk lists. A field links to the tales that share it."""
    for name in TEXT_FIELDS:
        if value := getattr(tale, name):
            item = {"title": fields.title(name), "value": value}
            if name in FILTERED and len(value) < 200:
                item["filter"] = urlencode({"show": "all", name: f'"{value}"'})
            if name == "date" and tale.date_understood != value:
                item["note"] = tale.date_understood or _("kept as typed")
            yield item
    for name, value in translations.other_metadata(tale.metadata).items():
        yield {"title": fields.title(name), "value": metadata_text(value)}


@require_safe
@never_cache  # Going back to a tale must show the decisions made since it was opened.
def review(request: HttpRequest, pk: int) -> HttpResponse:
    tale = get_object_or_404(Tale.objects.select_related("collection"), pk=pk)
    reviewer = request.user.get_username()
    hidden = blinding.open_tale(tale, reviewer, _for_labels(request))
    data = {name: getattr(tale, name) for name in ("id", "text", "translation", "language", "revision")}
    context = {
        "tale": tale,
        "translations": listed_translations(tale),
        "chapters": codes.CHAPTERS,
        "query": _query(request),
        "direction": "rtl" if is_right_to_left(tale.text) else "ltr",
        "data": {
            **data,
            "user": request.user.pk,
            "joined": getattr(request.user, "date_joined", None),
            "username": reviewer,
            "notes": list(desk.notes(tale, reviewer).values("id", "author", "text")),
            "suggestions": desk.suggestions(tale, reviewer),
            "types": desk.types(tale, reviewer),
            "good": {"type": ranking.GOOD_TYPE, "motif": ranking.GOOD_MOTIF},
            "state": desk.state(tale, reviewer),
        },
        "method": METHOD_NAMES.get(tale.method),
        "described": list(_described(tale)),
        "sighted": not hidden and blinding.colleagues_verdicts(tale, reviewer).exists(),
        "similar": label_statistics.similar(tale, request.user),
        "just_finished": _just_finished(request),
    }
    return render(request, "motifs/desk.html", context)


@require_safe
def following(request: HttpRequest, pk: int) -> HttpResponse:
    tale = get_object_or_404(Tale, pk=pk)
    query = _query(request, finished=pk) if "finished" in request.GET else _query(request)
    filters = QueueForm(request.GET, user=request.user).selection()
    if found := queue.following(tale, request.user.get_username(), **filters):
        return redirect(reverse("motifs_tale", args=[found]) + query)
    messages.success(request, _("That was the last tale in this queue."))
    return redirect(reverse("motifs") + query)


@require_POST
def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    tale = get_object_or_404(Tale, pk=pk)
    decisions.finish(pk, request.user.get_username(), finished=False)
    return redirect(tale.get_absolute_url() + _query(request))


@require_safe
def history(request: HttpRequest, pk: int) -> HttpResponse:
    tale = get_object_or_404(Tale, pk=pk)
    reviewer = request.user.get_username()
    hidden = blinding.open_tale(tale, reviewer)
    page = page_of(request, desk.history(tale, reviewer).select_related("motif").order_by("-pk"))
    context = {"tab": "motifs", "tale": tale, "page": page, "hidden": hidden}
    return render(request, "motifs/history.html", context)


def move(request: HttpRequest) -> HttpResponse:
    """Move all the tales that the list's filters find."""
    chosen, back = QueueForm(request.GET, user=request.user), reverse("motifs") + _query(request)
    if not chosen.is_valid():
        return redirect(back)
    tales = queue.select(request.user.get_username(), **chosen.selection())
    ids = list(tales.values_list("pk", flat=True))
    shown = importing.fingerprint(str(ids))
    form = MoveForm(*bound(request), initial={"shown": shown})
    if form.is_valid():
        with errors_shown_on(form):
            if form.cleaned_data["shown"] != shown:
                form.data = {"collection": form.cleaned_data["collection"], "shown": shown}
                raise InputError(
                    "The search now finds other tales, so nothing was moved. Check their number."
                )
            count = editing.move(tales, name := " ".join(form.cleaned_data["collection"].split()))
            messages.success(request, _("Tales moved: {count:,}.").format(count=count))
            return redirect(f"{reverse('motifs')}?show=all&collection={Collection.objects.get(name=name).pk}")
    lead = _("Tales found: {count:,}. They keep their ids, labels and notes.").format(count=len(ids))
    more = {"submit": _("Move the tales"), "back": back, "collections": Collection.objects.all()}
    return form_page(request, form, _("Move the tales"), lead=lead, tab="motifs", **more)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    tale = get_object_or_404(Tale, pk=pk)
    if request.method == "POST":
        tale.delete()
        return redirect("motifs")
    lead = _("Everyone's decisions and notes on it are deleted too. This cannot be undone.")
    return form_page(
        request,
        forms.Form(),
        _("Delete “{name}”?").format(name=tale.name),
        lead=lead,
        submit=_("Delete"),
        tab="motifs",
        back=tale.get_absolute_url(),
    )

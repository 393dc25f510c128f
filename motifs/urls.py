"""The addresses of the motif pages."""

from collections.abc import Callable

from django.http import HttpResponseBase
from django.urls import path

from kataribe.core.accounts.access import allow, readable
from kataribe.core.models import Role
from motifs.pages import (
    books,
    catalogue,
    correction,
    evaluation,
    index,
    labels,
    methods,
    publishing,
    questions,
    tales,
    translations,
)
from motifs.questions.forms import QUESTIONS

_PAGES: list[tuple[str, Callable[..., HttpResponseBase], str]] = [
    ("", questions.unless_reader(tales.tale_list, questions.find), "motifs"),
    ("samples/", tales.load_samples, "motifs_samples"),
    ("tales/add/", tales.add, "motifs_import"),
    ("tales/add/<int:pk>/", books.preview, "motifs_book"),
    ("tales/move/", tales.move, "motifs_move"),
    ("tales/<int:pk>/", questions.unless_reader(tales.review, questions.read), "motifs_tale"),
    ("tales/<int:pk>/read/", questions.read, "motifs_read"),
    ("tales/<int:pk>/next/", tales.following, "motifs_next"),
    ("tales/<int:pk>/reopen/", tales.reopen, "motifs_reopen"),
    ("tales/<int:pk>/history/", tales.history, "motifs_history"),
    ("tales/<int:pk>/edit/", correction.correct, "motifs_edit"),
    ("tales/<int:pk>/split/", books.split, "motifs_split"),
    ("tales/<int:pk>/translation/", translations.edit, "motifs_translation"),
    ("tales/<int:pk>/delete/", tales.delete, "motifs_delete"),
    ("tales/<int:pk>/settle/", labels.settle, "motifs_settle"),
    ("index/", readable()(index.browse), "motifs_index"),
    ("index/download/", index.download, "motifs_download"),
    ("index/new/", index.local, "motifs_local"),
    ("index/<str:code>/", readable()(index.browse), "motifs_motif"),
    ("index/<str:code>/edit/", index.local, "motifs_local_edit"),
    ("index/<str:code>/delete/", index.delete_local, "motifs_local_delete"),
    ("set-up/", catalogue.set_up, "motifs_set_up"),
    ("types/", readable()(catalogue.browse), "motifs_types"),
    ("types/download/", catalogue.fetch, "motifs_types_download"),
    ("types/<str:code>/", readable()(catalogue.show), "motifs_type"),
    ("labels/", labels.overview, "motifs_labels"),
    ("labels/import/", labels.upload, "motifs_import_labels"),
    ("export/<slug:table>.<slug:file_type>", labels.export, "motifs_export"),
    ("collections/<int:pk>/", labels.rename, "motifs_collection"),
    ("collections/<int:pk>/delete/", labels.delete, "motifs_collection_delete"),
    ("questions/<slug:question>.<slug:file_type>", questions.export, "motifs_result"),
    *((f"questions/{name}/", questions.page(name), f"motifs_ask_{name}") for name in QUESTIONS),
    ("printed-index/", publishing.publish, "motifs_publish"),
    ("printed-index/<int:pk>/", publishing.fetch, "motifs_printed"),
    ("agreement/", labels.disagreements, "motifs_agreement"),
    ("suggest/", methods.suggest, "motifs_suggest"),
    ("evaluation/", evaluation.show, "motifs_evaluation"),
    ("languages/", methods.languages, "motifs_settings"),
    ("languages/prepare/", methods.prepare, "motifs_prepare"),
    ("languages/translate/", methods.translate, "motifs_translate"),
]

urlpatterns = [path(route, allow(Role.FOLKLORIST)(view), name=name) for route, view, name in _PAGES]

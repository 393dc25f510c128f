"""The addresses of the motif API."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from motifs.api import catalogue, index, questions, suggestions, tales
from motifs.questions.forms import QUESTIONS

router = SimpleRouter()
router.register("index", index.Index, "motifs-index")
router.register("types", catalogue.Types, "motifs-type")
router.register("collections", tales.Collections, "motifs-collection")
router.register("tales", tales.Tales, "motifs-tale")
router.register("", suggestions.SuggestionViews, "motifs")

urlpatterns = [
    path("export/<slug:table>/<slug:file_type>/", suggestions.Download.as_view(), name="motifs-export"),
    path("settings/", suggestions.Settings.as_view(), name="motifs-settings"),
    path("printed-index/", questions.PrintedIndex.as_view(), name="motifs-printed-index"),
    path("printed-index/<int:pk>/", questions.PrintedFile.as_view(), name="motifs-printed-file"),
    *(route for name in QUESTIONS for route in questions.routes(name)),
    *router.urls,
]

from django.urls import path
from rest_framework.routers import SimpleRouter

from motifs.api import index, tales, work

router = SimpleRouter()
router.register("index", index.Index, "motifs-index")
router.register("collections", tales.Collections, "motifs-collection")
router.register("tales", tales.Tales, "motifs-tale")
router.register("", work.Work, "motifs")

urlpatterns = [
    path("export/<slug:table>/<slug:file_type>/", work.Download.as_view(), name="motifs-export"),
    path("settings/", work.Settings.as_view(), name="motifs-settings"),
    *router.urls,
]

"""The root of the URL table."""

from django.urls import URLPattern, URLResolver, include, path

from kataribe.core.api.common import SchemaView
from kataribe.core.web import localisation
from kataribe.site.pages import health, overview

api: list[URLPattern | URLResolver] = [
    path("", include("crowd.api.work")),
    path("", include("annotation.api.urls")),
    path("motifs/", include("motifs.api.urls")),
    path("", include("kataribe.core.api.jobs")),
    path("schema/", SchemaView.as_view(), name="schema"),
]

urlpatterns = [
    path("api/v1/", include((api, "api"))),
    path("", overview.overview, name="overview"),
    path("health/", health.health, name="health"),
    path("language/", localisation.set_language, name="set_language"),
    path("", include("kataribe.core.urls")),
    path("", include("crowd.urls")),
    path("", include("annotation.urls")),
    path("motifs/", include("motifs.urls")),
]

from django.urls import URLPattern, URLResolver, include, path

from kataribe.core import localisation
from kataribe.core.api import SchemaView
from kataribe.site import health, overview

api: list[URLPattern | URLResolver] = [
    path("", include("crowd.api")),
    path("", include("annotation.api.urls")),
    path("motifs/", include("motifs.api.urls")),
    path("", include("kataribe.core.jobs.api")),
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

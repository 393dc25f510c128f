from django.urls import path

from annotation.use import pages

urlpatterns = [
    path("", pages.apply, name="use"),
    path("resolve/", pages.resolve_one, name="use_resolve"),
    path("problems/", pages.resolve_file, name="use_problems"),
    path("evaluate/", pages.evaluate, name="use_evaluate"),
    path("campaign/", pages.campaign, name="use_campaign"),
    path("results/<int:pk>/", pages.result, name="use_result"),
    path("results/<int:pk>/missing/", pages.missing, name="use_missing"),
    path("results/<int:pk>/<slug:table>.<slug:file_type>", pages.export, name="use_export"),
]

from django.urls import path

from annotation.use import pages

urlpatterns = [
    path("use/", pages.apply, name="use"),
    path("use/resolve/", pages.resolve_one, name="use_resolve"),
    path("use/problems/", pages.resolve_file, name="use_problems"),
    path("use/evaluate/", pages.evaluate, name="use_evaluate"),
    path("use/campaign/", pages.campaign, name="use_campaign"),
    path("use/results/<int:pk>/", pages.result, name="use_result"),
    path("use/results/<int:pk>/missing/", pages.missing, name="use_missing"),
    path("use/results/<int:pk>/<slug:table>.<slug:file_type>", pages.export, name="use_export"),
]

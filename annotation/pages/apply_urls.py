from django.urls import path

from annotation.pages import apply

urlpatterns = [
    path("", apply.apply, name="use"),
    path("resolve/", apply.resolve_one, name="use_resolve"),
    path("problems/", apply.resolve_file, name="use_problems"),
    path("evaluate/", apply.evaluate, name="use_evaluate"),
    path("campaign/", apply.campaign, name="use_campaign"),
    path("results/<int:pk>/", apply.result, name="use_result"),
    path("results/<int:pk>/missing/", apply.missing, name="use_missing"),
    path("results/<int:pk>/<slug:table>.<slug:file_type>", apply.export, name="use_export"),
]

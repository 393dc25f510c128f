"""The addresses of the crowd's pages."""

from django.urls import include, path

from crowd.pages import payments, platform_files, recruiting, settling, work, workers

in_campaign = [
    path("recruiting/", recruiting.recruiting, name="recruiting"),
    path("recruiting/links/", recruiting.change_links, name="change_links"),
    path("recruiting/links.csv", recruiting.export_links, name="export_links"),
    path("quality/", recruiting.quality, name="quality_terms"),
    path("workers/", workers.worker_list, name="workers"),
    path("workers/<int:enrollment>/", workers.worker, name="worker"),
    path("review/", settling.tasks_to_settle, name="tasks_to_settle"),
    path("payments/", payments.show, name="payments"),
    path("payments/list.csv", payments.export, name="export_payments"),
    path("payments/<slug:kind>.txt", payments.prolific_list, name="export_prolific_list"),
    path("platform/", platform_files.questions, name="platform_files"),
    path("platform/<slug:kind>/", platform_files.results, name="platform_results"),
]

urlpatterns = [
    path("join/<slug:invite>/", work.join, name="join"),
    path("assigned/", work.assigned, name="assigned"),
    path("campaigns/<int:pk>/", include(in_campaign)),
]

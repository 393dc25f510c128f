"""The routes of accounts, jobs and held imports."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from kataribe.core.accounts.access import allow
from kataribe.core.imports import importer
from kataribe.core.models import Role
from kataribe.core.pages import account, jobs, people

urlpatterns = [
    path("setup/<str:token>/", account.setup, name="setup"),
    path("login/", account.Login.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("account/", account.account, name="account"),
    path("account/password/", allow(*Role)(account.ChangePassword.as_view()), name="password"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("account/people/", people.people, name="people"),
    path("account/people/<int:pk>/", people.person, name="change_person"),
    path("account/audit/", people.audit_log, name="audit"),
    path("welcome/<uidb64>/<token>/", people.Welcome.as_view(), name="welcome"),
    path("jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:pk>/", jobs.job_detail, name="job"),
    path("jobs/<int:pk>/cancel/", jobs.cancel_job, name="cancel_job"),
    path("imports/<int:pk>/", importer.held_import, name="held_import"),
]

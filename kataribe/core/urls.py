from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from kataribe.core import imports, people, views
from kataribe.core.access import allow
from kataribe.core.jobs import views as jobs
from kataribe.core.models import Role

urlpatterns = [
    path("setup/<str:token>/", views.setup, name="setup"),
    path("login/", views.Login.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("account/", views.account, name="account"),
    path("account/password/", allow(*Role)(views.ChangePassword.as_view()), name="password"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
    path("account/people/", people.people, name="people"),
    path("account/people/<int:pk>/", people.person, name="change_person"),
    path("account/audit/", people.audit_log, name="audit"),
    path("welcome/<uidb64>/<token>/", people.Welcome.as_view(), name="welcome"),
    path("jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:pk>/", jobs.job_detail, name="job"),
    path("jobs/<int:pk>/cancel/", jobs.cancel_job, name="cancel_job"),
    path("imports/<int:pk>/", imports.held_import, name="held_import"),
]

"""The pages for the first admin, signing in, and a person's own password and tokens."""

from typing import Any, cast

from django import forms
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext, gettext_lazy, gettext_noop
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from kataribe.core import audit
from kataribe.core.accounts import users
from kataribe.core.accounts.access import allow
from kataribe.core.models import Role, User
from kataribe.core.web.forms import bound


class FirstAdminForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = gettext_lazy("At least 8 characters, and not a common password.")
        self.fields["password2"].help_text = ""


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What the token is for"), max_length=100)


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    expected = users.setup_token()
    if expected is None or not constant_time_compare(token, expected):
        return render(request, "core/setup.html", status=404)
    form = FirstAdminForm(*bound(request), instance=User(role=Role.ADMIN))
    if form.is_valid():
        auth.login(request, form.save(), users.BACKEND)
        audit.record(gettext_noop("Created the first admin"), "", form.instance.username)
        return redirect("overview")
    return render(request, "core/setup.html", {"form": form})


class Login(auth_views.LoginView):
    template_name = "core/login.html"
    extra_context = {"awaiting_setup": lambda: users.setup_token() is not None}


class ChangePassword(SuccessMessageMixin[PasswordChangeForm], auth_views.PasswordChangeView):
    template_name = "core/password.html"
    success_url = reverse_lazy("account")
    success_message = gettext_lazy("Your password is changed.")


@allow(*Role)
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = TokenForm(*bound(request))
    if form.is_valid():
        request.session["new_token"] = users.issue_token(user, form.cleaned_data["name"])
        return redirect("account")
    secret = request.session.pop("new_token", None)
    return render(request, "core/account.html", {"form": form, "secret": secret, "tokens": user.tokens.all()})


@allow(*Role)
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    if token := cast(User, request.user).tokens.filter(pk=pk).first():
        users.revoke_token(token)
    messages.success(request, gettext("The token is revoked."))
    return redirect("account")

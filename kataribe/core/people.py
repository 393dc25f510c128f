"""Admins' pages for the people who have accounts, and for what they did."""

from django import forms
from django.contrib import messages
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from kataribe.core import accounts, addresses, audit
from kataribe.core.forms import bound
from kataribe.core.models import AuditEvent, Role, User
from kataribe.core.web import page_of


class InviteForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["username", "role"]
        labels = {"role": _("Role")}
        help_texts = {"username": ""}


def _welcome_link(user: User) -> str:
    """It stops working once the password is set."""
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return addresses.absolute(reverse("welcome", args=arguments))


def _page(request: HttpRequest, form: InviteForm, invited: User | None) -> HttpResponse:
    context = {
        "form": form,
        "people": User.objects.order_by("username"),
        "roles": Role.choices,
        "invited": invited,
    }
    return render(request, "core/people.html", {**context, "link": invited and _welcome_link(invited)})


@never_cache
def people(request: HttpRequest) -> HttpResponse:
    form = InviteForm(*bound(request))
    if not form.is_valid():
        return _page(request, form, None)
    form.instance.set_unusable_password()
    user = form.save()
    audit.record(gettext_noop("Invited a person"), user.role, user.username)
    return _page(request, InviteForm(), user)


@never_cache
@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    # Nobody changes their own account, so an admin always remains.
    user = get_object_or_404(User.objects.exclude(pk=request.user.pk or 0), pk=pk)
    if "link" in request.POST:
        audit.record(gettext_noop("Made a link to set a password"), "", user.username)
        return _page(request, InviteForm(), user)
    role = request.POST.get("role", "")
    user.is_active = role in Role.values
    user.role, user.is_superuser = role if user.is_active else user.role, False
    user.save()
    audit.record(gettext_noop("Changed a role"), role if user.is_active else "-", user.username)
    messages.success(request, gettext("Saved."))
    return redirect("people")


class Welcome(PasswordResetConfirmView):
    template_name = "core/welcome.html"
    post_reset_login = True
    post_reset_login_backend = accounts.BACKEND
    success_url = reverse_lazy("overview")


@require_safe
def audit_log(request: HttpRequest) -> HttpResponse:
    return render(request, "core/audit.html", {"page": page_of(request, AuditEvent.objects.all())})

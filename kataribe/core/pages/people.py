"""Admins' pages for the people who have accounts, and for what they did."""

from copy import copy

from django import forms
from django.contrib import messages
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from kataribe.core import audit
from kataribe.core.accounts import users
from kataribe.core.db import locks
from kataribe.core.errors import InputError
from kataribe.core.models import AuditEvent, Role, User, fold_name
from kataribe.core.web.forms import bound, errors_shown_on
from kataribe.core.web.responses import page_of


class NameForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}

    def clean_username(self) -> str:
        name: str = User.normalize_username(self.cleaned_data["username"])
        others = User.objects.filter(folded_name=fold_name(name)).exclude(pk=self.instance.pk)
        if fold_name(name) != self.instance.folded_name and (other := others.first()):
            message = gettext("“{name}” has an account already. Names must differ in more than letter case.")
            raise ValidationError(message.format(name=other.username))
        return name


class InviteForm(NameForm):
    class Meta(NameForm.Meta):
        fields = ["username", "role"]
        labels = {"role": _("Role")}


def _lock_admins(request: HttpRequest) -> None:
    """Lock the accounts for a change, so that two admins can neither remove each other nor take one name."""
    if request.method == "POST":
        with locks.hold(locks.Lock.ACCOUNTS):
            if request.user not in User.objects.admins():
                raise PermissionDenied


def _show_link(request: HttpRequest, user: User, link: str) -> HttpResponse:
    """Show a password link after a redirect, so that reloading the page does not replace it."""
    request.session["password_link"] = {"invited": user.username, "link": link}
    return redirect("people")


@never_cache
@transaction.atomic
def people(request: HttpRequest) -> HttpResponse:
    _lock_admins(request)
    form = InviteForm(*bound(request))
    if form.is_valid():
        form.instance.set_unusable_password()
        user = form.save()
        audit.record(gettext_noop("Invited a person"), "", user.username, term=users.role_name(user.role))
        return _show_link(request, user, users.password_link(user))
    context = {"form": form, "people": User.objects.order_by("folded_name", "pk"), "roles": Role.choices}
    return render(request, "core/people.html", context | request.session.pop("password_link", {}))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def person(request: HttpRequest, pk: int) -> HttpResponse:
    _lock_admins(request)
    user = get_object_or_404(User, pk=pk)
    if request.method != "POST" or "username" in request.POST:
        return _rename(request, user)
    if user == request.user:
        raise Http404  # Nobody changes their own access, so an admin always remains.
    try:
        if "link" in request.POST:
            return _show_link(request, user, users.replace_password_link(user))
        if "delete" in request.POST:
            users.delete(user)
            messages.success(request, gettext("The account is deleted."))
        elif "role" in request.POST:
            users.set_role(user, request.POST["role"])
            messages.success(request, gettext("Saved."))
    except InputError as error:
        messages.error(request, error.render(gettext))
    return redirect("people")


def _rename(request: HttpRequest, user: User) -> HttpResponse:
    form = NameForm(*bound(request), instance=copy(user))
    if form.is_valid():
        with errors_shown_on(form):
            users.rename(copy(user), form.cleaned_data["username"])
            messages.success(request, gettext("Saved."))
            return redirect("people")
    return render(request, "core/person.html", {"form": form, "person": user})


class Welcome(PasswordResetConfirmView):
    template_name = "core/welcome.html"
    token_generator = users.password_links
    post_reset_login = True
    post_reset_login_backend = users.BACKEND
    success_url = reverse_lazy("overview")


@require_safe
def audit_log(request: HttpRequest) -> HttpResponse:
    events = AuditEvent.objects.select_related("job").defer("job__result", "job__arguments")
    page = page_of(request, events)
    rows = [(event, audit.ACTORS.get(event.actor, event.actor)) for event in page]
    return render(request, "core/audit.html", {"page": page, "rows": rows})

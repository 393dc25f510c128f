"""Who may open what. A page or API route is for admins unless it says otherwise."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from rest_framework.permissions import BasePermission

from kataribe.core.models import Role

View = TypeVar("View")
_IDS = ("pk", "number", "sentence")  # The API's routes pass these as text.


def allow(*roles: Role) -> Callable[[View], View]:
    """Open a view function, or an API view class, to these roles as well."""

    def mark(view: View) -> View:
        view.roles = roles  # type: ignore[attr-defined]
        return view

    return mark


def readable(*actions: str) -> Callable[[View], View]:
    """Let readers GET a view, or these actions of a view set. The view keeps restricted tales from them."""

    def mark(view: View) -> View:
        view.readable = actions or (None,)  # type: ignore[attr-defined]
        return view

    return mark


def _admits(view: object, request: Any) -> bool:
    user = request.user
    if not user.is_authenticated:
        return False
    if user.is_reader and getattr(view, "action", None) in getattr(view, "readable", ()):
        return request.method in ("GET", "HEAD")
    return bool(user.is_admin or user.role in getattr(view, "roles", ()))


class RoleMiddleware(LoginRequiredMiddleware):
    """This refuses a page to the roles that it is not open to. `login_not_required` makes one public."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[Any, Any],
    ) -> HttpResponseBase | None:
        ids = [value for name, value in view_kwargs.items() if isinstance(value, int) or name in _IDS]
        if any(len(str(value)) > 18 for value in ids):
            raise Http404  # No id is that long, and SQLite could not compare it.
        protected = getattr(view_func, "login_required", True)
        if protected and request.user.is_authenticated and not _admits(view_func, request):
            raise PermissionDenied
        return super().process_view(request, view_func, view_args, view_kwargs)


class HasRole(BasePermission):
    def has_permission(self, request: Any, view: object) -> bool:
        return _admits(view, request)

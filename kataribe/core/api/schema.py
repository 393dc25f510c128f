"""The OpenAPI schema, which also decides what a request may hold."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext
from rest_framework import exceptions, permissions
from rest_framework.request import Request

Schema = Mapping[str, Any]

_MOST_NAMED = 20
_describing = threading.Lock()  # A view class shares one schema inspector among its routes.


def close_requests(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """This hook makes the schema say that a request's objects take no other properties."""
    for name, schema in result["components"]["schemas"].items():
        if name.endswith("Request"):
            schema["additionalProperties"] = False
    return result


class KnownFieldsOnly(permissions.BasePermission):
    """Refuses a field or query parameter that the schema does not list for the route.

    It is a permission because those run on every route, after authentication and before any change.
    """

    def has_permission(self, request: Request, view: Any) -> bool:
        method = "GET" if request.method == "HEAD" else str(request.method)
        if route := _route(view.__class__, getattr(view, "action", None), method):
            _refuse(route.unknown_fields(request))
        return True


@dataclass(frozen=True)
class _Route:
    parameters: list[str]
    body: Schema
    components: Schema

    def unknown_fields(self, request: Request) -> Iterator[tuple[str, Iterable[str]]]:
        """Yield the name of each field that is not taken, with those that are taken in its place."""
        yield from ((name, self.parameters) for name in request.query_params if name not in self.parameters)
        if isinstance(request.data, QueryDict):
            for name in request.data.keys() - {"csrfmiddlewaretoken"}:
                yield from self._within(_nested(name), self.body, "")
        else:
            yield from self._within(request.data, self.body, "")

    def _within(self, given: object, schema: Schema, path: str) -> Iterator[tuple[str, Iterable[str]]]:
        """A value of the wrong type is left to the serializer."""
        if "$ref" in schema:
            schema = self.components[schema["$ref"].rpartition("/")[2]]
        for part in schema.get("allOf", ()):
            yield from self._within(given, part, path)
        if isinstance(given, list) and "items" in schema:
            for place, item in enumerate(given):
                yield from self._within(item, schema["items"], f"{path}[{place}]")
        elif isinstance(given, dict) and "properties" in schema:
            known = schema["properties"]
            for name, value in given.items():
                inner = f"{path}.{name}" if path else name
                if name not in known:
                    yield inner, known
                elif isinstance(value, dict | list):
                    yield from self._within(value, known[name], inner)


def _nested(name: str) -> object:
    """Return a form's field as JSON would nest it. Forms write `en.name` and `arguments[0]case`."""
    if found := re.fullmatch(r"(\w{1,99})(?:\.|(\[\d+\])\.?)(.{1,200})", name):
        field, place, rest = found.groups()
        return {field: [_nested(rest)] if place else _nested(rest)}
    return {re.sub(r"\[\d+\]$", "", name): None}


def _refuse(unknown_fields: Iterable[tuple[str, Iterable[str]]]) -> None:
    errors = {}
    for name, known in unknown_fields:
        message = gettext("This is unknown or read-only. Accepted here: {known}")
        printable = name[:100].encode(errors="replace").decode()
        errors[printable] = [message.format(known=", ".join(known) or "-")]
        if len(errors) == _MOST_NAMED:
            break
    if errors:
        raise exceptions.ValidationError(errors)


@cache
def _endpoints(enumerator: Any) -> dict[tuple[type, str | None, str], tuple[str, str, Any]]:
    return {
        (callback.cls, getattr(callback, "actions", {}).get(verb.lower()), verb): (path, pattern, callback)
        for path, pattern, verb, callback in enumerator().get_api_endpoints()
    }


@cache
def _route(view_class: type, action: str | None, method: str) -> _Route | None:
    """Describe one route alone, since the whole schema would keep the first request waiting."""
    # Not at the top: the framework imports this module while its own views are half imported.
    from drf_spectacular.generators import SchemaGenerator

    generator: Any = SchemaGenerator()  # type: ignore[no-untyped-call]
    endpoints = _endpoints(generator.endpoint_inspector_cls)
    if (view_class, action, method) not in endpoints:
        return None
    path, pattern, callback = endpoints[view_class, action, method]
    with _describing:
        view = generator.create_view(callback, method)
        operation = view.schema.get_operation(
            generator.coerce_path(path, method, view), pattern, "", method, generator.registry
        )
    bodies = [content["schema"] for content in operation.get("requestBody", {}).get("content", {}).values()]
    return _Route(
        parameters=[each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"],
        body=bodies[0] if bodies else {"properties": {}},
        components=generator.registry.build({}).get("schemas", {}),
    )

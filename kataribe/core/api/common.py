"""What every API route shares."""

from collections.abc import Callable, Sequence
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework import exceptions, serializers
from rest_framework.decorators import action
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.response import Response
from rest_framework.views import exception_handler

from kataribe.core.accounts.access import allow, readable
from kataribe.core.errors import InputError
from kataribe.core.files import decoding
from kataribe.core.files.table_writing import CONTENT_TYPES
from kataribe.core.models import Role
from kataribe.core.web import limits


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        error = exceptions.ParseError(error.render(gettext))
    elif isinstance(error, ObjectDoesNotExist):  # It was deleted during the request.
        error = exceptions.NotFound()
    elif isinstance(error, RecursionError):
        error = exceptions.ParseError(gettext("The request is nested too deeply."))
    elif message := limits.outage(error):
        return Response({"detail": message}, status=503)
    return exception_handler(error, context)


def validated(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    given = serializer(data=data)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def paginated(view: Any, items: Any, serializer: type[serializers.BaseSerializer[Any]]) -> Response:
    """Return a page of something other than the view's own model."""
    response: Response = view.get_paginated_response(
        serializer(view.paginate_queryset(items), many=True).data
    )
    return response


@allow(Role.FOLKLORIST)
@readable()
class SchemaView(SpectacularAPIView):
    """The OpenAPI schema of this API, as YAML or, by the Accept header, as JSON."""


class EncodingSerializer(serializers.Serializer[Any]):
    """The base of every request that carries files of text."""

    encoding = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="Of the files that are not UTF-8, such as cp932. Empty: detected.",
    )

    def validate_encoding(self, typed: str) -> str:
        return typed and decoding.named(typed)


class UploadSerializer(EncodingSerializer):
    file = serializers.ListField(child=serializers.FileField(), allow_empty=False)


class OnlyRenderer(DefaultContentNegotiation):
    """This makes a route reply in one way, whatever the Accept header says."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type


def file_action(path: str, detail: bool, parameters: Sequence[Any] = ()) -> Callable[[Any], Any]:
    """Declare a route that streams a table in the format that ends its path."""
    responses = {
        (200, content_type.partition(";")[0]): OpenApiTypes.BINARY for content_type in CONTENT_TYPES.values()
    }
    url_path = f"{path}/(?P<file_type>{'|'.join(CONTENT_TYPES)})"
    route = action(["get"], detail, url_path, content_negotiation_class=OnlyRenderer)
    return lambda view: extend_schema(parameters=parameters, responses=responses)(route(view))

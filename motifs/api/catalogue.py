"""The catalogue of tale types."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from kataribe.core.accounts.access import allow, readable
from kataribe.core.api.common import validated
from kataribe.core.api.jobs import JobSerializer, accepted
from kataribe.core.models import Role
from motifs import jobs
from motifs.api import serializers as shapes
from motifs.catalogue import entries
from motifs.index import type_codes


@allow(Role.FOLKLORIST)
@readable("list", "retrieve")
class Types(viewsets.ViewSet):
    lookup_field = "code"
    lookup_value_regex = "[^/]+"

    @extend_schema(parameters=[shapes.TypeQuery], responses=shapes.MotifEntry(many=True))
    def list(self, request: Request) -> Response:
        """The types, or those that match a code or words. The header X-Total-Count says how many."""
        catalogue, given = entries.current(), validated(shapes.TypeQuery, request.query_params)
        found = catalogue.search(given["search"]) if given["search"] else [*catalogue.rows]
        shown = [catalogue.index.describe(code) for code in found[given["offset"] :][: given["limit"]]]
        return Response(shown, headers={"X-Total-Count": str(len(found))})

    @extend_schema(parameters=[OpenApiParameter("code", str, "path")], responses=shapes.TypeOutline)
    def retrieve(self, request: Request, code: str) -> Response:
        """A type's episodes, and its motifs in story order."""
        catalogue, label = entries.current(), type_codes.parse(code) or ""
        if label not in catalogue.rows:
            raise exceptions.NotFound
        return Response({"motif": catalogue.index.describe(label), **catalogue.outline(label)})

    @extend_schema(request={"multipart/form-data": shapes.TypeUpload}, responses={202: JobSerializer})
    @action(["post"], detail=False, url_path="import")
    def upload(self, request: Request) -> Response:
        given = validated(shapes.TypeUpload, request.data)
        return accepted(jobs.TYPES.start(given.pop("file"), **given))

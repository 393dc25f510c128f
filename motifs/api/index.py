"""The motif index."""

from django.http import Http404
from django.utils.translation import gettext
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
from motifs.index import codes, storing, tree
from motifs.models import Motif
from motifs.suggestions import passage_search

_CODE = [OpenApiParameter("code", str, "path")]


def _detail(typed: str, status: int = 200) -> Response:
    index = tree.current()
    if (code := codes.parse(typed)) is None or code not in index:
        raise Http404
    motif = Motif.objects.get(pk=code)
    about = {"motif": index.describe(code), "notes": motif.notes, "bibliography": motif.bibliography}
    return Response({**about, **index.relatives(code)}, status)


@allow(Role.FOLKLORIST)
@readable("list", "retrieve", "search")
class Index(viewsets.ViewSet):
    lookup_field = "code"
    lookup_value_regex = "[^/]+"

    @extend_schema(responses=shapes.MotifEntry(many=True))
    def list(self, request: Request) -> Response:
        """The chapters."""
        index = tree.current()
        return Response([index.describe(code) for code in index.children("")])

    @extend_schema(parameters=_CODE, responses=shapes.MotifDetail)
    def retrieve(self, request: Request, code: str) -> Response:
        """A motif or a heading with its relatives."""
        return _detail(code)

    @extend_schema(request=shapes.LocalMotif, responses={201: shapes.MotifDetail})
    def create(self, request: Request) -> Response:
        """Add a local motif."""
        return _detail(storing.save_local(**validated(shapes.LocalMotif, request.data)).code, 201)

    @extend_schema(parameters=_CODE, request=shapes.MotifWording, responses=shapes.MotifDetail)
    def update(self, request: Request, code: str) -> Response:
        """Reword a local motif."""
        return _detail(
            storing.save_local(code, **validated(shapes.MotifWording, request.data), new=False).code
        )

    @extend_schema(parameters=_CODE, responses={204: None})
    def destroy(self, request: Request, code: str) -> Response:
        """Delete a local motif that has no decisions."""
        storing.delete_local(tree.current().find(code))
        return Response(status=204)

    @extend_schema(parameters=[shapes.MotifQuery], responses=shapes.MotifEntry(many=True))
    @action(["get"], detail=False)
    def search(self, request: Request) -> Response:
        """By the beginning of a code, or by words. The header X-Total-Count says how many match."""
        index, given = tree.current(), validated(shapes.MotifQuery, request.query_params)
        found = [code for code in index.search(given["search"]) if code.startswith(given["chapter"])]
        if given["types"] and not given["chapter"]:
            found = entries.current().among(found, given["search"])
        shown = [index.describe(code) for code in found[given["offset"] :][: given["limit"]]]
        return Response(shown, headers={"X-Total-Count": str(len(found))})

    @extend_schema(request=shapes.PassageQuery, responses={200: shapes.MotifEntry(many=True), 202: None})
    @action(["post"], detail=False)
    def match(self, request: Request) -> Response:
        """The motifs that fit a passage."""
        found = passage_search.search(**validated(shapes.PassageQuery, request.data))
        if found is None:
            return Response(status=202, headers={"Retry-After": "1"})
        if found.problem:
            raise exceptions.ParseError(gettext(found.problem))
        index = tree.current()
        return Response([index.describe(each.code) for each in found.suggestions if each.code in index])

    @extend_schema(request={"multipart/form-data": shapes.IndexUpload}, responses={202: JobSerializer})
    @action(["post"], detail=False, url_path="import")
    def upload(self, request: Request) -> Response:
        given = validated(shapes.IndexUpload, request.data)
        return accepted(jobs.INDEX.start(given.pop("file"), **given))

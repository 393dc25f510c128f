"""Every API route refuses what its schema does not list."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from annotation.models import Sentence
from crowd.models import Assignment, Campaign
from kataribe.core.models import Job, User
from tests.core.test_routes import SAMPLES

JSON = "application/json"


def schema_for(client):
    response = client.get("/api/v1/schema/", headers={"Accept": "application/vnd.oai.openapi+json"})
    assert response.status_code == 200
    return response.json()


def test_every_route_refuses_an_unknown_parameter_and_field(app, admin):
    app.sentences()
    worker = Client(headers={"Authorization": f"Bearer {app.worker(app.publish()).token}"})
    schema, accepted = schema_for(admin), []
    for template, operations in schema["paths"].items():
        path = re.sub(r"{(\w+)}", lambda found: SAMPLES.get(found[1], "1"), template)
        client = worker if "/work/" in path else admin
        for method, operation in operations.items():
            replies = {"query": client.generic(method, f"{path}?colour=1")}
            kinds = operation.get("requestBody", {}).get("content", {})
            if JSON in kinds:
                replies["json"] = client.generic(method, path, '{"colour": 1}', JSON)
            if method != "get":
                form = encode_multipart(BOUNDARY, {"colour": 1})
                replies["form"] = client.generic(method, path, form, MULTIPART_CONTENT)
            accepted += [
                (method, path, way, reply.status_code)
                for way, reply in replies.items()
                if reply.status_code != 400 or list(reply.data) != ["colour"]
            ]
    assert accepted == []
    assert len(schema["paths"]) > 60
    requests = [shape for name, shape in schema["components"]["schemas"].items() if name.endswith("Request")]
    assert {shape["additionalProperties"] for shape in requests} == {False}


def test_a_campaign_with_unknown_fields_is_not_published(app, admin):
    app.sentences()
    body = {"name": "c", "features": ["joy"], "sentences": [1], "colour": 5000, "answers": 5}
    errors = admin.post("/api/v1/campaigns/", body, JSON).json()
    assert list(errors) == ["sentences", "colour", "answers"]
    assert "quota" in errors["answers"][0]
    assert not Campaign.objects.exists()


def test_a_read_only_field_changes_nothing(app, admin):
    app.sentences()
    app.publish()
    reply = admin.patch(f"/api/v1/campaigns/{app.campaign().pk}/", {"name": "new", "paused": True}, JSON)
    assert (reply.status_code, list(reply.json()), app.campaign().paused) == (400, ["name"], False)


def test_nested_fields_are_checked_in_json_and_in_forms(app, admin):
    sentence = {"text": "犬が走る", "verb": "走る", "language": "ja"}
    nested = {**sentence, "arguments": [{"case": "ga", "word": "犬", "start": 3}]}
    assert list(admin.post("/api/v1/sentences/", nested, JSON).json()) == ["arguments[0].start"]
    form = {**sentence, "arguments[0]case": "ga", "arguments[0]word": "犬"}
    assert list(admin.post("/api/v1/sentences/", {**form, "arguments[0]x": 3}).json()) == ["arguments[0].x"]
    assert not Sentence.objects.exists()
    assert admin.post("/api/v1/sentences/", form).status_code == 201


def test_a_file_under_another_name_starts_no_job(app, admin):
    files = {name: SimpleUploadedFile("a.csv", b"verb") for name in ("file", "second")}
    assert list(admin.post("/api/v1/frames/", files).json()) == ["second"]
    assert not Job.objects.exists()


def test_an_answer_with_an_unknown_field_is_not_stored(app):
    app.sentences()
    worker = app.worker(app.publish())
    answer = {"id": worker.lease()["questions"][0]["id"], "label": "increase", "revison": 2}
    assert list(worker.post("answers", {"answers": [answer]}).json()) == ["answers[0].revison"]
    assert not Assignment.objects.exclude(label=None).exists()


@pytest.mark.django_db
def test_a_folklorist_gets_the_schema(client):
    client.force_login(User.objects.create_user("guest", role="folklorist"))
    assert "/api/v1/motifs/tales/" in schema_for(client)["paths"]

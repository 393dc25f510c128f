"""Predictions from a stand-in for an OpenAI-compatible server."""

import json

import pytest
from django.core.management import CommandError

from crowd.models import Assignment, Prediction
from tests.support.services import chat_reply


@pytest.fixture
def serve(loopback, monkeypatch):
    def start(reply):
        requests = []

        def record(path, body):
            assert path == "/v1/chat/completions"
            requests.append(json.loads(body))
            return reply(path, body)

        monkeypatch.setenv("KATARIBE_CHAT_URL", loopback(record) + "/v1/")
        monkeypatch.setenv("KATARIBE_CHAT_MODEL", "small")
        return requests

    return start


@pytest.fixture
def tasks(app):
    app.sentences()
    app.publish("--adaptive", features="joy,pain", answers=10)
    return app.table("export_tasks", "c")


def test_no_server_is_asked_by_default(app, admin, tasks):
    assert 'name="chat"' not in admin.get(f"/campaigns/{app.campaign().pk}/predictions/").text
    with pytest.raises(CommandError, match="KATARIBE_CHAT_URL"):
        app.run("import_predictions", "c", "--chat")


def test_each_participant_is_asked_about_once_even_after_a_failure(app, admin, tasks, serve):
    first = serve(lambda *request: chat_reply(*request) if len(first) < 3 else (503, b""))
    with pytest.raises(CommandError, match="503"):
        app.run("import_predictions", "c", "--chat")
    assert Prediction.objects.count() == 4
    rest, page = serve(chat_reply), f"/campaigns/{app.campaign().pk}/predictions/"
    assert "(small)" in admin.get(page).text
    admin.post(page, {"chat": ""})
    app.settle()
    assert admin.post(f"/api/v1{page}chat/").status_code == 202
    app.settle()
    assert len(rest) == len(tasks) / 2 - 2
    assert "[先生]が生徒を褒める" in [each["messages"][1]["content"] for each in first + rest]
    assert [likeliest(each) for each in Prediction.objects.all()] == [0] * len(tasks)
    assert not Assignment.objects.exists()


def likeliest(prediction):
    return prediction.probabilities.index(max(prediction.probabilities))


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("<html>", "OpenAI-compatible"),
        ({"choices": [{"message": {"content": None}}]}, "OpenAI-compatible"),
        ({"choices": [{"message": {"content": "Sure!"}}]}, "JSON schema"),
        ({"choices": [{"message": {"content": "{"}, "finish_reason": "length"}]}, "cut short"),
    ],
)
def test_a_bad_reply_is_named_and_stores_nothing(app, tasks, serve, reply, fault):
    serve(lambda *_: (200, json.dumps(reply).encode()))
    with pytest.raises(CommandError, match=fault):
        app.run("import_predictions", "c", "--chat")
    assert not Prediction.objects.exists()

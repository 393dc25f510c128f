"""A script runs a paid campaign from start to payment, with a token and nothing but the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from kataribe.core.accounts import users
from tests.crowd.conftest import MANY
from tests.support.app import downloaded

JSON = "application/json"


class Script:
    def __init__(self, app, token):
        self.app, self.client = app, Client(enforce_csrf_checks=True, headers={"Authorization": token})
        self.upload("/api/v1/frames/", MANY)
        self.finish(self.client.post("/api/v1/sentences/generate/", {}, JSON))
        plan = {"name": "c", "features": ["joy", "pain"], "quota": 3, "screening": False}
        self.root = f"/api/v1/campaigns/{self.client.post('/api/v1/campaigns/', plan, JSON).json()['id']}/"
        app.settle()
        self.call("patch", "recruiting/", visit_length=10, pay="1.50", currency="USD", budget=100)
        self.call("patch", "quality/", practice=False, gold_rate=0, on_speed="nothing")

    def call(self, method, route, status=200, **body):
        send = getattr(self.client, method)
        reply = send(self.root + route, body, JSON) if body else send(self.root + route)
        assert reply.status_code == status, reply.text
        return reply.json() if reply.content else None

    def upload(self, route, table, **fields):
        self.finish(self.client.post(route, {"file": SimpleUploadedFile("a.csv", table.encode()), **fields}))

    def finish(self, accepted):
        self.app.settle()
        job = self.client.get(f"/api/v1/jobs/{accepted.json()['id']}/").json()
        assert job["state"] == "done", job

    def table(self, route):
        return downloaded(self.client.get(f"{self.root}{route}/export/csv/"))

    def owed(self):
        return [(row["platform_id"], row["decision"], row["amount"]) for row in self.table("payments")]


@pytest.fixture
def script(app, admin_user):
    return Script(app, f"Bearer {users.issue_token(admin_user, 'script')}")


def invite_in(url):
    return url.split("/")[-2]


def test_with_single_use_links_and_a_file_of_codes(app, script):
    shared = script.call("get", "shared-link/")["url"]
    assert script.call("patch", "shared-link/", open=False)["open"] is False
    assert app.worker(invite_in(shared)).token is None
    script.call("post", "links/", 204, count=3)
    first, second, spare = script.table("links")
    for link in first, second:
        assert app.worker(invite_in(link["url"])).work() == "done"
    script.call("delete", "links/", 204)
    assert app.worker(invite_in(spare["url"])).token is None

    handed_in = f"who,typed\nann,{first['code']}\nbob,{second['code']}\neve,{first['code']}\n"
    script.upload(script.root + "codes/", handed_in, person="who", code="typed")
    assert script.owed() == [
        ("ann", "approve", "1.50"),
        ("bob", "approve", "1.50"),
        ("eve", "refuse", "0.00"),
    ]

    bob = script.call("get", "payments/")["results"][1]
    assert script.call("post", f"workers/{bob['worker_id']}/exclude/")["excluded"]
    assert [worker["excluded"] for worker in script.call("get", "workers/")["results"]] == [False, True]
    assert script.owed()[1] == ("bob", "approve", "1.50")
    script.call("post", f"visits/{bob['code']}/refuse/", 204)
    assert script.owed()[1] == ("bob", "refuse", "0.00")
    script.call("post", f"visits/{bob['code']}/undo/", 204)
    script.call("post", f"visits/{spare['code']}/approve/", 404)
    script.call("delete", "codes/", 204)
    assert script.owed() == [("", "unclaimed", "1.50")] * 2


def test_on_prolific(app, script):
    script.call("patch", "recruiting/", platform="prolific")
    study = script.call("get", "shared-link/")["url"]
    assert "PROLIFIC_PID" in study
    app.worker(invite_in(study), participant="P1", submission="S1").work()
    hasty = app.worker(invite_in(study), participant="P2", submission="S2")
    hasty.answer(hasty.lease()["questions"][:4])
    script.call("post", f"workers/{script.call('get', 'workers/')['results'][1]['id']}/exclude/")
    names = "approve", "return", script.call("post", "payments/bonuses/")
    lists = [script.call("get", f"payments/prolific/{name}/") for name in names]
    assert lists == [["S1"], ["S2"], ["P2,0.60"]]


def test_terms_are_refused_as_on_the_page_and_change_one_at_a_time(app, script):
    app.worker(invite_in(script.call("get", "shared-link/")["url"])).work()
    terms = script.call("get", "recruiting/")
    for bad in {"pay": -1}, {"pay": "NaN"}, {"visit_length": 0}, {"currency": "JPY"}, {"code_stopped": "a b"}:
        assert script.call("patch", "recruiting/", 400, fee=5, **bad).keys() == bad.keys()
    assert "gold_rate" in script.call("patch", "quality/", 400, gold_rate=51)
    assert script.call("patch", "recruiting/", budget=None) == {**terms, "budget": None}
    assert script.call("get", "recruiting/") == {**terms, "budget": None}

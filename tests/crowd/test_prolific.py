import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from crowd.models import Worker
from tests.support.app import downloaded

KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


@pytest.fixture(autouse=True)
def key_server(app, paid, settings):
    app.terms(platform="prolific")

    class Keys(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True)
            self.wfile.write(json.dumps({"keys": [{**key, "kid": "one"}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Keys) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings.KATARIBE_PROLIFIC_KEYS_URL = f"http://127.0.0.1:{server.server_port}/jwks.json"
        yield
        server.shutdown()


def signed(app, key=KEY, pid="P1", **changes):
    claims = {
        "aud": app.campaign().link,
        "exp": time.time() + 120,
        "prolific": {"PROLIFIC_PID": pid, "SESSION_ID": "S1"},
    }
    return jwt.encode(claims | changes, key, "RS256", headers={"kid": "one"})


def test_a_participant_is_one_worker_on_any_device_and_each_submission_one_visit(app, admin, paid):
    app.worker(paid, participant="P1", submission="S1").work()
    finished = app.worker(paid, participant="P1", submission="S1", again=True).lease()["ending"]
    assert finished["redirect"].endswith(f"complete?cc={app.campaign().terms.code_finished}")
    app.worker(paid, participant="P1", submission="S2").work()
    assert app.worker(paid, participant="P2", submission="S2").reply.status_code == 400
    assert Worker.objects.count() == 1
    rows = downloaded(admin.get(f"/campaigns/{app.campaign().pk}/payments/list.csv"))
    assert [(row["platform_id"], row["submission"], row["decision"], row["amount"]) for row in rows] == [
        ("P1", submission, "approve", "100.00") for submission in ("S1", "S2")
    ]
    assert "P1" not in str(app.table("export_answers", "c"))


@pytest.mark.parametrize("query", ["", "?PROLIFIC_PID={{%PROLIFIC_PID%}}&SESSION_ID=S1"])
def test_a_link_without_its_parameters_is_refused(app, client, paid, query):
    assert "Prolific" in client.get(f"/join/{paid}/{query}").context["reason"]
    assert app.worker(paid).reply.status_code == 400


def test_a_signed_link_is_checked_once_and_then_vouched_for(app, client, paid):
    app.terms(signed_links=True)
    page = f"/join/{paid}/?PROLIFIC_PID=P1&SESSION_ID=S1&prolific_token="
    assert app.worker(paid, participant="P1", submission="S1").reply.status_code == 400
    assert client.get(page + signed(app)).status_code == 200
    assert client.get(page + signed(app, exp=1)).status_code == 200
    assert app.worker(paid, client=client, participant="P1", submission="S1").reply.status_code == 200
    assert app.worker(paid, client=client, participant="P2", submission="S2").reply.status_code == 400


@pytest.mark.parametrize(
    "fault",
    [
        {"key": OTHER_KEY},
        {"exp": 1},
        {"aud": "https://lab.example/join/other/"},
        {"pid": "P2"},
        {"prolific": 1},
    ],
)
def test_a_link_that_prolific_did_not_sign_for_this_visit_is_refused(app, client, paid, fault):
    app.terms(signed_links=True)
    assert (
        client.get(
            f"/join/{paid}/?PROLIFIC_PID=P1&SESSION_ID=S1&prolific_token={signed(app, **fault)}"
        ).status_code
        == 403
    )

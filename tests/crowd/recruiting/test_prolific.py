import json
import time

import jwt
import lxml.html
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.test import Client

from crowd.models import Claim, Visit, Worker
from tests.crowd.answer_files.test_platform_files import upload
from tests.support.app import careful, downloaded

KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


def published_keys(path, body):
    key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True)
    return 200, json.dumps({"keys": [{**key, "kid": "one"}]}).encode()


@pytest.fixture(scope="module")
def key_server(loopback):
    return loopback(published_keys)


@pytest.fixture(autouse=True)
def on_prolific(app, paid, settings, key_server):
    app.terms(platform="prolific")
    settings.KATARIBE_PROLIFIC_KEYS_URL = key_server


def signed(link, key=KEY, pid="P1", workspace="W1", **changes):
    named = {"PROLIFIC_PID": pid, "SESSION_ID": "S1", "workspace_id": workspace}
    claims = {"aud": link, "exp": time.time() + 120, "prolific": named}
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
    assert client.get(page + signed(app.campaign().link)).status_code == 200
    assert client.get(page + signed(app.campaign().link, exp=1)).status_code == 200
    assert app.worker(paid, client=client, participant="P1", submission="S1").reply.status_code == 200
    assert app.worker(paid, client=client, participant="P2", submission="S2").reply.status_code == 400


@pytest.mark.parametrize(
    "fault",
    [
        {"key": OTHER_KEY},
        {"exp": 1},
        {"aud": "https://lab.example/join/other/"},
        {"pid": "P2"},
        {"workspace": "W2"},
        {"workspace": None},
        {"prolific": 1},
    ],
)
def test_a_link_that_prolific_did_not_sign_for_this_visit_is_refused(app, client, paid, fault):
    app.terms(signed_links=True, workspace="W1")
    token = signed(app.campaign().link, **fault)
    assert (
        client.get(f"/join/{paid}/?PROLIFIC_PID=P1&SESSION_ID=S1&prolific_token={token}").status_code == 403
    )


@pytest.mark.parametrize("host", ["https://elsewhere.example", "http://127.0.0.1:1", ""])
def test_a_link_signed_for_another_host_is_refused(app, client, paid, host):
    app.terms(signed_links=True)
    token = signed(app.campaign().link, aud=f"{host}/join/{paid}/")
    assert (
        client.get(f"/join/{paid}/?PROLIFIC_PID=P1&SESSION_ID=S1&prolific_token={token}").status_code == 403
    )


def test_the_first_signed_link_names_the_workspace(app, paid):
    app.terms(signed_links=True)
    page = f"/join/{paid}/?PROLIFIC_PID=P1&SESSION_ID=S1&prolific_token="
    statuses = [
        Client().get(page + signed(app.campaign().link, workspace=name)).status_code
        for name in ("W1", "W2", "W1")
    ]
    assert statuses == [200, 403, 200]


def test_an_id_that_would_add_a_line_to_a_bulk_list_is_refused(app, paid):
    assert app.worker(paid, participant="P1", submission="S1\nS2").reply.status_code == 400


def test_prolifics_own_file_and_the_lists_for_its_bulk_tools(app, admin, paid):
    app.terms(practice=True)
    honest, failing, stopped = (app.worker(paid, participant=f"P{n}", submission=f"S{n}") for n in (1, 2, 3))
    honest.work(careful)
    failing.work(lambda question: question["choices"][0]["value"])
    for count in (5, 3):
        stopped.answer(stopped.lease()["questions"][:count], careful)
    admin.post(Visit.objects.get(submission="S3").enrollment.get_absolute_url(), {"action": "exclude"})
    terms, page = app.campaign().terms, f"/campaigns/{app.campaign().pk}/payments/"
    for status in ("AWAITING REVIEW", "APPROVED"):
        results = f"""Submission id,Participant id,Status,Completion code
S1,P1,{status},{terms.code_finished}
S2,P2,AWAITING REVIEW,{terms.code_practice}
S3,P3,AWAITING REVIEW,NOCODE
S4,P4,AWAITING REVIEW,{terms.code_finished}
S5,P5,TIMED-OUT,
"""
        upload(app, admin, "codes", results)
    rows = downloaded(admin.get(page + "list.csv"))
    assert [(row["platform_id"], row["decision"]) for row in rows] == [
        ("P1", "approve"),
        ("P2", "return"),
        ("P3", "partial"),
        ("P4", "return"),
    ]
    for _ in range(2):  # A share is in one list of bonuses, however often they are asked for.
        assert "bonus-1.txt" in admin.post(page, {"bonuses": ""}, follow=True).text
    assert admin.post("/api/v1/campaigns/1/payments/bonuses/").json() == ""
    names = ("approve", "return", "bonus-1", "bonus-2")
    lists = [b"".join(admin.get(f"{page}{name}.txt").streaming_content) for name in names]
    assert lists == [b"S1\n", b"S2\nS3\nS4\n", b"P3,30.00\n", b""]
    admin.post(
        Visit.objects.get(submission="S1").enrollment.get_absolute_url(), {"action": "erase", "sure": "on"}
    )
    upload(app, admin, "codes", results.replace("APPROVED", "PAID"))
    assert not {"P1", "S1"} & {cell for row in Claim.objects.values_list() for cell in row}
    assert admin.get(page).context["counts"] == {"approve": 1, "return": 2, "partial": 1}


def test_a_visit_that_was_paid_as_a_bonus_is_not_resumed_and_paid_again(app, admin, paid):
    listed, busy = (app.worker(paid, participant=f"P{n}", submission=f"S{n}") for n in (1, 2))
    for worker in listed, busy:
        worker.answer(worker.lease()["questions"][:3], careful)
    for action in "exclude", "reinstate":
        for visit in Visit.objects.all():
            admin.post(visit.enrollment.get_absolute_url(), {"action": action})
    app.settle()
    assert busy.lease()["state"] == "work"
    assert admin.post("/api/v1/campaigns/1/payments/bonuses/").json() == "bonus-1"
    assert listed.lease()["ending"]["earned"] == "part"
    busy.work(careful)
    page = f"/campaigns/{app.campaign().pk}/payments/"
    lists = [b"".join(admin.get(f"{page}{name}.txt").streaming_content) for name in ("approve", "bonus-1")]
    assert lists == [b"S2\n", b"P1,30.00\n"]


def test_a_stale_page_of_terms_stores_only_what_was_changed_on_it(app, admin, paid):
    page = f"/campaigns/{app.campaign().pk}/recruiting/"
    app.terms(consent_en="Two\nlines.")
    [form] = lxml.html.fromstring(admin.get(page).text).xpath("//form[.//*[@name='budget']]")
    app.terms(budget=5000, workspace="w1", signed_links=True, consent_en="Newer.")
    sent = {name: value or "" for name, value in form.fields.items()}
    assert admin.post(page, sent | {"visit_length": 33}).status_code == 302
    terms = app.campaign().terms
    assert (terms.visit_length, terms.budget, terms.workspace) == (33, 5000, "w1")
    assert (terms.signed_links, terms.consent_en) == (True, "Newer.")

"""Workers, admins and jobs racing in processes that share one database."""

import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest

from kataribe.core.db.locks import Lock
from tests.support.processes import eventually, new_session


@pytest.mark.parametrize(
    ("people", "lease_seconds", "walk_away", "dawdle"),
    [(16, 300, 0, 0), (16, 1, 5, 0), (10, 0.4, 0, 0.3)],
    ids=["sixteen-workers", "three-in-ten-walk-away", "exactly-ten-with-expiring-leases"],
)
def test_eight_tasks_get_exactly_eighty_answers(any_installation, people, lease_seconds, walk_away, dawdle):
    site = any_installation
    site.env["KATARIBE_LEASE_SECONDS"] = str(lease_seconds)
    site.sentences()
    invite = site.publish(features="joy,pain", answers=10)
    servers = [site.serve(), site.serve()]
    workers = [servers[number % 2].worker(invite) for number in range(people)]
    for worker in workers[:walk_away]:
        worker.answer(worker.lease()["questions"][:1])

    def work(number):
        chance, worker = random.Random(number), workers[number]
        deadline = time.monotonic() + 120
        while (lease := worker.lease())["state"] != "done":
            assert time.monotonic() < deadline
            if lease["state"] == "wait":
                time.sleep(0.1)
            elif chance.random() < dawdle:
                time.sleep(2 * lease_seconds)
            worker.answer(lease["questions"][:1])

    with ThreadPoolExecutor(people) as pool:
        list(pool.map(work, range(walk_away, people)))

    answers = site.table("export_answers", "c")
    counted = [row for row in answers if row["counted"] == "yes"]
    assert list(Counter(row["task"] for row in counted).values()) == [10] * 8
    assert len({(row["task"], row["worker"]) for row in answers}) == len(answers)
    if not walk_away:
        assert len(answers) == 80
    eventually(lambda: site.query("SELECT 1 FROM annotation_release WHERE number = 1"))
    assert [row["answers"] for row in site.table("export_dictionary")] == ["10"] * 8


def test_leases_lapse_in_two_campaigns_while_their_sentence_is_excluded(deployment):
    site = deployment
    site.sentences()
    invites, token, server = [site.publish(name=name) for name in "ab"], site.admin_token(), site.serve()
    for invite in invites:
        server.worker(invite).lease()

    def waiting():
        blocked = (
            "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_catalog"
        )
        return len(site.query(blocked))

    with ThreadPoolExecutor() as pool, psycopg.connect(site.env["DATABASE_URL"]) as holder:
        lock = "SELECT pg_advisory_xact_lock(%s, id::int) FROM crowd_campaign WHERE name = 'a'"
        holder.execute(lock, [int(Lock.CAMPAIGN)])
        excluding = pool.submit(server.call, "post", "/api/v1/sentences/1/exclude/", token)
        eventually(lambda: waiting() >= 1)
        site.query("UPDATE crowd_assignment SET expires = now()")
        eventually(lambda: waiting() >= 2)
    assert excluding.result().status_code == 200
    eventually(lambda: site.query("SELECT SUM(held) FROM crowd_task") == [(0,)])
    assert "deadlock" not in server.log.read_text()


def test_a_pass_goes_on_while_a_release_is_being_made(installation):
    site = installation
    site.sentences()
    invite, token, server = site.publish(), site.admin_token(), site.serve()
    worker = server.worker(invite)
    first, second, *_ = worker.lease()["questions"]
    worker.answer([first])
    job = server.call("post", "/api/v1/releases/", token, json={}).json()["id"]
    family = psutil.Process(server.process.pid)
    [release] = eventually(lambda: [each for each in family.children(True) if "--job" in each.cmdline()])
    release.suspend()
    try:
        worker.answer([second])
        eventually(lambda: site.query("SELECT 1 FROM crowd_campaign WHERE changes_seen = changes"))
    finally:
        release.resume()
    eventually(lambda: server.call("get", f"/api/v1/jobs/{job}/", token).json()["state"] == "done")
    eventually(lambda: not release.is_running())


def test_a_form_sent_four_times_at_once_adds_one_sample(deployment):
    site = deployment
    site.sentences(
        "verb,case,word,count\n" + "".join(f"{verb},ga,犬,1\n" for verb in "走る 鳴く 寝る".split())
    )
    site.publish("--limit", 1)
    server, browser = site.serve(), new_session()

    def token_on(url):
        return {"csrfmiddlewaretoken": re.search(r'middlewaretoken" value="(\w+)', browser.get(url).text)[1]}

    account = {"username": "admin", "password1": "a long phrase", "password2": "a long phrase"}
    browser.post(server.setup_link, account | token_on(server.setup_link))
    url = f"{server.url}/campaigns/1/add/"
    form = {"limit": 1, "confirmed": "yes"} | token_on(url)
    with browser, ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: browser.post(url, form, allow_redirects=False), range(4)))
    assert [reply.headers["Location"] for reply in replies] == ["/campaigns/1/"] * 4
    assert site.query("SELECT COUNT(*) FROM annotation_member") == [(2,)]

"""Real processes are killed, restarted and starved of disk while people answer."""

import os
import resource
import shutil
import signal

import psycopg
import pytest
from django.db import connection

from annotation.frames import generation
from kataribe.core.jobs import runner
from motifs.suggestions import engine
from tests.motifs.helpers import INDEX, ROPE, add_tales
from tests.site.crowds import Crowd, open_campaign
from tests.support.app import FRAMES
from tests.support.processes import eventually, secret_key, start_job


def upload(server, token):
    response = server.call("post", "/api/v1/frames/", token, files={"file": ("frames.csv", FRAMES)})
    assert response.status_code == 202
    return f"/api/v1/jobs/{response.json()['id']}/"


def wait_for(server, token, job):
    eventually(lambda: server.call("get", job, token).json().get("state") == "done")


def test_answers_and_decisions_survive_a_killed_web_server(any_installation):
    site = any_installation
    site.run("import_tmi", site.file(INDEX, ".txt"))
    add_tales(site, {"id": "rope", "text": ROPE})
    invite, token, server = open_campaign(site), site.admin_token(), site.serve()
    with Crowd(server, invite) as crowd:
        for motif in ("F51", "D672"):
            decision = {"motif": motif, "verdict": "accept"}
            assert server.call("post", "/api/v1/motifs/tales/1/decide/", token, json=decision).ok
            server.process.kill()
            server.process.wait()
            server = site.serve(port=server.port)
            crowd.answers_more()
    crowd.check(site)
    assert sorted(row["motif"] for row in site.table("export_labels")) == ["D672", "F51"]


def ready_models():
    return [model["kind"] for model in engine.status()["models"] if model["ready"]]


@pytest.mark.skipif("HF_HUB_OFFLINE" in os.environ, reason="HF_HUB_OFFLINE forbids downloading the model")
def test_a_worker_killed_while_a_model_reads_the_index_is_replaced(installation):
    site = installation
    site.env.update(KATARIBE_JOB_STALE_SECONDS="3", KATARIBE_MULTILINGUAL_MODEL="none")
    captions = "".join(f"A1.{n}.\tThe fox outwits {n} bears at the well.\n" for n in range(1, 5000))
    site.run("import_tmi", site.file(captions, ".txt"))
    site.call(start_job, "prepare_models")
    worker, _ = site.start("worker", "--lane", "bulk")
    begun = "SELECT state FROM core_job WHERE step LIKE '%index%' OR state = 'failed'"
    assert eventually(lambda: site.query(begun)) == [("running",)]
    worker.kill()
    site.start("worker", "--lane", "bulk")
    eventually(lambda: site.query("SELECT state, attempt FROM core_job") == [("done", 2)])
    assert site.call(ready_models) == ["english"]


def test_answering_goes_on_without_redis_and_jobs_resume_with_it(deployment, redis_server):
    deployment.env["KATARIBE_JOB_STALE_SECONDS"] = "5"
    invite, token, server = open_campaign(deployment), deployment.admin_token(), deployment.serve()
    wait_for(server, token, upload(server, token))
    with Crowd(server, invite) as crowd:
        redis_server.stop()
        job = upload(server, token)
        crowd.answers_more()
        health = server.call("get", "/health/")
        assert (health.status_code, health.json()["redis"]) == (200, "down")
        assert server.call("get", job, token).json()["state"] == "queued"
        redis_server.start()
        wait_for(server, token, job)
    assert crowd.failures == []
    crowd.check(deployment)


def test_a_crash_of_postgresql_loses_nothing(deployment, postgres_server):
    deployment.env["KATARIBE_JOB_STALE_SECONDS"] = "5"
    invite, token, server = open_campaign(deployment), deployment.admin_token(), deployment.serve()
    with Crowd(server, invite) as crowd:
        rows = "".join(f"蹴る,ga,姉{number},1,f{number}\n" for number in range(20_000))
        files = {"file": ("frames.csv", "verb,case,word,count,frame\n" + rows)}
        job = f"/api/v1/jobs/{server.call('post', '/api/v1/frames/', token, files=files).json()['id']}/"
        eventually(lambda: server.call("get", job, token).json()["state"] != "queued")
        postgres_server.stop()
        try:
            eventually(lambda: 503 in crowd.failures)
            assert server.call("get", "/health/").status_code == 503
        finally:
            postgres_server.start()
        crowd.answers_more()
        wait_for(server, token, job)
    assert set(crowd.failures) == {503}
    crowd.check(deployment)
    assert deployment.query("SELECT count FROM annotation_verb WHERE lemma = '蹴る'") == [(20_000,)]


def test_a_full_disk_refuses_plainly_and_loses_nothing(installation):
    """The server's files may not grow, which needs no privilege and fails writes as a full disk does."""
    invite, token, server = open_campaign(installation), installation.admin_token(), installation.serve()
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    with Crowd(server, invite) as crowd:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2**16, unlimited[1]))
        eventually(lambda: 503 in crowd.failures)
        refused = server.call("post", "/api/v1/frames/", token, files={"file": ("a.csv", FRAMES * 2000)})
        assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (503, True)
        assert not any(installation.home.glob("uploads/*"))
        health = server.call("get", "/health/")
        assert (health.status_code, health.json()["disk"]) == (503, "full")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
        crowd.answers_more()
        wait_for(server, token, upload(server, token))
    assert set(crowd.failures) == {503}
    crowd.check(installation)
    assert installation.query("PRAGMA integrity_check") == [("ok",)]


def test_a_full_disk_under_postgresql_refuses_plainly_and_loses_nothing(small_disk, deployment, postgres):
    name, filler = deployment.env["DATABASE_URL"].rpartition("/")[2], small_disk / "filler"
    shutil.chown(small_disk, "postgres")
    with psycopg.connect(f"{postgres}/postgres", autocommit=True) as owner:
        owner.execute(f"CREATE TABLESPACE {name} LOCATION '{small_disk}'")
        owner.execute(f"ALTER DATABASE {name} SET TABLESPACE {name}")
        try:
            invite, token, server = open_campaign(deployment), deployment.admin_token(), deployment.serve()
            with Crowd(server, invite) as crowd:
                with pytest.raises(OSError, match="No space"):
                    filler.write_bytes(bytes(2**25))
                eventually(lambda: 503 in crowd.failures)
                files = {"file": ("a.csv", os.urandom(2**17).hex())}
                refused = server.call("post", "/api/v1/frames/", token, files=files)
                assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (503, True)
                assert server.call("get", "/health/").json()["disk"] == "full"
                filler.unlink()
                crowd.answers_more()
                wait_for(server, token, upload(server, token))
            assert set(crowd.failures) == {503}
            crowd.check(deployment)
        finally:
            deployment.stop()
            owner.execute(f"DROP DATABASE {name} WITH (FORCE)")
            owner.execute(f"DROP TABLESPACE {name}")


def generate_on_a_full_disk_and_again():
    ends = []
    for pages in (1, 10**6):  # SQLite raises the most pages to those that it has.
        job = generation.generate.start()
        connection.cursor().execute(f"PRAGMA max_page_count = {pages}")
        runner.run(job.pk)
        job.refresh_from_db()
        ends.append((job.state, job.error))
    return ends


def test_a_job_that_fills_the_disk_fails_visibly_and_can_be_run_again(installation):
    rows = "".join(f"叩く,ga,兄{number},1,f{number}\n" for number in range(5000))
    installation.run("import_frames", installation.file("verb,case,word,count,frame\n" + rows))
    assert installation.call(generate_on_a_full_disk_and_again) == [
        ["failed", "The server's disk is full. Make room, then start the job again."],
        ["done", ""],
    ]
    assert len(installation.table("export_sentences")) == 5000


def test_machines_that_share_only_the_services_work_as_one(deployment):
    token = deployment.admin_token()
    first, second, back = map(deployment.machine, ["first", "second", "back"])
    servers = [first.gunicorn(), second.gunicorn()]
    job = upload(servers[0], token)
    back.start("worker")
    back.start("worker", "--lane", "quick")
    wait_for(servers[1], token, job)

    assert first.call(secret_key) == second.call(secret_key)

    deployment.run("generate_sentences")
    invite = deployment.publish(answers=2)
    servers[0].worker(invite).work()
    os.killpg(servers[0].process.pid, signal.SIGKILL)
    servers[1].worker(invite).work()
    releases = "SELECT number, answer_count FROM annotation_release WHERE number IS NOT NULL"
    eventually(
        lambda: deployment.query(releases) and not deployment.query("SELECT 1 FROM core_job WHERE routine")
    )
    assert deployment.query(releases) == [(1, 8)]
    assert servers[1].call("get", "/health/").json()["status"] == "ok"


def test_behind_a_tls_proxy(installation):
    installation.env.update(KATARIBE_URL="https://Kataribe.test:443/")
    assert "no issues (0 silenced)" in installation.run("check", "--deploy", "--fail-level", "WARNING")
    assert installation.run("setup_link").startswith("https://kataribe.test/setup/")
    installation.admin_token()
    server = installation.gunicorn()
    forwarded = {"Host": "kataribe.test", "X-Forwarded-For": "192.0.2.1"}
    page = server.call("get", "/login/", headers=forwarded, allow_redirects=False)
    assert "Secure" in page.headers["Set-Cookie"]
    assert "max-age" in page.headers["Strict-Transport-Security"]
    plain = server.call(
        "get", "/login/", headers=forwarded | {"X-Forwarded-Proto": "http"}, allow_redirects=False
    )
    assert plain.headers["Location"] == "https://kataribe.test/login/"

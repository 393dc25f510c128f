import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import requests

from tests.support.processes import ROOT, Installation, Server, eventually, start_job


def children(pid):
    return [
        int(found) for found in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()
    ]


def is_running(pid):
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True
    ).stdout.strip()
    return state[:1] not in ("", "Z")


def test_a_command_before_migrate_says_what_to_do(empty_installation):
    result = empty_installation.attempt("aggregate")
    assert result.returncode == 1
    assert result.stderr.strip().endswith("Run `kataribe migrate` first.")


def test_the_command_names_its_own_version_and_commands(empty_installation):
    assert f"version: {empty_installation.run('--version')}" in (ROOT / "CITATION.cff").read_text()
    listed = empty_installation.run()
    assert "  aggregate " in listed and "flush" not in listed


def test_migrate_loads_no_samples_and_matches_the_models(installation):
    assert installation.table("export_sentences") == []
    assert installation.attempt("makemigrations", "--check", "--dry-run").returncode == 0
    assert (installation.home / "secret-key").stat().st_mode & 0o077 == 0


def test_a_busy_port_gets_a_message(installation):
    result = installation.attempt("serve", "--port", installation.serve().url.rpartition(":")[2])
    assert result.returncode == 1
    assert "Try another --port" in result.stderr


def test_a_bad_setting_gets_one_line(empty_installation):
    empty_installation.env["KATARIBE_URL"] = "https://example.org/kataribe"
    result = empty_installation.attempt("serve")
    assert (result.returncode, result.stderr.count("\n"), "with no path" in result.stderr) == (1, 1, True)


def connect(server, start):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    connection.sendall(start)
    return connection


def test_large_bodies_and_trickling_connections_hold_up_nobody_with_256_open_files(installation):
    token = installation.admin_token()
    limited = ["prlimit", "--nofile=256:256", *installation.command]
    server = Server(*installation.start("serve", "--port", 0, program=limited))
    post = b"POST /api/v1/frames/ HTTP/1.1\r\nHost: localhost\r\n"
    for rest in (
        b"Content-Length: 300000000\r\n\r\n",
        b"Content-Length: 300000000\r\nExpect: 100-continue\r\nCookie: sessionid=abcdefghijkl\r\n\r\n",
        b"Transfer-Encoding: chunked\r\nAuthorization: Bearer none\r\n\r\nffffff\r\n" + bytes(2**21),
    ):
        with connect(server, post + rest) as connection:
            assert connection.makefile("rb").read().startswith(b"HTTP/1.1 413")
    assert "at most 1 MB" in server.call("post", "/login/", data=bytes(2**25)).text
    upload = {"file": ("a.csv", bytes(2**21))}
    assert server.call("post", "/api/v1/frames/", token, files=upload).status_code == 202

    with ExitStack() as open_connections:
        for start in [post, post + b"Content-Length: 1000\r\n\r\n"] * 150:
            open_connections.enter_context(connect(server, start))
        assert server.call("get", "/login/", timeout=30).ok
    assert "Too many open files" not in server.log.read_text()


def test_answers_survive_a_kill_and_the_job_worker_follows_its_parent(installation):
    installation.sentences()
    server = installation.serve()
    server.worker(installation.publish()).work()
    workers = eventually(lambda: children(server.process.pid))
    server.process.kill()
    eventually(lambda: not any(map(is_running, workers)))
    assert len(installation.table("export_answers", "c")) == 4


def test_a_job_whose_worker_is_killed_is_finished_by_the_next(installation):
    installation.env["KATARIBE_JOB_STALE_SECONDS"] = "3"
    rows = "".join(f"叩く,ga,兄{number},1,f{number}\n" for number in range(15_000))
    installation.run("import_frames", installation.file("verb,case,word,count,frame\n" + rows))
    installation.call(start_job, "generate_sentences")
    server = installation.serve()
    eventually(lambda: installation.query("SELECT state FROM core_job") == [("running",)])
    for worker in children(server.process.pid):
        os.kill(worker, signal.SIGKILL)
    eventually(lambda: installation.query("SELECT state FROM core_job") == [("done",)])
    assert installation.query("SELECT attempt FROM core_job")[0][0] >= 2  # A busy machine may add one.
    assert len(installation.table("export_sentences")) == 15_000


def test_the_demo_stays_out_of_the_real_data(demo_installation):
    installation = demo_installation
    assert installation.table("export_sentences") == []
    installation.env["KATARIBE_HOME"] = str(installation.home / "demo")
    entries = installation.table("export_dictionary")
    assert len(entries) > 400
    assert all(set(row["source"].split()) - {"estimate"} == {"simulated"} for row in entries)


def test_a_wheel_serves_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    target = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--target", target]
    subprocess.run([*pip, *tmp_path.glob("*.whl")], check=True)
    site = Installation(tmp_path, [str(target / "bin" / "kataribe")])
    site.env["PYTHONPATH"] = str(target)
    try:
        server = site.serve(command="start")
        assert str(target) in re.search("^ASSETS = .*", site.run("diffsettings"), re.MULTILINE)[0]
        invite = site.publish("--language", "ja", "--limit", 1, answers=1)
        assert "はじめる" in requests.get(f"{server.url}/join/{invite}/").text
        assert requests.get(f"{server.url}/static/js/work.js").ok
        server.worker(invite).work()
        eventually(lambda: site.query("SELECT 1 FROM annotation_release WHERE number = 1"))
    finally:
        site.stop()

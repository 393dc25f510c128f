"""CPU time and memory to publish a campaign, beside Label Studio's import of fewer tasks.

python -m benchmarks.publishing FOLDER [--tasks N ...] [--label-studio PROGRAM] [--postgres URL --also PID]
"""

import argparse
import os
import secrets
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from benchmarks import scene
from benchmarks.load import LABELS, cpu_seconds
from tests.support.processes import Installation, eventually, new_session
from tests.support.services import create_database, free_port

_PEER_TASKS = 100_000
_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "SENTRY_RATE": "0",
    "FRONTEND_SENTRY_RATE": "0",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "DEBUG": "false",
    "LOG_LEVEL": "WARNING",
    "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
}
_LAYOUT = (
    '<View><HyperText name="text" value="$text" inline="true"/><Header value="$question"/>'
    '<Choices name="change" toName="text" choice="single-radio" required="true">{}</Choices></View>'
).format("".join(f'<Choice value="{label}"/>' for label in LABELS))


def run_kataribe(options: argparse.Namespace, tasks: int) -> None:
    folder = options.folder / f"kataribe-{tasks}"
    folder.mkdir(parents=True)
    site = Installation(folder)
    if options.postgres:
        site.env["DATABASE_URL"] = create_database(options.postgres)
    scene.add_sentences(site, tasks)
    before, started = sum(map(cpu_seconds, options.also)), time.monotonic()
    process, log = site.start("create_campaign", "c", "--features", scene.FEATURES, "--skip-screening")
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, log.read_text()
    seconds = usage.ru_utime + usage.ru_stime + sum(map(cpu_seconds, options.also)) - before
    wall = time.monotonic() - started
    print(f"Kataribe, {tasks:,} tasks: {seconds:.1f} CPU s, {wall:.1f} s, {usage.ru_maxrss // 1024} MB")


def run_label_studio(options: argparse.Namespace) -> None:
    folder, port, token = options.folder.resolve() / "label-studio", free_port(), secrets.token_hex(20)
    folder.mkdir(parents=True)
    env = {**os.environ, **_OFFLINE, "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
    if options.postgres:
        url = urlsplit(create_database(options.postgres))
        parts = {"HOST": url.hostname, "PORT": url.port, "USER": url.username, "NAME": url.path[1:]}
        env |= {"DJANGO_DB": "default", **{f"POSTGRE_{name}": str(value) for name, value in parts.items()}}
    command = [options.label_studio, "start", "--no-browser", "--internal-host", "127.0.0.1", "-p", str(port)]
    command += ["--username", "benchmark@example.org", "--password", token, "--user-token", token]
    session, projects = new_session(), f"http://127.0.0.1:{port}/api/projects/"
    session.headers["Authorization"] = f"Token {token}"
    tasks = [
        {"data": {"text": f"人{n // 28}が<mark>箱{n // 28}</mark>を押す", "question": f"特徴{n % 28}"}}
        for n in range(_PEER_TASKS)
    ]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([*command, "--enable-legacy-api-token"], env=env, stdout=log, stderr=log) as server,
    ):
        try:
            process = psutil.Process(server.pid)
            eventually(lambda: any(c.status == "LISTEN" for c in process.net_connections()), 600)
            project = {"title": "Publishing", "label_config": _LAYOUT, "maximum_annotations": 10}
            number = session.post(projects, json=project).json()["id"]
            pids = [server.pid, *options.also]
            before, started = sum(map(cpu_seconds, pids)), time.monotonic()
            assert session.post(f"{projects}{number}/import", json=tasks).json()["task_count"] == _PEER_TASKS
            seconds, wall = sum(map(cpu_seconds, pids)) - before, time.monotonic() - started
            print(f"Label Studio, {_PEER_TASKS:,} tasks: {seconds:.1f} CPU s, {wall:.1f} s")
        finally:
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="a new folder for the installations")
    add("--tasks", type=int, nargs="*", default=[130_000, 1_300_000])
    add("--label-studio", metavar="PROGRAM", help="also measure Label Studio, started with this program")
    add("--postgres", metavar="URL", default="", help="a server, in which each run creates a database")
    add("--also", type=int, nargs="*", default=[], metavar="PID", help="count this too: PostgreSQL")
    options = parser.parse_args()
    for tasks in options.tasks:
        run_kataribe(options, tasks)
    if options.label_studio:
        run_label_studio(options)


if __name__ == "__main__":
    main()

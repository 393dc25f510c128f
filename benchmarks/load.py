"""Server CPU and latency an answer, on loopback, beside Potato. Every run ends by itself.

python -m benchmarks.load FOLDER [--tasks N] [--stored N] [--workers N] [--pause S] [--potato PROGRAM]
"""

import argparse
import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks import scene
from tests.support.app import known_answer, text_of
from tests.support.processes import ROOT, eventually
from tests.support.services import free_port

LABELS = ["increase", "decrease", "no_change", "not_applicable"]
Answer = Callable[[], int]  # It returns the number of answers that it gave.


def kataribe_worker(port: int, invite: str) -> Answer:
    """As the worker page: one screen a request, and a lease when fewer than four screens are left."""
    connection, headers = (
        http.client.HTTPConnection("127.0.0.1", port, 60),
        {"Content-Type": "application/json"},
    )

    def post(path: str, body: object) -> Any:
        connection.request("POST", f"/api/v1/{path}/", json.dumps(body).encode(), headers)
        reply = connection.getresponse()
        content = reply.read()
        if reply.status != 200:
            raise OSError(reply.status)
        return json.loads(content)

    token = post(f"join/{invite}", {})["token"]
    headers["Authorization"] = f"Bearer {token}"
    lease = post("work/lease", {})

    def answer() -> int:
        if lease["state"] == "wait":
            time.sleep(1)
            lease.update(post("work/lease", {}))
            return 0
        screen, *later = (list(rows) for _, rows in groupby(lease["questions"], lambda q: q["screen"]))
        del lease["questions"][: len(screen)]
        post(
            "work/answers", {"answers": [{"id": q["id"], "label": honest(q), "revision": 1} for q in screen]}
        )
        if len(later) < (1 if lease["practice_try"] else 4):
            lease.update(post("work/lease", {}))
        if lease["ending"] and lease["ending"].get("again"):
            post(f"join/{invite}", {"token": token, "again": True})
            lease.update(post("work/lease", {}))
        return len(screen)

    return answer


def honest(question: dict[str, Any]) -> str:
    """Right on gold, and like the others four times in five, so that the quality rules let them work."""
    usual = LABELS[zlib.crc32((text_of(question) + question["question"]).encode()) % 4]
    return known_answer(question) or (usual if random.random() < 0.8 else random.choice(LABELS))


def potato_worker(port: int, number: int) -> Answer:
    """Two requests an answer, where its own page makes more."""
    session, url = requests.Session(), f"http://127.0.0.1:{port}"
    session.trust_env = False
    link = f"{url}/?PROLIFIC_PID=p{number}&STUDY_ID=s&SESSION_ID=x{number}"
    pages = [session.get(link)]

    def answer() -> int:
        task = r'id="instance_id"[^>]*value="([^"]+)"'
        page = pages.pop()
        page.raise_for_status()
        found = re.search(task, page.text)
        assert found, "Potato gave no task"
        label = random.choice(LABELS)
        given = {"instance_id": found[1], "annotations": {f"change:{label}": label}}
        session.post(f"{url}/updateinstance", json=given).raise_for_status()
        pages.append(
            session.post(f"{url}/annotate", json={"action": "next_instance", "instance_id": found[1]})
        )
        return 1

    return answer


def cpu_seconds(pid: int) -> float:
    total = 0.0
    for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def drive(name: str, workers: list[Answer], pids: list[int], seconds: float, pause: float) -> float:
    for answer in workers[:16]:
        answer()
    times: list[float] = []
    counts: list[int] = []
    errors: list[Exception] = []
    before, end = [cpu_seconds(pid) for pid in pids], time.monotonic() + seconds

    def work(answer: Answer) -> None:
        time.sleep(random.uniform(0, pause))
        while (started := time.monotonic()) < end:
            try:
                counts.append(answer())
            except (OSError, http.client.HTTPException, ValueError, AssertionError) as error:
                errors.append(error)
                return
            times.append(time.monotonic() - started)
            time.sleep(max(0, started + pause - time.monotonic()))

    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(work, workers))
    shares = [1000 * (cpu_seconds(pid) - was) / sum(counts) for pid, was in zip(pids, before, strict=True)]
    cost, by_process = sum(shares), " + ".join(f"{share:.2f}" for share in shares)
    cuts = [1000 * cut for cut in statistics.quantiles(times, n=100)]
    print(
        f"{name}: {sum(counts):,} answers, {cost:.2f} CPU ms each ({by_process}), p50 {cuts[49]:.0f} ms, "
        f"p95 {cuts[94]:.0f} ms, longest {1000 * max(times):.0f} ms, {len(errors)} errors {errors[:1] or ''}",
        flush=True,
    )
    return cost


def run_kataribe(options: argparse.Namespace) -> float:
    site, invite = scene.build(
        options.folder, options.tasks, options.stored, options.database_url, not options.paid, options.lean
    )
    site.env.update({"REDIS_URL": options.redis_url} if options.redis_url else {})
    port = free_port()
    try:
        if options.database_url:
            for lane in ("quick", "bulk"):
                site.start("worker", "--lane", lane)
            command = [sys.executable, "-m", "gunicorn", "-b", f"127.0.0.1:{port}", "--log-level", "warning"]
            command += ["-w", "2", "--threads", "4", "--keep-alive", "75", "kataribe.site.wsgi"]
            site.processes.append(subprocess.Popen(command, env=site.env, cwd=ROOT))
        else:
            site.serve(port=port)
        time.sleep(6)  # Every process has finished starting.
        pids = [process.pid for process in site.processes] + options.also
        workers = [kataribe_worker(port, invite) for _ in range(options.workers)]
        beside = site.start(*options.during.split())[0] if options.during else None
        cost = drive("Kataribe", workers, pids, options.seconds, options.pause)
        if beside:
            print(f"The exit code of `{options.during}` so far: {beside.poll()}")
        return cost
    finally:
        for process in site.processes:
            process.terminate()
            process.wait()


def run_potato(options: argparse.Namespace) -> float:
    folder, port = options.folder / f"potato-{time.time_ns()}", free_port()
    folder.mkdir()
    lines = (
        json.dumps({"id": f"t{n}", "text": f"人{n}が<mark>箱{n}</mark>を押す"}) for n in range(options.tasks)
    )
    (folder / "tasks.jsonl").write_text("\n".join(lines))
    scheme = {"annotation_type": "radio", "name": "change", "description": "Joy", "labels": LABELS}
    config = {
        "annotation_task_name": "load",
        "task_dir": ".",
        "output_annotation_dir": "out",
        "data_files": ["tasks.jsonl"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "login": {"type": "url_direct", "url_argument": "PROLIFIC_PID"},
        "num_annotators_per_item": 10,
        "max_annotations_per_user": 1000,
        "annotation_telemetry": {"enabled": False},
        "secret_key": "for this benchmark only",
        "annotation_schemes": [scheme],
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    command = [options.potato, "start", "config.yaml", "--host", "127.0.0.1", "-p", str(port)]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            eventually(
                lambda: any(c.status == "LISTEN" for c in psutil.Process(server.pid).net_connections()), 300
            )
            workers = [potato_worker(port, number) for number in range(options.workers)]
            return drive("Potato", workers, [server.pid], options.seconds, options.pause)
        finally:
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="for the installation; used again if it is there")
    add("--tasks", type=int, default=10_000)
    add("--stored", type=int, default=0, help="simulated answers stored beforehand")
    add("--paid", action="store_true", help="with the default terms: visits, practice and gold")
    add("--lean", action="store_true", help="a lean campaign, with no answers stored beforehand")
    add("--workers", type=int, default=16)
    add("--pause", type=float, default=0, help="seconds from one answer of a worker to the next")
    add("--seconds", type=float, default=15)
    add("--database-url", default="", help="an empty PostgreSQL database; serves with gunicorn")
    add("--redis-url", default="")
    add(
        "--also", type=int, nargs="*", default=[], metavar="PID", help="count these too: PostgreSQL and Redis"
    )
    add("--during", metavar="COMMAND", help="a kataribe command to run meanwhile")
    add("--potato", metavar="PROGRAM", help="also measure Potato, started with this program")
    options = parser.parse_args()
    ours = run_kataribe(options)
    if options.potato:
        print(f"Potato takes {run_potato(options) / ours:.1f} times the CPU.")


if __name__ == "__main__":
    main()

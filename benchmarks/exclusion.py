"""How long workers wait while an admin excludes, reinstates and erases somebody with many answers.

python -m benchmarks.exclusion FOLDER [--answers N]
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.load import kataribe_worker
from tests.support.processes import Installation, eventually, new_session

_PASSWORD = "a long phrase"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--answers", type=int, default=100_000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    site = Installation(options.folder)
    try:
        measure(site, options.answers)
    finally:
        site.stop()


def measure(site: Installation, answers: int) -> None:
    frames = (f"叩く,ga,兄{n},1,f{n}\n叩く,wo,弟{n},1,f{n}\n" for n in range(answers // 10))
    site.run("migrate")
    site.sentences("verb,case,word,count,frame\n" + "".join(frames))
    site.publish(features="joy,pain,anger,fear,trust")
    other = site.publish(name="other")
    site.import_answers(
        (task, "a", "increase") for (task,) in site.query("SELECT id FROM crowd_task WHERE campaign_id = 1")
    )
    print("answers:", site.query("SELECT COUNT(*) FROM crowd_assignment")[0][0])
    server, admin = site.serve(), new_session()
    admin.get(link := server.setup_link)
    account = {"username": "admin", "password1": _PASSWORD, "password2": _PASSWORD}
    admin.post(link, account | {"csrfmiddlewaretoken": admin.cookies["csrftoken"]})
    eventually(lambda: not site.query("SELECT 1 FROM crowd_campaign WHERE changes_seen < changes"))
    answer = kataribe_worker(int(server.port), other)
    for action in ("exclude", "reinstate", "erase"):
        form = {"action": action, "sure": "on", "csrfmiddlewaretoken": admin.cookies["csrftoken"]}
        started, waits = time.monotonic(), list[float]()
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(
                admin.post, f"{server.url}/campaigns/1/workers/1/", form, allow_redirects=False
            )
            while not (waits and reply.done()):
                asked = time.monotonic()
                answer()
                waits.append(time.monotonic() - asked)
                time.sleep(0.05)
        reply.result().raise_for_status()
        seconds = time.monotonic() - started
        eventually(lambda: not site.query("SELECT 1 FROM crowd_enrollment WHERE recounting"), 600)
        [(counted,)] = site.query("SELECT SUM(answered) FROM crowd_task WHERE campaign_id = 1")
        print(f"{action}: {seconds:.1f} s, longest wait {1000 * max(waits):.0f} ms, {counted} answers count")


if __name__ == "__main__":
    main()

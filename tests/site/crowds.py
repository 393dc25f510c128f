"""Workers who go on answering through a fault, trying again as the worker page does."""

import threading
import time
from collections import Counter

import requests

from tests.support.processes import eventually

QUOTA = 2


class Crowd:
    def __init__(self, server, invite, size=4):
        self.acknowledged = set()
        self.failures = []
        self.stopping = threading.Event()
        workers = [server.worker(invite) for _ in range(size)]
        self.threads = [threading.Thread(target=self._work, args=[each], daemon=True) for each in workers]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        try:
            self.answers_more()
        except AssertionError:
            self.stopping.set()
            raise
        return self

    def __exit__(self, *_):
        self.stopping.set()
        for thread in self.threads:
            thread.join()

    def _call(self, worker, name, body=None):
        while not self.stopping.is_set():
            try:
                response = worker.post(name, body)
                if response.ok:
                    return response.json()
                self.failures.append(response.status_code)
            except requests.RequestException:
                self.failures.append(None)
            time.sleep(0.1)
        return None

    def _work(self, worker):
        while lease := self._call(worker, "lease"):
            for question in lease["questions"]:
                if self._call(worker, "answers", {"answers": [{"id": question["id"], "label": "increase"}]}):
                    self.acknowledged.add(question["id"])
                self.stopping.wait(0.05)
            self.stopping.wait(0.05)

    def answers_more(self):
        enough = len(self.acknowledged) + 12
        eventually(lambda: len(self.acknowledged) >= enough)

    def check(self, site):
        """Every acknowledged answer is there once, and every task's slots add up."""
        stored = site.query("SELECT id FROM crowd_assignment WHERE label IS NOT NULL")
        assert self.acknowledged <= {pk for (pk,) in stored}
        check_slots(site)


def open_campaign(site):
    site.sentences("verb,case,word,count,frame\n" + "".join(f"叩く,ga,兄{n},1,f{n}\n" for n in range(150)))
    return site.publish(features="all", answers=QUOTA)


def check_slots(site):
    answers = site.table("export_answers", "c")
    assert len({(row["task"], row["worker"]) for row in answers}) == len(answers) > 0
    assert max(Counter(row["task"] for row in answers if row["counted"] == "yes").values()) <= QUOTA
    taken = "SELECT COUNT(*) FROM crowd_assignment a WHERE a.task_id = t.id AND a.state ="
    miscounted = f"held != ({taken} 0) OR answered != ({taken} 2)"
    assert site.query(f"SELECT id FROM crowd_task t WHERE {miscounted}") == []
    assert site.query("SELECT SUM(answered) FROM crowd_enrollment") == [(len(answers),)]

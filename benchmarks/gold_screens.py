"""How soon a lean campaign's default rules stop each kind of simulated worker, through the worker API.

pytest benchmarks/gold_screens.py -s -p tests.support.app
"""

import random
from collections import Counter
from collections.abc import Callable
from typing import Any

import pytest

from tests.crowd.conftest import MANY
from tests.support.app import known_answer
from tests.support.screens import lean_campaign

CHANGES, USUAL = ["increase", "decrease"], ["no_change", "not_applicable"]
VISITS = 3
Habit = Callable[[dict[str, Any]], str]


def honest(chance: random.Random, overlooks: float) -> Habit:
    """They mark one row in twenty besides the known changes, and give one change in fifty the wrong way."""

    def answer(question: dict[str, Any]) -> str:
        known = known_answer(question)
        if known not in CHANGES:
            return chance.choice(CHANGES if chance.random() < 0.05 else USUAL)
        if chance.random() < overlooks:
            return USUAL[0]
        return str(known if chance.random() > 0.02 else CHANGES[known == CHANGES[0]])

    return answer


HABITS: dict[str, tuple[int, Callable[[random.Random], Habit]]] = {
    "overlooks a third": (100, lambda chance: honest(chance, 1 / 3)),
    "overlooks half": (30, lambda chance: honest(chance, 1 / 2)),
    "marks nothing": (30, lambda chance: lambda _: USUAL[0]),
    "marks a few blindly": (30, lambda chance: lambda _: chance.choice(CHANGES + USUAL * 19)),
    "guesses": (30, lambda chance: lambda _: chance.choice(CHANGES + USUAL)),
}


@pytest.mark.parametrize("kind", HABITS)
def test_workers(app: Any, kind: str) -> None:
    """Careless workers either fail the practice, or take care over it and are careless afterwards."""
    app.sentences(MANY)
    invite = lean_campaign(trusted=False, quota=1000)
    app.terms(address_share=100)
    people, make = HABITS[kind]
    chance, ends = random.Random(1), Counter[str]()
    for number in range(people):
        habit, careful = make(chance), honest(chance, 0)
        address = f"10.{number}.0.1"
        if not kind.startswith("overlooks"):
            ends["would fail the practice"] += not _practise(app.worker(invite, address), habit)
        worker = app.worker(invite, address)
        if not _practise(worker, habit if kind.startswith("overlooks") else careful):
            ends["failed the practice"] += 1
            continue
        for visit in range(1, VISITS + 1):
            worker.work(habit)
            if worker.lease()["ending"]["outcome"] == "stopped":
                ends[f"stopped in visit {visit}"] += 1
                break
            worker = app.worker(invite, address, token=worker.token, again=True)
    print(f"\n{kind}, of {people}: {dict(sorted(ends.items()))}")


def _practise(worker: Any, habit: Habit) -> bool:
    while (lease := worker.lease())["practice_try"]:
        worker.answer(lease["questions"], habit)
    return bool(lease["state"] == "work")

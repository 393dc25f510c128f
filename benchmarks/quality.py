"""The default quality rules against a simulated crowd that works through the worker API.

pytest benchmarks/quality.py -s -p tests.support.app
"""

import random
from typing import Any

import pytest

from tests.support.simulation import first_visits, simulate


@pytest.mark.parametrize("seed", range(100, 110))
def test_simulated_crowd(app: Any, seed: int) -> None:
    result = simulate(app, random.Random(seed), sentences=40)
    print(seed, result)
    assert result["answers a task"] == {10}


@pytest.mark.parametrize("screening", [False, True])
@pytest.mark.parametrize("answers", [1, 3, 10])
def test_one_key(app: Any, answers: int, screening: bool) -> None:
    stopped = first_visits(app, random.Random(100 + answers), 100, 60, answers=answers, screening=screening)
    print(f"{answers=} {screening=}: of 100 each, the first visit stopped {dict(stopped)}")
    assert stopped["spammers"] >= 95

"""The default quality rules against a simulated crowd that works through the worker API.

pytest benchmarks/quality.py -s -p tests.support.app
"""

import random
from typing import Any

import pytest

from tests.support.simulation import simulate


@pytest.mark.parametrize("seed", range(100, 110))
def test_simulated_crowd(app: Any, seed: int) -> None:
    result = simulate(app, random.Random(seed), sentences=40)
    print(seed, result)
    assert result["answers a task"] == {10}

import numpy as np
import pytest

from crowd.inference.ids import factorize

NUMBERS = np.random.default_rng(0).integers(3000, size=6000).tolist()


@pytest.mark.parametrize(
    "name",
    [
        str,
        lambda n: n,
        lambda n: n % 256,
        lambda n: n % 257,
        lambda n: -n << 50,
        lambda n: n << 70,
        lambda n: n / 2,
        lambda n: (n, "x"),
        lambda n: f"{n}{'x' * (n % 21)}",
        lambda n: f"{'x' * (n % 21)}{n // 21}" if n % 50 else "",
        lambda n: f"{'x' * 30}{n}",
        lambda n: f"{'x' * 30 * (n == NUMBERS[-1])}{n}",
        lambda n: f"語り部{n}\ud800",
        lambda n: str(n // 2) + "\0" * (n % 2),
        lambda n: str(n) if n == NUMBERS[-1] else n,
        lambda n: n if n == NUMBERS[-1] else str(n),
    ],
)
def test_every_fast_path_numbers_values_as_a_dictionary_would(name):
    values = [name(n) for n in NUMBERS]
    codes, distinct = factorize(values)
    assert distinct == list(dict.fromkeys(values))
    assert [distinct[code] for code in codes] == values

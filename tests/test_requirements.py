"""A new release of a dependency cannot break an installation, and the scripts install what CI tested."""

import re
import tomllib
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def listed(name):
    lines = (ROOT / name).read_text("utf-8").splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


def declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    others = chain(project["build-system"]["requires"], *project["project"]["optional-dependencies"].values())
    return [*listed("requirements.txt"), *map(Requirement, others)]


def test_every_dependency_has_an_upper_bound():
    assert [each.name for each in declared() if "<" not in {part.operator for part in each.specifier}] == []


def test_the_constraints_pin_every_dependency_within_its_bounds():
    """If this fails, run scripts/constrain."""
    pins = {canonicalize_name(each.name): next(iter(each.specifier)) for each in listed("constraints.txt")}
    for each in declared():
        assert pins[canonicalize_name(each.name)].version in each.specifier, each
    assert {pin.operator for pin in pins.values()} == {"=="}
    assert not re.search(r"://|\+cpu", (ROOT / "constraints.txt").read_text("utf-8"))

"""Where answers came from: the `source` column of every export."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from crowd.answers.answer_arrays import Ints
from crowd.models import AnswerSource, Worker
from kataribe.core.db.columns import read_numbers
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import fold

CROWD, SIMULATED, MODEL, SETTLED = "crowd", "simulated", "model-labelled", "settled"
_WORDS = (CROWD, "estimate", "imported", MODEL, SETTLED, SIMULATED)
_SPELLINGS = {**{fold(word): word for word in _WORDS}, "modellabeled": MODEL}


@lru_cache(maxsize=256)
def parse(cell: str) -> str:
    """Read a `source` cell. Our own words get their usual spelling, and any other stays as typed."""
    if len(cell) > 100:
        raise InputError("A source has at most 100 characters.")
    return _SPELLINGS.get(fold(cell), cell)


def is_artificial(cell: str) -> bool:
    return _SPELLINGS.get(fold(cell)) in (SIMULATED, MODEL)


def artificial_sources() -> list[int]:
    """Return the ids of the sources whose answers no person gave."""
    names = AnswerSource.objects.values_list("pk", "name")
    return [pk for pk, name in names if any(map(is_artificial, [name, *name.split()]))]


def joined(sources: Iterable[str]) -> str:
    """Join several sources into one cell, with our own words first. Each may be such a cell itself."""
    words, others = set(), set()
    for source in sources:
        while (parts := source.partition(" "))[0] in _WORDS:
            words.add(parts[0])
            source = parts[2]
        others.add(source)
    return " ".join([*sorted(words), *sorted(others - {""})])


def by_group(groups: Ints, codes: Ints, names: list[str], size: int) -> list[str]:
    """Return the joined sources of each of `size` groups. `codes` are places in `names`."""
    if len(used := np.flatnonzero(np.bincount(codes))) == 1:
        return [names[used[0]]] * size
    members: list[tuple[str, ...]] = [()] * size
    for pair in np.unique(groups.astype(np.int64) * len(names) + codes).tolist():
        group, code = divmod(pair, len(names))
        members[group] += (names[code],)
    cells = {sources: joined(sources) for sources in set(members)}
    return [cells[sources] for sources in members]


def resolve(workers: Ints, source_ids: Ints) -> tuple[Ints, list[str]]:
    """Return each answer's source as a place in a list of names. For the id 0, the worker decides."""
    stored = dict(AnswerSource.objects.values_list("pk", "name"))
    names = list(dict.fromkeys([CROWD, SIMULATED, *stored.values()]))
    places = np.zeros(max(stored, default=0) + 1, np.min_scalar_type(len(names)))
    places[list(stored)] = [names.index(name) for name in stored.values()]
    codes = places[source_ids]
    if len(workers) and len(simulated := read_numbers(Worker.objects.filter(simulated=True))["pk"]):
        is_simulated = np.zeros(max(workers.max(), simulated[-1]) + 1, bool)
        is_simulated[simulated] = True
        codes[is_simulated[workers] & (source_ids == 0)] = names.index(SIMULATED)
    return codes, names


def any_simulated() -> bool:
    return (
        Worker.objects.filter(simulated=True).exists() or AnswerSource.objects.filter(name=SIMULATED).exists()
    )

"""Figures go to a file as they are taken, and come back as one table."""

import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.everything.inputs import SIZES

RESULTS = "BENCHMARK_RESULTS"
_KINDS = {
    "request": "CPU ms (first) queries",
    "start-up": "CPU s, MB",
    "command": "CPU s, MB",
    "call": "CPU s",
}
_GROWTH = 15  # Ten times the work may take this many times as long.

Figures = dict[str, Any]


def record(kind: str, name: str, **figures: Any) -> None:
    with Path(os.environ[RESULTS]).open("a") as file:
        file.write(json.dumps([kind, name, figures]) + "\n")


def _cell(kind: str, found: Figures) -> str:
    if "seconds" not in found:
        return "failed" if found else ""
    if kind == "request":
        return f"{1000 * found['seconds']:.0f} ({1000 * found['first']:.0f}) {found['queries']:3}"
    return f"{found['seconds']:.2f} {found.get('megabytes', ''):5}"


def _flags(kind: str, sizes: dict[str, Figures]) -> list[str]:
    flags = [*{found["problem"] for found in sizes.values() if "problem" in found}]
    paper, large = (sizes.get(size, {}) for size in ("paper", "large"))
    limit = {"request": 0.2, "start-up": 1}.get(kind)
    if limit and any(
        found.get("seconds", 0) > limit for found in sizes.values() if not found.get("download")
    ):
        flags.append("SLOW")
    counts = [found["queries"] for found in sizes.values() if "queries" in found and not found["download"]]
    if counts and counts[-1] > 1.2 * counts[0] + 2:
        flags.append("QUERIES GROW")
    for figure, floor in ("seconds", 0.02), ("megabytes", 1):
        if figure in paper and large.get(figure, 0) > _GROWTH * max(paper[figure], floor):
            flags.append(f"{figure.upper()} OUTGROW THE WORK")
    return flags


def show(folder: Path) -> None:
    """The latest figure for each thing and size, slowest first."""
    kinds: dict[str, dict[str, dict[str, Figures]]] = defaultdict(lambda: defaultdict(dict))
    for size in SIZES:
        for path in folder.glob(f"{size}-*.jsonl"):
            for kind, name, figures in map(json.loads, path.read_text().splitlines()):
                kinds[kind][name][size] = figures
    for kind, units in _KINDS.items():
        print(f"\n{''.join(f'{size:>18}' for size in SIZES)}  {len(kinds[kind])} of kind {kind}: {units}")
        slowest = sorted(
            kinds[kind].items(),
            key=lambda row: -max(found.get("seconds", 1e9) for found in row[1].values()),
        )
        for name, sizes in slowest:
            cells = "".join(f"{_cell(kind, sizes.get(size, {})):>18}" for size in SIZES)
            print(f"{cells}  {name}", *(f"[{flag}]" for flag in _flags(kind, sizes)))
    print("\nNot covered:", *kinds["uncovered"] or ["nothing"], sep="\n  ")

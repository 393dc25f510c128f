"""Tale types through the commands: python -m benchmarks.motifs_ranking_types DATA CACHE [--split test]

A new installation imports the index, the catalogue and the tales, suggests, and exports. It is given the
text and language of the tested tales, and neither their titles nor translations.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from motifs.ranking import GOOD_TYPE

_BINS = np.linspace(0, 1, 6)[1:-1]

Row = dict[str, Any]
Cards = Mapping[str, list[tuple[str, float]]]  # By tale: each code, best first, with its confidence.


def read(paths: Iterable[Path]) -> list[Row]:
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def suggest(data: Path, cache: Path, labelled: Sequence[Row], tested: Iterable[Row]) -> tuple[Cards, Cards]:
    """Return the types and the motifs that are suggested for the tested tales."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)

        def run(*arguments: str | Path) -> None:
            command = [sys.executable, "manage.py", *map(str, arguments)]
            subprocess.run(command, check=True, env=os.environ | {"KATARIBE_HOME": folder})

        def export(column: str, *options: str) -> Cards:
            run("export_suggestions", *options, "-o", home / f"{column}.jsonl")
            cards = defaultdict(list)
            for row in sorted(read([home / f"{column}.jsonl"]), key=lambda row: int(row["rank"])):
                cards[row["tale"]].append((str(row[column]), float(row["confidence"])))
            return cards

        rows = [{name: row[name] for name in ("id", "text", "language", "motifs", "atu")} for row in labelled]
        rows += [{name: row[name] for name in ("id", "text", "language")} for row in tested]
        (home / "tales.jsonl").write_text("\n".join(map(json.dumps, rows)))
        cache.mkdir(exist_ok=True)
        (home / "models").symlink_to(cache.resolve())
        run("migrate", "--verbosity=0")
        run("import_tmi", data / "tmi-cleaned.txt", data / "tmi-index.txt")
        run("import_types", data / "atu_df.csv")
        run("import_tales", home / "tales.jsonl")
        run("suggest_motifs", "--top=100")
        return export("type", "--types"), export("motif")


def calibration_error(cards: Sequence[tuple[float, bool]]) -> float:
    """Return the mean gap between confidence and accuracy, in five equal bins."""
    confidences, right = np.array(cards, float).T
    return float(abs(np.bincount(np.digitize(confidences, _BINS), confidences - right)).sum() / len(cards))


def report(name: str, tales: Sequence[Row], types: Cards, motifs: Cards) -> None:
    rows, first_types, ten_motifs = [], [], []
    for tale in tales:
        typed = [(chance, code == tale["atu"]) for code, chance in types[tale["id"]]]
        labels = [(chance, code in tale["motifs"]) for code, chance in motifs[tale["id"]]]
        right_types, right = [each for _, each in typed], np.array([each for _, each in labels])
        average = (right.cumsum() / np.arange(1, len(right) + 1)) @ right / len(tale["motifs"])
        silent = all(chance < GOOD_TYPE for chance, _ in typed)
        rows.append([any(right_types[:1]), any(right_types[:5]), silent, right[:10].any(), average])
        first_types += typed[:1]
        ten_motifs += labels[:10]
    first, five, silent, hit, average = np.mean(rows, axis=0)
    print(
        f"{name}, {len(tales)} tales: type first {first:.3f}, in the top five {five:.3f},"
        f" no good type {silent:.2f}; motif hit@10 {hit:.3f}, MAP@100 {average:.3f};"
        f" calibration error {calibration_error(first_types):.3f} for the first type,"
        f" {calibration_error(ten_motifs):.3f} for ten motifs",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    options = parser.parse_args()
    settings = {
        "No labels": ("*", []),
        "With archive/train": ("archive", read([options.data / "archive" / "train.jsonl"])),
    }
    for setting, (folder, labelled) in settings.items():
        sets = {}
        for name in ("english", "multilingual"):
            rows = read(sorted(options.data.glob(f"{folder}/{options.split}-{name}.jsonl")))
            sets[name] = list({row["id"]: row for row in rows}.values())  # The folders overlap.
        cards = suggest(options.data, options.cache, labelled, sets["english"] + sets["multilingual"])
        for name, tales in sets.items():
            report(f"{setting}, {name}", tales, *cards)


if __name__ == "__main__":
    main()

"""Tale types on the benchmark's tales: python -m benchmarks.motifs_ranking_types DATA CACHE [--split test]

The ranker is made, fitted and asked as `suggest_motifs` does it. It sees neither titles nor translations.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.motifs_ranking_data import read_catalogue, read_index, read_typed_tales
from motifs.ranking import Encoders, Ranker, Tale, make_ranker

_BINS = np.linspace(0, 1, 6)[1:-1]


def calibration_error(cards: Sequence[tuple[float, bool]]) -> float:
    """Return the mean gap between confidence and accuracy, in five equal bins."""
    confidences, right = np.array(cards, float).T
    return float(abs(np.bincount(np.digitize(confidences, _BINS), confidences - right)).sum() / len(cards))


def report(name: str, ranker: Ranker, tales: Sequence[Tale]) -> None:
    rows, type_cards, motif_cards = [], [], []
    started = time.process_time()
    for tale in tales:
        ranking = ranker.suggest(tale.without_decisions(), top=100)
        types = [each.code in tale.types for each in ranking.types]
        motifs = np.array([each.code in tale.labels for each in ranking.suggestions])
        precisions = motifs.cumsum() / np.arange(1, len(motifs) + 1)
        average = precisions @ motifs / max(len(ranker.index.locate(tale.labels)), 1)
        rows.append([any(types[:1]), any(types), motifs[:10].any(), average, ranking.no_good_type])
        type_cards += [
            (each.confidence, right) for each, right in zip(ranking.types[:1], types, strict=False)
        ]
        motif_cards += [(each.confidence or 0, each.code in tale.labels) for each in ranking.suggestions[:10]]
    first, five, hit, average, silent = np.mean(rows, axis=0)
    print(
        f"{name}, {len(tales)} tales: type first {first:.3f}, in the top five {five:.3f},"
        f" no good type {silent:.2f}; motif hit@10 {hit:.3f}, MAP@100 {average:.3f};"
        f" calibration error {calibration_error(type_cards):.3f} for the first type,"
        f" {calibration_error(motif_cards):.3f} for ten motifs;"
        f" {(time.process_time() - started) / len(tales):.2f} CPU s a tale",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    options = parser.parse_args()
    index, catalogue = read_index(options.data), read_catalogue(options.data)
    settings = {
        "No labels": ("*", []),
        "With archive/train": ("archive", read_typed_tales([options.data / "archive" / "train.jsonl"])),
    }
    for setting, (folder, labelled) in settings.items():
        sets = {
            name: read_typed_tales(sorted(options.data.glob(f"{folder}/{options.split}-{name}.jsonl")))
            for name in ("english", "multilingual")
        }
        waiting = [tale.without_decisions() for tales in sets.values() for tale in tales]
        ranker = make_ranker("hybrid", index, Encoders(options.cache), catalogue=catalogue)
        if ranker.fit(labelled + waiting).warnings_:
            raise SystemExit(str(ranker.warnings_[0]))
        for name, tales in sets.items():
            report(f"{setting}, {name}", ranker, tales)


if __name__ == "__main__":
    main()

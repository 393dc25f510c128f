"""Why the app's suggestions score unlike the ranker alone.

    python -m benchmarks.motifs_ranking_routes DATA CACHE

The app fits on the unlabelled tales too, and its list ends at 1,000. Fitting on the same tales in other
orders shows how far chance alone moves the figures.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.motifs_ranking_data import read_index, read_tales
from motifs.ranking import Encoders, Hybrid, Ranker, Tale


def scores(ranker: Ranker, tales: list[Tale], top: int) -> np.ndarray:
    """Each tale's average precision, the same with the list cut at `top`, and hit@10."""
    rows = []
    for tale in tales:
        wanted = tale.labels & ranker.index.positions.keys()
        scored = ranker.score_labels(ranker.read(Tale(("dev", tale.id), tale.text, tale.language))).scores
        ranks = np.sort([(scored >= scored[ranker.index.positions[code]]).sum() for code in wanted])
        precision = np.arange(1, len(ranks) + 1) / ranks
        rows.append((precision.mean(), (precision * (ranks <= top)).mean(), ranks[0] <= 10))
    return np.array(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    options = parser.parse_args()
    index, encoders = read_index(options.data), Encoders(options.cache)
    train = read_tales(options.data / "archive" / "train.jsonl")
    dev = [
        tale
        for tale in read_tales(options.data / "archive" / "dev-english.jsonl")
        if index.locate(tale.labels)
    ]
    unlabelled = [Tale(("dev", tale.id), tale.text, tale.language) for tale in dev]
    fits = {"the ranker alone": train, "with the unlabelled tales": train + unlabelled}
    fits |= {
        f"in another order ({seed})": random.Random(seed).sample(train, len(train)) for seed in (1, 2, 3)
    }
    first = None
    for name, tales in fits.items():
        found = scores(Hybrid(index, encoders).fit(tales), dev, 1000)
        first = found if first is None else first
        whole, cut, hits = found.mean(axis=0)
        error = (found - first)[:, 0].std(ddof=1) / np.sqrt(len(dev))
        print(
            f"{name}: MAP {whole:.3f} (± {error:.3f}), cut at 1,000 {cut:.3f}, hit@10 {hits:.3f}", flush=True
        )


if __name__ == "__main__":
    main()

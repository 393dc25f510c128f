"""Motif suggestions on the benchmark sets: python -m benchmarks.motifs_ranking DATA CACHE [--split test]"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.motifs_ranking_data import SETS, read_index, read_tales, read_types
from motifs.ranking import METHODS, Encoders, Ranker, make_ranker
from motifs.ranking.evaluation import means, measure


def interval(values: list[float], types: list[str]) -> str:
    """95% of a bootstrap over tale types, since the variants of a type rise and fall together."""
    groups = np.unique(types, return_inverse=True)[1]
    sums, sizes = np.bincount(groups, values), np.bincount(groups)
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.quantile(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1), [0.025, 0.975])
    return f"{low:.2f} to {high:.2f}"


def report(ranker: Ranker, path: Path) -> None:
    tales, started = read_tales(path), time.process_time()
    rows = list(measure(ranker, tales))
    seconds, words = time.process_time() - started, sum(len(tale.text.split()) for tale in tales)
    motif, chapter = means(row.motif for row in rows), means(row.chapter for row in rows)
    if ranker.for_chapters():  # It ranks chapters in a run of their own: see motifs_ranking_paper.
        chapter = {}
    kept = [(row.motif, kind) for row, kind in zip(rows, read_types(path), strict=True) if row.motif]
    spread = interval([row["average_precision"] for row, _ in kept], [kind for _, kind in kept])
    print(
        f"{path.parent.name}/{path.stem}: {len(kept)} tales, MAP {motif['average_precision']:.3f} ({spread}),"
        f" hit@10 {motif['hit_at_10']:.3f}, chapter AP {chapter.get('average_precision', np.nan):.3f},"
        f" {seconds:.1f} CPU s for {words} words",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--method", choices=METHODS, default="hybrid")
    options = parser.parse_args()
    index = read_index(options.data)
    for folder, names in SETS.items():
        ranker = make_ranker(options.method, index, Encoders(options.cache))
        ranker.fit(read_tales(options.data / folder / "train.jsonl"))
        if ranker.warnings_:
            raise SystemExit(str(ranker.warnings_[0]))
        for name in names:
            report(ranker, options.data / folder / f"{options.split}-{name}.jsonl")


if __name__ == "__main__":
    main()

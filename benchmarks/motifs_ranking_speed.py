"""CPU time to suggest types and motifs for a new tale: python -m benchmarks.motifs_ranking_speed DATA CACHE

CACHE is the one that benchmarks.motifs_ranking_types filled on `dev`. A copy is used, so the tales stay new.
"""

import argparse
import csv
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.motifs_ranking_data import read_index, read_tales
from motifs.ranking import Catalogue, Encoders, TaleType, make_ranker

_WORDS = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    options = parser.parse_args()
    with (options.data / "atu_df.csv").open(encoding="utf-8", errors="replace") as file:
        types = [TaleType(row["atu_id"], row["tale_name"], row["tale_type"]) for row in csv.DictReader(file)]
    archive = [tale for path in sorted(options.data.glob("archive/dev-*")) for tale in read_tales(path)]
    with tempfile.TemporaryDirectory() as folder:
        encoders = Encoders(shutil.copytree(options.cache, Path(folder, "models"), symlinks=True))
        ranker = make_ranker("hybrid", read_index(options.data), encoders, catalogue=Catalogue(types))
        ranker.fit(archive)
        for name in ("english", "multilingual"):
            seconds = []
            for tale in read_tales(options.data / "archive" / f"test-{name}.jsonl"):
                if len(words := tale.text.split()) >= _WORDS:
                    started = time.process_time()
                    ranker.suggest(replace(tale, text=" ".join(words[:_WORDS]), accepted=()))
                    seconds.append(time.process_time() - started)
            median = statistics.median(seconds)
            print(f"{name}, {len(seconds)} tales: median {median:.2f} s, longest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()

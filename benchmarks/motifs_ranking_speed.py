"""CPU time and memory of the hybrid: python -m benchmarks.motifs_ranking_speed DATA CACHE [--tales 200]

The collection is simulated: training tales, repeated with their sentences shuffled, so that none is in the
cache, and cut to 1,000 words. One tale in twenty is labelled. Embed the index first, with motifs_ranking.
"""

import argparse
import random
import resource
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from benchmarks.motifs_ranking_data import read_index, read_tales
from motifs.ranking import Encoders, Hybrid, PassageSearch, Tale, sentences


def simulate(source: list[Tale], count: int) -> list[Tale]:
    tales = []
    for at, tale in enumerate(islice(cycle(t for t in source if len(t.text.split()) >= 1000), count)):
        parts = [tale.text[start:end] for start, end in sentences(tale.text)]
        text = " ".join(" ".join(random.sample(parts, len(parts))).split()[:1000])
        tales.append(replace(tale, id=at, text=text, accepted=() if at % 20 else tale.accepted))
    return tales


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--tales", type=int, default=200)
    parser.add_argument("--timed", type=int, help="suggest for only this many further tales")
    options = parser.parse_args()
    index, encoders = read_index(options.data), Encoders(options.cache)
    source = read_tales(options.data / "archive" / "train.jsonl")
    tales = simulate(source, options.tales)
    timed = simulate(source, options.timed) if options.timed else tales
    started = time.process_time()
    ranker = Hybrid(index, encoders).fit(tales)
    fitted = time.process_time()
    for tale in timed:
        ranker.suggest(tale)
    each = (time.process_time() - fitted) / len(timed)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{len(tales)} tales: fit {fitted - started:.1f} s, then {each:.3f} s a tale; peak {peak} MB")

    search = PassageSearch(index, encoders)
    passages = [" ".join(tale.text.split()[:40]) for tale in tales[:30]]
    started = time.process_time()
    for passage in passages:
        search.search(passage, "en")
    print(f"Search for 40 words: {(time.process_time() - started) / len(passages) * 1000:.0f} ms")


if __name__ == "__main__":
    main()

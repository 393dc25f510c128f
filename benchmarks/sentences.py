"""Time a corpus from file to sentences, and print a seeded sample to judge.

python -m benchmarks.sentences CORPUS [--method joint|paper] [--sample 100] [--seed 1]
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path

from annotation.language import METHODS, Evidence, build_frames, make_sentence, read_evidence
from annotation.language.records import FROM_LEXICON
from kataribe.core.sources import walk


def read_verbs(corpus: Path) -> list[list[Evidence]]:
    unique = {found.key: found for source in walk(corpus) for found in read_evidence(source)}
    verbs = defaultdict(list)
    for found in unique.values():
        verbs[found.language, found.verb].append(found)
    return list(verbs.values())


def make_texts(verbs: list[list[Evidence]], method: str) -> dict[str, bool]:
    """Return each sentence, and whether it is the lexicon's."""
    frames = (frame for evidence in verbs for frame in build_frames(evidence, method))
    return {
        sentence.text: frame.origin == FROM_LEXICON
        for frame in frames
        if (sentence := make_sentence(frame, method))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--method", choices=METHODS, default="joint")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    started = time.process_time()
    verbs = read_verbs(options.corpus)
    read = time.process_time()
    texts = make_texts(verbs, options.method)
    print(f"{sum(map(len, verbs)):,} uses of {len(verbs):,} verbs, read in {read - started:.1f} CPU s")
    print(f"{len(texts):,} sentences, made in {time.process_time() - read:.1f} CPU s")
    print(f"{sum(texts.values()):,} of them are the lexicon's")
    sample = random.Random(options.seed).sample(sorted(texts), min(options.sample, len(texts)))
    for number, text in enumerate(sample, 1):
        print(number, text)


if __name__ == "__main__":
    main()

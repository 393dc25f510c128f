"""The resolvers' accuracy on each half of a problem set's twin pairs, from one ten-fold run.

    python -m benchmarks.anaphora FILE [--language-model]

The default resolver was designed on the first, third, fifth... pairs of the JWSC's training file.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from annotation.anaphora import Dictionary, LanguageModel, read_problems
from annotation.anaphora.resolving import evaluation
from kataribe.core.sources import Source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--language-model", action="store_true")
    options = parser.parse_args()
    given = read_problems(Source.from_path(options.file), answers=True)
    dictionary, model = Dictionary.starter(), LanguageModel() if options.language_model else None
    groups, half = np.array(given.groups), np.arange(len(given.groups)) // 2 % 2
    for method in ("default", "untrained"):
        started = time.process_time()
        found = evaluation.evaluate(given, dictionary, [method], language_model=model)
        right = np.array([resolution.choice for resolution in found.resolutions]) == given.answers
        print(f"{method}: {time.process_time() - started:.0f} CPU s")
        for name, chosen in (("all", half >= 0), ("design half", half == 0), ("other half", half == 1)):
            accuracy = evaluation.interval(right[chosen], groups[chosen])
            print("  {}: {value:.1%} ({low:.1%} to {high:.1%})".format(name, **accuracy))
        for row in found.figures["ablation"]:
            print("  {}: {value:+.1%} ({low:+.1%} to {high:+.1%})".format(row["variant"], **row["change"]))


if __name__ == "__main__":
    main()

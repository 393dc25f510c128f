"""Time every page, API route, command and public Python call on installations of three sizes.

    python -m benchmarks.everything FOLDER DATA [--sizes small paper] [--parts routes] [--only PATTERN]

Scenes are built in FOLDER once, and each run works on a copy. Figures are kept there too, so a partial run
updates the table. Answers and reviewers are simulated. No model is used, and nothing is downloaded.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.everything import commands, report, scenes
from benchmarks.everything.inputs import SIZES

PARTS = ["routes", "calls", "commands"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="the largest size needs 30 GB")
    parser.add_argument("data", type=Path, help="the public data sets, with motifs/ and anaphora/")
    parser.add_argument("--sizes", nargs="*", choices=SIZES, default=SIZES, help="none: only show the table")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--only", default="", metavar="PATTERN", help="what to time, as a regular expression")
    parser.add_argument("--potato-python", metavar="PROGRAM", help="also fit Potato, at the paper's size")
    options = parser.parse_args()
    folder, data = options.folder.resolve(), options.data.resolve()
    for size in options.sizes:
        scenes.build(folder / size, data, SIZES[size])
        for part in options.parts:
            os.environ[report.RESULTS] = results = str(folder / f"{size}-{part}.jsonl")
            if not options.only:
                Path(results).unlink(missing_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                site = scenes.copy(folder / size, Path(scratch, size))
                if part == "commands":
                    commands.measure(
                        site, data, options.only, options.potato_python if size == "paper" else None
                    )
                else:
                    scenes.inside(site, part, "measure", options.only)
    report.show(folder)


if __name__ == "__main__":
    main()

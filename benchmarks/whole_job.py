"""The commands at the paper's size, and the whole aggregation beside Potato's bare fit of the same answers.

python -m benchmarks.whole_job FOLDER [--answers N] [--potato-python PROGRAM]
"""

import argparse
import subprocess
from pathlib import Path

from benchmarks import scene

_POTATO = """
import csv, sys, time
from potato.psychometrics.irt import IRTModel
triples = [tuple(row[:3]) for row in csv.reader(open(sys.argv[1], encoding="utf-8-sig"))][1:]
started = time.process_time()
IRTModel().fit(triples)
print(f"Potato's fit alone: {time.process_time() - started:.1f} CPU s")
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the installation; used again if it is there")
    parser.add_argument("--answers", type=int, default=2_500_000)
    parser.add_argument("--potato-python", metavar="PROGRAM", help="a Python that has Potato")
    options = parser.parse_args()
    site, _ = scene.build(options.folder, options.answers // 10, options.answers)
    answers = options.folder / "answers.csv"
    for command in (
        "export_sentences -o out.csv",
        "export_tasks c -o out.csv",
        "export_answers c -o answers.csv",
        "aggregate",
        "export_dictionary -o out.csv",
        "export_dictionary --layout wide -o out.csv",
        "infer answers.csv -o out.csv",
    ):
        with scene.measured(command):
            site.run(*command.split())
    if options.potato_python:
        subprocess.run([options.potato_python, "-c", _POTATO, answers], check=True)


if __name__ == "__main__":
    main()

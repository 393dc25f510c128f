"""How often Apply states the changes that a sentence states, and no others.

    python -m benchmarks.constructions [FILE]

The sentences and their labels in constructions.tsv (the default) and constructions_en.tsv are
model-written.
A label is a participant (any change of it) or one change, such as 娘+joy.
"""

import csv
import sys
from pathlib import Path

from annotation.anaphora import Dictionary, apply

_SIGNS = {"increase": "+", "decrease": "-"}


def stated(text: str, dictionary: Dictionary) -> set[str]:
    return {
        label
        for event in apply(text, dictionary)
        for participant in event["participants"]
        for change in participant["changes"]
        if change["change"] in _SIGNS and not event["mood"]
        for label in (participant["word"], participant["word"] + _SIGNS[change["change"]] + change["feature"])
    }


def main() -> None:
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".tsv")
    lines = path.read_text("utf-8").splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    dictionary = Dictionary.starter()
    right = wrong = 0
    for row in rows:
        found = stated(row["text"].replace("\\n", "\n"), dictionary)
        invented, missed = found.intersection(row["not stated"].split()), set(row["stated"].split()) - found
        right += not (invented or missed)
        wrong += bool(invented)
        if invented or missed:
            print(row["text"], "wrongly stated:", *sorted(invented), "missed:", *sorted(missed))
    print(f"Of {len(rows)} sentences, {right} are right and {wrong} get a change that they do not state.")


if __name__ == "__main__":
    main()

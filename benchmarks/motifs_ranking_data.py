"""Read the motif benchmark's files: Thompson's index, and folders of train, dev and test tales."""

import csv
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from motifs.ranking import Catalogue, Motif, MotifIndex, Passage, Tale, TaleType, count_traditions, mend_title

SETS = {
    "new-types": ("summaries", "passages", "english", "multilingual"),
    "archive": ("english", "multilingual"),
}


def read_index(folder: Path) -> MotifIndex:
    """Each motif hangs under its code less the last number, and a whole number under its ten."""
    lines = (folder / "tmi-cleaned.txt").read_text().splitlines()
    rows = [(code.strip(". "), caption) for code, _, caption in (line.partition("\t") for line in lines)]
    motifs = []
    for code, caption in rows:
        whole = re.fullmatch(r"([A-Z]\d*)[1-9]", code)
        motifs.append(Motif(code, caption, f"{whole[1]}0" if whole else ""))
    return MotifIndex(motifs)


def read_tales(path: Path, translated: bool = False) -> list[Tale]:
    tales = []
    for row in map(json.loads, path.read_bytes().splitlines()):
        passages = [
            Passage(start, start + len(each["text"]), each["motifs"])
            for each in row.get("passages", ())
            if (start := row["text"].find(each["text"])) >= 0
        ]
        tale = Tale(row["id"], row["text"], row["language"], accepted=row["motifs"], passages=passages)
        tales.append(replace(tale, translation=row.get("translation", "")) if translated else tale)
    return tales


def read_types(path: Path) -> list[str]:
    """Each tale's type, which groups the bootstrap."""
    return [json.loads(line)["atu"] for line in path.read_bytes().splitlines()]


def read_typed_tales(paths: Iterable[Path]) -> list[Tale]:
    """Read tales together with their types. One that is in several files is kept once."""
    pairs = (pair for path in paths for pair in zip(read_tales(path), read_types(path), strict=True))
    return list({tale.id: replace(tale, types=[code]) for tale, code in pairs}.values())


def read_catalogue(folder: Path) -> Catalogue:
    with (folder / "atu_df.csv").open(encoding="utf-8", newline="") as file:
        return Catalogue(
            TaleType(
                row["atu_id"],
                *mend_title(row["tale_name"], row["tale_type"]),
                traditions=count_traditions(row["provenance"]),
            )
            for row in csv.DictReader(file)
        )

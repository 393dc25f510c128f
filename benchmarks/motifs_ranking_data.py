"""Read the motif benchmark's files: Thompson's index, and folders of train, dev and test tales."""

import json
import re
from dataclasses import replace
from pathlib import Path

from motifs.ranking import Motif, MotifIndex, Passage, Tale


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

"""The sizes, and seeded input files for each."""

import csv
import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.scene import FEATURES


@dataclass(frozen=True)
class Size:
    sentences: int  # Of two participants each.
    tales: int
    problems: int
    features: str = FEATURES
    quota: int = 10


SIZES = {
    "small": Size(90, 60, 24),
    "paper": Size(9000, 1500, 132),  # 250,000 entries and 2.5M answers.
    "large": Size(10_000, 40_000, 1322, "all", 27),  # 940,000 entries and 25M answers.
}
FIRST_TALES = 60
_KANJI = "山川田村林森石金木本原野島松竹井岡宮藤中小大高北南東西上下長新古青赤白黒花草雪風"
_PEOPLE = ("先生", "生徒", "医者", "店員", "選手", "少年", "社長", "作家")
_THINGS = ("箱", "机", "皿", "車", "扉", "靴", "鞄", "船")
_VERBS = ("押す", "叩く", "運ぶ", "壊す", "洗う", "磨く", "隠す", "売る", "買う", "拾う", "捨てる", "直す")


def write(folder: Path, data: Path, size: Size) -> None:
    chance = random.Random(size.sentences)
    _table(folder / "frames.csv", ("verb", "case", "word", "count", "frame"), _frames(size, chance))
    tales = _tales(data / "motifs" / "archive" / "train.jsonl", size.tales, chance)
    for name, some in ("first", tales[:FIRST_TALES]), ("tales", tales):
        _lines(folder / f"{name}.jsonl", some)
    _lines(folder / "train.jsonl", [tale for tale in tales if tale["motifs"]])
    _lines(folder / "test.jsonl", _tales(data / "motifs" / "archive" / "dev-english.jsonl", 50, chance, 1))
    _table(folder / "decisions.csv", ("tale", "motif", "verdict", "reviewer"), _decisions(tales, chance))
    lines = (data / "anaphora" / "jwsc-train.txt").read_text().split("\n")[: 5 * size.problems]
    (folder / "problems.txt").write_text("\n".join(lines) + "\n")
    (folder / "text.txt").write_text("\n".join(line.split("\t")[1] for line in lines[::5]))


def _table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def _lines(path: Path, rows: Iterable[dict]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def _frames(size: Size, chance: random.Random) -> Iterable[tuple[object, ...]]:
    """Made-up compounds: about nine frames a verb, and three nouns a case."""

    def compound(endings: Sequence[str], length: int) -> str:
        return "".join(chance.choices(_KANJI, k=length)) + chance.choice(endings)

    verbs = [compound(_VERBS, 2) for _ in range(size.sentences // 9)]
    for frame in range(size.sentences):
        verb = chance.choice(verbs)
        for case, nouns in [("ga", _PEOPLE), ("wo", _THINGS)] * 3:
            yield verb, case, compound(nouns, 2), chance.randint(1, 50), f"f{frame}"


def _tales(source: Path, count: int, chance: random.Random, labelled: float = 0.5) -> list[dict]:
    """Real tales, each with a third of its sentences swapped for those of others."""
    real = [json.loads(line) for line in source.read_bytes().splitlines()]
    split = [re.split(r"(?<=[.!?]) ", tale["text"]) for tale in real]
    tales = []
    for number in range(count):
        at = chance.randrange(len(real))
        text = [own if chance.random() < 2 / 3 else chance.choice(chance.choice(split)) for own in split[at]]
        tales.append(
            {
                "id": f"{source.stem}-{number}",
                "collection": f"Collection {number % 5}",
                "title": real[at].get("title", ""),
                "language": "en",
                "place": f"Place {chance.randrange(1500)}",
                "date": str(chance.randrange(1880, 2000)),
                "genre": f"Genre {chance.randrange(8)}",
                "text": " ".join(text),
                "motifs": real[at]["motifs"] if chance.random() < labelled else [],
            }
        )
    return tales


def _decisions(tales: list[dict], chance: random.Random) -> Iterable[tuple[str, ...]]:
    """Two simulated reviewers of each labelled tale, who sometimes disagree."""
    for tale in tales:
        for reviewer in chance.sample(["admin", "second", "third"], 2):
            for motif in chance.sample(["A1", "B211", "D672", "F51", "K1021", "L10"], 3) * bool(
                tale["motifs"]
            ):
                yield tale["id"], motif, chance.choices(["accept", "reject"], [1, 3])[0], reviewer

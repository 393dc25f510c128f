"""Quality against the number of tales reviewed: python -m benchmarks.motifs_ranking_curve DATA CACHE SVG

Reviews are simulated: a reviewed tale gets its type's motifs, and the others stay unlabelled.
"""

import argparse
import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.motifs_ranking_data import read_index, read_tales
from motifs.ranking import Encoders, MotifIndex, make_ranker
from motifs.ranking.evaluation import means, measure

SIZES = (0, 25, 100, 432)
COLOURS = {"hybrid": "#0b62a4", "bm25": "#b4500b"}


def curve(
    method: str, index: MotifIndex, encoders: Encoders, folder: Path, sizes: Sequence[int]
) -> list[float]:
    train, dev = read_tales(folder / "train.jsonl"), read_tales(folder / "dev-english.jsonl")
    order = random.Random(0).sample(range(len(train)), len(train))
    found = []
    for size in sizes:
        reviewed = set(order[:size])
        tales = [tale if at in reviewed else replace(tale, accepted=()) for at, tale in enumerate(train)]
        figures = means(row.motif for row in measure(make_ranker(method, index, encoders).fit(tales), dev))
        print(
            method,
            size,
            f"MAP {figures['average_precision']:.3f} hit@10 {figures['hit_at_10']:.3f}",
            flush=True,
        )
        found.append(figures["hit_at_10"])
    return found


def draw(curves: Mapping[str, Sequence[float]]) -> str:
    def x(size: float) -> float:
        return round(70 + 560 * math.sqrt(size / SIZES[-1]), 1)

    def y(share: float) -> float:
        return round(330 - 280 * share, 1)

    def text(left: float, top: float, words: object, anchor: str = "middle") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}">{words}</text>'

    title = "Tales with a right motif in the top ten"
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 390" role="img" font-family="sans-serif"'
        f' font-size="14" fill="#222"><title>{title}</title><rect width="720" height="390" fill="#fff"/>',
        text(360, 26, title),
        text(360, 378, "Tales reviewed (simulated; square-root scale)"),
        *(text(x(size), 352, size) for size in SIZES),
    ]
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts += [
            f'<path d="M70 {y(share)}H630" stroke="#ddd"/>',
            text(60, y(share) + 5, f"{share:.0%}", "end"),
        ]
    for at, (method, shares) in enumerate(curves.items()):
        points = [(x(size), y(share)) for size, share in zip(SIZES, shares, strict=True)]
        line, colour = " ".join(f"{a},{b}" for a, b in points), COLOURS[method]
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{a}" cy="{b}" r="4" fill="{colour}"/>' for a, b in points]
        parts.append(text(640, points[-1][1] + 10 * at, method, "start"))
    return "\n".join([*parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "cache", "svg"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    index, encoders = read_index(options.data), Encoders(options.cache)
    options.svg.write_text(
        draw({m: curve(m, index, encoders, options.data / "archive", SIZES) for m in COLOURS})
    )


if __name__ == "__main__":
    main()

"""The paper's three result tables, by chapter: python -m benchmarks.motifs_ranking_paper DATA WORDNET"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from benchmarks.motifs_ranking_data import read_index, read_tales
from motifs.ranking import BM25, CommonestLabels, OneVsRest, Ranker, WordNet, evaluate, grid_search
from motifs.ranking.evaluation import means, measure

RANKING = ("one_error", "coverage", "average_precision", "ranking_loss")
SETS = ("hamming_loss", "subset_accuracy", "accuracy", "precision", "recall", "f1")


def show(cells: Sequence[object], figures: dict[str, float], names: Sequence[str]) -> None:
    print("|", " | ".join([*map(str, cells), *(f"{figures[name]:.2f}" for name in names)]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("wordnet", type=Path)
    options = parser.parse_args()
    index, folder = read_index(options.data), options.data / "archive"
    train, dev = read_tales(folder / "train.jsonl"), read_tales(folder / "dev-english.jsonl")
    foreign = [tale for tale in read_tales(folder / "test-multilingual.jsonl", True) if tale.translation]
    pivoted = [replace(tale, text=tale.translation, language="en", translation="") for tale in foreign]
    tests = {"English": read_tales(folder / "test-english.jsonl"), "Translated": pivoted}

    def rows(ranker: Ranker, cells: Sequence[object], names: Sequence[str]) -> None:
        ranker.fit(train)
        for name, tales in tests.items():
            show([name, *cells], means(row.chapter for row in measure(ranker, tales)), names)

    print("BM25:", *RANKING)
    baseline = CommonestLabels(index, level="chapter")
    rows(baseline, ["Commonest chapters", "", ""], RANKING)
    rows(BM25(index, level="chapter", k=0.5, b=0.01, printed_idf=True), ["As printed", 0.5, 0.01], RANKING)
    for name, wordnet in (("Words", None), ("Words and WordNet", WordNet(options.wordnet))):
        grid = {"k": (0.5, 1.2, 4.0), "b": (0.01, 0.5, 1.0)}
        ranker = grid_search(BM25(index, level="chapter", wordnet=wordnet), train, dev, grid=grid)[0]
        rows(ranker, [name, ranker.k, ranker.b], RANKING)

    print(f"Translation, five folds of {len(foreign)} tales:", *SETS)
    ranker = OneVsRest(index, level="chapter", features="bow", C=10, descriptions=False)
    originals = [replace(tale, translation="") for tale in foreign]
    for name, tales in (("Original languages", originals), ("English translation", pivoted)):
        reports = evaluate({"ovr": ranker}, tales)
        show([name], reports["ovr"].chapter, SETS)
    show(["Commonest chapters"], reports["baseline"].chapter, SETS)

    print("One-vs-rest:", *SETS)
    rows(baseline, ["Commonest chapters", "", ""], SETS)
    for features, penalty in product(("bow", "tfidf1", "tfidf2"), ("l1", "l2")):
        ranker = OneVsRest(index, level="chapter", features=features, penalty=penalty)
        ranker = grid_search(ranker, train, dev, grid={"C": (0.3, 3.0)}, metric="f1")[0]
        rows(ranker, [features.upper(), penalty.upper(), ranker.C], SETS)


if __name__ == "__main__":
    main()

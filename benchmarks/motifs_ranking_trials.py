"""Other models, paired on dev: python -m benchmarks.motifs_ranking_trials DATA CACHE encoder|reranker

Needs the torch extra. Each trial compares with the default hybrid, fitted on no tales, text by text.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.motifs_ranking_data import read_index, read_tales
from motifs.ranking import Encoders, Hybrid, Tale

STRONGER = "sentence-transformers/all-mpnet-base-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def precision(tale: Tale, codes: list[str]) -> float:
    ranks = [rank for rank, code in enumerate(codes, 1) if code in tale.labels]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(tale.labels)


def compare(name: str, tales: list[Tale], before: list[list[str]], after: list[list[str]]) -> None:
    old, new = (np.array(list(map(precision, tales, lists))) for lists in (before, after))
    error = (new - old).std() / len(tales) ** 0.5
    print(f"{name}, {len(tales)} texts: {old.mean():.3f} to {new.mean():.3f} (± {error:.3f})", flush=True)


def try_encoder(default: Hybrid, tales: list[Tale], cache: Path) -> None:
    stronger = Hybrid(default.index, Encoders(cache, english=STRONGER)).fit([])
    lists = [
        [[s.code for s in r.suggest(tale, 100).suggestions] for tale in tales] for r in (default, stronger)
    ]
    compare("Stronger encoder, AP of the top 100", tales, *lists)


def try_reranker(default: Hybrid, tales: list[Tale]) -> None:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(RERANKER)
    model = AutoModelForSequenceClassification.from_pretrained(RERANKER).requires_grad_(False)
    index, rows = default.index, []
    tales = [tale for tale in tales if not default.suggest(tale).problem]
    for tale in tales:
        found = default.suggest(tale, 10).suggestions
        captions = [index.descriptions[index.positions[each.code]] for each in found]
        inputs = tokenizer(
            captions, [tale.text] * len(found), return_tensors="pt", padding=True, truncation=True
        )
        rows.append((found, model(**inputs).logits[:, 0].numpy()))
    before = [[each.code for each in found] for found, _ in rows]
    for weight in (0.1, 0.3, 100):
        orders = [np.argsort(-(weight * logits + [each.score for each in found])) for found, logits in rows]
        after = [[codes[at] for at in order] for codes, order in zip(before, orders, strict=True)]
        compare(f"Cross-encoder at weight {weight}, AP of the top 10", tales, before, after)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("trial", choices=("encoder", "reranker"))
    options = parser.parse_args()
    default = Hybrid(read_index(options.data), Encoders(options.cache)).fit([])
    if options.trial == "encoder":
        try_encoder(default, read_tales(options.data / "new-types" / "dev-summaries.jsonl"), options.cache)
    else:
        try_reranker(default, read_tales(options.data / "new-types" / "dev-passages.jsonl")[::3])


if __name__ == "__main__":
    main()

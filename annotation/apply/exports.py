"""Writing the result of applying, resolving or evaluating as tables."""

from collections.abc import Iterator
from typing import Any

from annotation.anaphora import text_effects
from annotation.anaphora.parsing.predicates import UNCLEAR
from annotation.language.cases import CASES
from kataribe.core.files.table_writing import Export

Json = dict[str, Any]

_SIGNS = {"increase": "+", "decrease": "-", "no_increase": "not +", "no_decrease": "not -"}
_SIGNS |= {"would_increase": "would +", "would_decrease": "would -"}
_MENTIONS = ("pronoun", "candidate1", "candidate2")


def export(result: Json, table: str) -> Export | None:
    """Return the named table, or None if a result of this kind has none."""
    if table == "missing":
        return missing(result)
    if table == "figures":
        return figures(result) if "figures" in result else None
    return rows(result) if table == "rows" else None


def rows(result: Json) -> Export:
    if result["kind"] == "apply":
        return Export("changes", text_effects.COLUMNS, text_effects.table(result["events"]))
    answered = ["answer"] if result["kind"] == "evaluate" else []
    columns = ["problem", "antecedent", *answered, "margin", "method", "text", "connective", "reasons"]
    columns += [name + part for name in _MENTIONS for part in ("", "_predicate", "_changes", "_source")]

    def cells(number: int, problem: Json) -> Iterator[object]:
        yield from (number, problem["antecedent"], *map(problem.get, answered), problem["margin"])
        yield from (result["method"], problem["text"], problem["connective"])
        yield "; ".join(f"{reason['cue']} {reason['weight']:+}" for reason in problem["reasons"])
        for mention in (problem["pronoun"], *problem["candidates"]):
            changes = UNCLEAR if mention["mood"] == UNCLEAR else "; ".join(map(_change, mention["changes"]))
            yield from (mention["word"], mention["predicate"], changes, mention["source"])

    return Export("antecedents", columns, ([*cells(*pair)] for pair in enumerate(result["problems"], 1)))


def _change(change: Json) -> str:
    return f"{change['feature']} {_SIGNS[change['change']]}" + (" (unsure)" if change.get("unsure") else "")


def missing(result: Json) -> Export:
    found = (
        (gap["predicate"], gap["count"], gap["sentence"], *map(gap["words"].get, CASES))
        for gap in result["missing"]
    )
    return Export("missing-predicates", ("verb", "count", "sentence", *CASES), found)


def figures(result: Json) -> Export:
    columns = ["method", "variant", "subset", "problems", "accuracy", "low", "high", "both_twins"]
    columns += ["change", "change_low", "change_high", "source"]
    source = ", ".join(result["dictionary"]["sources"])

    def row(method: str, variant: str, subset: str, score: Json) -> tuple[object, ...]:
        accuracy, change = (
            [score.get(name, {}).get(k) for k in ("value", "low", "high")] for name in ("accuracy", "change")
        )
        numbers = (None if n is None else round(n, 4) for n in (*accuracy, score["both_twins"], *change))
        return method, variant, subset, score["problems"], *numbers, source

    found = result["figures"]
    table = [
        row(m["method"], "", key, m[key]) for key in ("all", "covered") for m in found["methods"] if m[key]
    ]
    table += [row(score["method"], score["variant"], "all", score) for score in found["ablation"]]
    return Export("anaphora-figures", columns, table)

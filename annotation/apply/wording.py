"""A result's keys in the reader's language. Results keep only keys, so either language can show them."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation import features
from annotation.anaphora.parsing.predicates import UNCLEAR
from annotation.language.sentences import marked_pieces
from kataribe.core.messages import Text, joined, message

Json = dict[str, Any]

METHODS = {
    "default": _("Default: weighted cues"),
    "untrained": _("Untrained: equal cues"),
    "fc": _("FC: the paper's SVM on the dictionary"),
    "w2v": _("W2V: the paper's SVM on word vectors"),
    "both": _("BOTH: the paper's SVM on both"),
}
COUNTS = {
    "with_predicates": _("Predicates found"),
    "with_roles": _("Roles found"),
    "covered": _("Covered, as in the paper"),
    "with_estimates": _("Covered with estimates"),
}
_VARIANTS = {
    "no_dictionary": _("Without the dictionary"),
    "no_estimates": _("Without estimates"),
    "no_language_model": _("Without the language model"),
    "dictionary_only": _("The dictionary's cues alone"),
}
_SOURCES = {
    "model-labelled": _("Model-labelled"),
    "estimate": _("Estimate"),
    "missing": _("Not in the dictionary"),
    "simulated": _("Simulated"),
    "crowd": _("Crowd"),
    "settled": _("Settled"),
    "imported": pgettext_lazy("source of a dictionary", "Imported"),
}
_GRAMMAR = {
    "passive": _("passive"),
    "causative": _("causative"),
    "received": _("done as a favour"),
    "made": _("made or allowed to"),
    "wish": _("only wished"),
    "attempt": _("only attempted"),
    "obligation": _("an obligation"),
    "ability": _("an ability"),
    "intention": _("only intended"),
    "request": _("only asked for"),
    "prohibition": _("forbidden"),
    "permission": _("only allowed"),
    "question": _("in question"),
    "supposition": _("only supposed"),
    "guess": _("only guessed"),
    "reported": _("only said or thought"),
    "nearly": _("only nearly"),
    "pretence": _("only pretended or dreamt"),
    "future": _("not yet"),
}
_CHANGES = {
    "increase": ("↑", pgettext_lazy("of a feature", "rises")),
    "decrease": ("↓", pgettext_lazy("of a feature", "falls")),
    "no_increase": ("", pgettext_lazy("of a feature", "does not rise")),
    "no_decrease": ("", pgettext_lazy("of a feature", "does not fall")),
    "would_increase": ("", pgettext_lazy("of a feature", "would rise")),
    "would_decrease": ("", pgettext_lazy("of a feature", "would fall")),
}
_CONNECTIVES = {"because": _("Reason (because)"), "but": _("Contrast (but)"), "so": _("Consequence (so)")}
_CUES = {
    "topic": _("は or が in a reason"),
    "sequel": _("A sequel concerns the one acted on"),
    "motive": _("A wish or duty explains the doer"),
    "repeated": _("The other is named again"),
    "parallel": _("Same predicate, same role"),
    "animacy": _("Person or thing"),
    "gender": _("Gender"),
    "number": _("Singular or plural"),
    "association": _("Related words"),
    "effects": _("Dictionary: the same changes"),
    "fortune": _("Dictionary: both good or both bad"),
    "tone": _("Dictionary: estimated tone of the clauses"),
    "language_model": _("Language model"),
    "words": _("Words learnt in training"),
}
_CASES = {"ga": "ガ", "wo": "ヲ", "ni": "ニ", "": ""}
_ENGLISH_ROLES = {
    "ga": pgettext_lazy("of an English verb", "subject"),
    "wo": pgettext_lazy("of an English verb", "object"),
}


def credit(about: Json) -> Text:
    if about["release"] is None:
        return message("Dictionary: the starter lexicon, which is model-labelled, not people's judgement.")
    sources = joined((_SOURCES.get(key, key) for key in about["sources"]), ", ")
    return message("Dictionary: release {number} ({sources}).", number=about["release"], sources=sources)


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language
        self.features = {feature.question.key: str(feature) for feature in features.every()}

    def _predicate(self, found: Json) -> Json:
        notes = [_GRAMMAR[key] for key in (found["voice"], found["mood"]) if key in _GRAMMAR]
        sources = [
            (_SOURCES.get(key, key), key in ("crowd", "settled")) for key in found["source"].split(", ")
        ]
        return {**found, "unclear": found["mood"] == UNCLEAR, "notes": notes, "sources": sources}

    def _participant(self, found: Json) -> Json:
        changes = [
            {
                **change,
                "name": self.features.get(change["feature"], change["feature"]),
                "arrow": _CHANGES[change["change"]][0],
                "verb": _CHANGES[change["change"]][1],
            }
            for change in found["changes"]
        ]
        case = found["case"]
        name = _CASES[case] if self.language == "ja" else _ENGLISH_ROLES.get(case, found["particle"])
        return {**found, "changes": changes, "case_name": name}

    def event(self, event: Json) -> Json:
        marks = [(p["start"], p["end"], p["case"]) for p in event["participants"]]
        marks += [(p["start"], p["end"], "other") for p in event.get("not_covered", ())]
        marks.append((event["start"], event["end"], "predicate"))
        offset = event["sentence_start"]
        return {
            **self._predicate(event),
            "pieces": marked_pieces(event["sentence"], [(a - offset, b - offset, m) for a, b, m in marks]),
            "participants": [self._participant(participant) for participant in event["participants"]],
        }

    def problem(self, problem: Json, number: int) -> Json:
        pronoun, candidates = problem["pronoun"], problem["candidates"]
        marks = [
            (c["start"], c["end"], "chosen" if c["word"] == problem["antecedent"] else "other")
            for c in candidates
        ]
        return {
            **problem,
            "number": number,
            "pieces": marked_pieces(
                problem["text"], [*marks, (pronoun["start"], pronoun["end"], "predicate")]
            ),
            "mentions": [self._participant(self._predicate(found)) for found in (pronoun, *candidates)],
            "connective": _CONNECTIVES.get(problem["connective"]),
            "reasons": [(_CUES.get(r["cue"], r["cue"]), r["weight"]) for r in problem["reasons"]],
        }


def figures(found: Json) -> Json:
    ablation = [
        {
            "name": METHODS[row["method"]],
            "variant": _VARIANTS[row["variant"]],
            **_score(row),
            "change": f"{100 * row['change']['value']:+.1f}",
            "change_interval": f"{100 * row['change']['low']:+.1f} … {100 * row['change']['high']:+.1f}",
        }
        for row in found["ablation"]
    ]
    return {
        "problems": found["problems"],
        "counts": [
            (name, found[key], f"{found[key] / found['problems']:.1%}") for key, name in COUNTS.items()
        ],
        "methods": [
            {"name": METHODS[row["method"]], "scores": [_score(row["all"]), _score(row["covered"])]}
            for row in found["methods"]
        ],
        "ablation": ablation,
    }


def _score(score: Json | None) -> dict[str, str]:
    if not score:
        return {}
    return {
        "value": f"{score['accuracy']['value']:.1%}",
        "interval": f"{100 * score['accuracy']['low']:.1f}–{100 * score['accuracy']['high']:.1f}",
        "both_twins": "" if score["both_twins"] is None else f"{score['both_twins']:.1%}",
    }

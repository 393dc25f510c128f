"""Applying, resolving and evaluating. Each result is JSON, the same for a page, the API and a command."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext, gettext_noop

from annotation.anaphora import Dictionary, Problem, Resolver, text_effects
from annotation.anaphora.parsing.predicates import UNCLEAR
from annotation.anaphora.resolving import evaluation, mentions, paper
from annotation.anaphora.resolving.language_model import LanguageModel
from annotation.anaphora.resolving.problems import ProblemSet
from annotation.anaphora.resolving.resolvers import METHODS, Resolution, check_training, untrainable
from annotation.apply import dictionaries, wording
from annotation.apply.files import problems_in, text_in
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.messages import Text, joined, message
from kataribe.core.sources import NamedPath, located

Json = dict[str, Any]


def _dictionary(choice: dict[str, Any], progress: Progress) -> Dictionary:
    progress(gettext("Loading the dictionary"))
    return dictionaries.load(**choice)


def apply(
    text: str = "",
    files: Sequence[NamedPath] = (),
    problems: bool = False,
    estimate: bool = False,
    progress: Progress = SILENT,
    **choice: Any,
) -> Outcome:
    """Apply the dictionary to a text, a text file, or with `problems` the texts of a problem set."""
    if files and problems:
        texts = [problem.text for problem in problems_in(files[0]).problems]
        text = "\n".join(dict.fromkeys(texts))
    elif files:
        text = text_in(files[0])
    with located(files[0].name if files else ""):
        language = text_effects.language_of(text)
    dictionary = _dictionary({**choice, "language": language}, progress)
    with located(files[0].name if files else ""):
        analysis = text_effects.analyse(text, progress, gettext("Parsing"))
    progress(gettext("Looking up the changes"))
    result: Json = {
        "kind": "apply",
        "language": language,
        "estimates_asked": estimate,
        "dictionary": dictionaries.about(dictionary, estimate and language == "ja"),
        "events": text_effects.describe(analysis, dictionary, estimate),
        "missing": text_effects.missing([analysis], dictionary),
    }
    events = result["events"]
    summary = gettext_noop(
        "Events: {events:,}. Missing predicates that a campaign could ask about: {missing:,}."
    )
    lines = [message(summary, events=len(events), missing=len(result["missing"]))]
    if unclear := sum(event["mood"] == UNCLEAR for event in events):
        note = gettext_noop(
            "Events whose construction was not understood, and that list no change: {count:,}."
        )
        lines.append(message(note, count=unclear))
    if others := sum(len(event[text_effects.NOT_COVERED]) for event in events):
        note = gettext_noop("Participants that the dictionary does not cover: {count:,}.")
        lines.append(message(note, count=others))
    if estimate and language == "en":
        lines.append(message("English gets no estimates, because its parser has no word vectors."))
    if tested := result["dictionary"]["estimates"]:
        note = gettext_noop(
            "With each verb left out in turn, estimates get {accuracy:.1%} of the entries right "
            "(always “no change”: {baseline:.1%}), and {precision:.0%} of the changes they name are right."
        )
        lines.append(message(note, **tested))
    return _outcome(result, joined(lines, "\n"))


def resolve_one(text: str, pronoun: str, candidates: Sequence[str], **choice: Any) -> Json:
    """Resolve one pronoun with the untrained resolver."""
    dictionary = dictionaries.load(**choice)
    problem = Problem(text, pronoun, (candidates[0], candidates[1]))
    if problem.absent:
        raise InputError("“{word}” is not in the text.", word=problem.absent[0])
    return _resolved("resolve", Resolver(dictionary).resolve([problem]), dictionary, "untrained")


def resolve(
    files: Sequence[NamedPath],
    method: str = "default",
    language_model: str = "",
    progress: Progress = SILENT,
    **choice: Any,
) -> Outcome:
    """Resolve the problems of the first file. A second file is for training."""
    dictionary = _dictionary(choice, progress)
    if len(files) == 1 and method in paper.CONDITIONS:
        raise untrainable(method)
    problems = problems_in(files[0]).problems
    training = _with_answers(files[1]) if len(files) > 1 and method != "untrained" else None
    model = _language_model(language_model, [method], progress)
    resolver = Resolver(dictionary, method, model)
    if training:
        readings = mentions.read(training.problems, progress, gettext("Parsing"))
        if model:
            model.leads(readings, progress, gettext("Asking the language model"))
        resolver.fit(training.problems, training.answers)
    else:
        method = "untrained"
    resolutions = resolver.resolve(problems, progress, gettext("Resolving"))
    progress(gettext("Looking up the changes"))
    result = _resolved("resolve", resolutions, dictionary, method, model)
    summary = gettext_noop("Problems resolved: {count:,}. Method: “{method}”.")
    return _outcome(result, message(summary, count=len(problems), method=wording.METHODS[method]), problems)


def evaluate(
    files: Sequence[NamedPath],
    methods: Sequence[str] = METHODS,
    seed: int = 0,
    language_model: str = "",
    progress: Progress = SILENT,
    **choice: Any,
) -> Outcome:
    dictionary = _dictionary(choice, progress)
    given = _with_answers(files[0])
    model = _language_model(language_model, methods, progress)
    found = evaluation.evaluate(given, dictionary, methods, seed, model, progress, gettext)
    progress(gettext("Looking up the changes"))
    result = {
        **_resolved("evaluate", found.resolutions, dictionary, methods[0], model),
        "figures": found.figures,
    }
    for shown, problem, answer in zip(result["problems"], given.problems, given.answers, strict=True):
        shown["answer"] = problem.candidates[answer]
    summary = gettext_noop(
        "Accuracy on {count:,} problems: {value:.1%} ({low:.1%} to {high:.1%}). Method: “{method}”."
    )
    accuracy = found.figures["methods"][0]["all"]["accuracy"]
    measured = message(summary, method=wording.METHODS[methods[0]], count=len(given.problems), **accuracy)
    return _outcome(result, measured, given.problems)


def _language_model(name: str, methods: Sequence[str], progress: Progress) -> LanguageModel | None:
    if not name:
        return None
    if set(methods) <= set(paper.CONDITIONS):
        raise InputError("The paper's methods use no language model.")
    progress(gettext("Loading the language model"))
    return LanguageModel(name, progress)


def _with_answers(file: NamedPath) -> ProblemSet:
    given = problems_in(file, answers=True)
    check_training(len(given.problems))
    return given


def _resolved(
    kind: str,
    resolutions: Sequence[Resolution],
    dictionary: Dictionary,
    method: str,
    model: LanguageModel | None = None,
) -> Json:
    estimate = method not in paper.CONDITIONS
    return {
        "kind": kind,
        "method": method,
        "language_model": model.name if model else None,
        "dictionary": dictionaries.about(dictionary, estimate),
        "problems": [text_effects.explain(found, dictionary, estimate) for found in resolutions],
        "missing": text_effects.missing((found.reading.analysis for found in resolutions), dictionary),
    }


def _outcome(result: Json, summary: Text, problems: Sequence[Problem] = ()) -> Outcome:
    lines = [summary, wording.credit(result["dictionary"])]
    if inexact := [number for number, problem in enumerate(problems, 1) if problem.absent]:
        warning = gettext_noop(
            "Problems with a pronoun or candidate that is not in the text: {count:,} ({first})."
        )
        lines.append(message(warning, count=len(inexact), first=", ".join(map(str, inexact[:10]))))
    return Outcome(joined(lines, "\n"), result=result)

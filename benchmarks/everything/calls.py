"""Timing the public Python calls, and the jobs that have no command. It runs inside the installation."""

import json
import re
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from django.db.models import F

from annotation import anaphora, checks, language, lexicon
from annotation.campaigns.updates import update_campaign
from benchmarks.everything.report import record
from crowd import inference
from crowd.answers import answer_arrays
from crowd.models import Campaign
from kataribe.core.db.columns import read_numbers
from kataribe.core.sources import walk
from motifs import ranking
from motifs.suggestions import engine, runs

Calls = dict[str, tuple[Callable[..., object], ...]]  # What is timed, then what makes its arguments.


@cache
def _answers() -> tuple[Any, ...]:
    found = answer_arrays.read_answers(read_numbers(Campaign.objects.get(pk=1).tasks.all())["pk"])
    return found.tasks, found.workers, found.labels


def _gold(tasks: Any, workers: Any, labels: Any) -> dict[int, int]:
    return dict(zip(tasks[:3000].tolist(), labels[:3000].tolist(), strict=True))


@cache
def _evidence() -> list[Any]:
    return [found for source in walk(Path("frames.csv")) for found in language.read_evidence(source)]


@cache
def _frames() -> list[Any]:
    verbs: dict[str, list[Any]] = {}
    for found in _evidence():
        verbs.setdefault(found.verb, []).append(found)
    return [frame for some in verbs.values() for frame in language.build_frames(some)]


@cache
def _problems() -> Any:
    return anaphora.read_problems(next(walk(Path("problems.txt"))), answers=True)


@cache
def _tales(name: str = "train") -> list[Any]:
    rows = map(json.loads, Path(f"{name}.jsonl").read_text().splitlines())
    return [ranking.Tale(row["id"], row["text"], "en", accepted=row["motifs"]) for row in rows]


@cache
def _ranker(method: str) -> Any:
    return ranking.make_ranker(method, engine.index(), engine.encoders(download=False)).fit(_tales())


def _overdue() -> None:
    Campaign.objects.update(changes=F("changes") + 10**9)
    Campaign.objects.get(pk=1).snapshots.all().delete()


def _calls() -> Calls:
    starter = cache(anaphora.Dictionary.starter)
    search = cache(lambda: ranking.PassageSearch(engine.index(), engine.encoders(download=False)))
    text, tests = Path("text.txt").read_text(), partial(_tales, "test")
    calls: Calls = {
        f"{model.__name__}.fit": (lambda given, model=model: model().fit(*given), _answers)
        for model in inference.METHODS.values()
    }
    calls |= {
        "StoppingRule.wanted": (lambda given: inference.StoppingRule().wanted(*given, range(4)), _answers),
        "replay": (lambda given: inference.replay(*given, inference.StoppingRule(), range(4)), _answers),
        "compare_on_gold": (
            lambda given: inference.compare_on_gold(*given, _gold(*given), range(4)),
            _answers,
        ),
        "read_evidence": (_evidence,),
        "build_frames": (lambda _: _frames(), _evidence),
        "make_sentence, every frame": (lambda frames: [*map(language.make_sentence, frames)], _frames),
        "lexicon.rows": (lambda: [*lexicon.rows()],),
        "Dictionary.starter": (starter,),
        "read_problems": (_problems,),
        "apply, loading the parser": (partial(anaphora.apply, "犬が走った。"), starter),
        "apply": (partial(anaphora.apply, text), starter),
        "Resolver.resolve and explain": (_resolve, starter, _problems),
        "Resolver.fit": (
            lambda own, given: anaphora.Resolver(own).fit(given.problems, given.answers),
            starter,
            _problems,
        ),
        "anaphora.evaluate": (anaphora.evaluate, _problems, starter),
        "MotifIndex": (engine.index,),
        "PassageSearch": (lambda _: search(), engine.index),
        "PassageSearch.search, 50 passages": (
            lambda own, tales: [own.search(tale.text[:200], "en") for tale in tales],
            search,
            tests,
        ),
    }
    for method in ranking.METHODS:
        fitted = partial(_ranker, method)
        calls[f"make_ranker({method}).fit"] = (lambda *_, fitted=fitted: fitted(), engine.index, _tales)
        calls[f"{method}: suggest, 50 tales"] = (lambda own, tales: [*map(own.suggest, tales)], fitted, tests)
    return calls | {
        "grid_search, ovr": (
            lambda own, tales: ranking.grid_search(own.set_params(level="chapter"), tales),
            partial(_ranker, "ovr"),
            _tales,
        ),
        "evaluate, bm25": (
            lambda own, *tales: ranking.evaluate({"bm25": own}, *tales),
            partial(_ranker, "bm25"),
            _tales,
            tests,
        ),
        "job: update a campaign, with its passes over all answers": (lambda _: update_campaign(1), _overdue),
        "job: make gold questions": (partial(checks.promote, 1),),
        "job: refit after decisions": (runs.refit,),
    }


def _resolve(dictionary: Any, problems: Any) -> None:
    for resolution in anaphora.Resolver(dictionary).resolve(problems.problems):
        anaphora.explain(resolution, dictionary)


def measure(only: str) -> None:
    for name, (call, *makers) in _calls().items():
        if re.search(only, name):
            try:
                arguments = [make() for make in makers]
                started = time.process_time()
                call(*arguments)
                record("call", name, seconds=time.process_time() - started)
            except Exception as error:
                record("call", name, problem=repr(error))

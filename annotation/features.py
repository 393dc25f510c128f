"""The features that can be asked about, and the screening question."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet

from annotation import checks
from annotation.changes import CHANGES, CONFUSED, SPELLINGS
from annotation.models import Feature, Release
from crowd.answer_files.labels import QuestionNames
from crowd.models import Check, Question
from kataribe.core.db import locks
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import fold
from kataribe.core.sources import NamedPath

SCREENING = "makes_sense"
_ALL = "all"
_CHOICES = {"choices": CHANGES, "spellings": SPELLINGS, "confused": CONFUSED}
_SCREENING_WORDING = {
    "en": {
        "name": "makes sense",
        "question": "Does this sentence make sense?",
        "explanation": "Answer yes if you can picture what happens, even if the sentence is plain or short.",
        "choices": ["Yes", "No"],
    },
    "ja": {
        "name": "意味が通じる",
        "question": "この文は意味が通じますか？",
        "explanation": "短い文でも、何が起きているのか想像できれば「はい」を選んでください。",
        "choices": ["はい", "いいえ"],
    },
}
_CHECKS = Path(__file__).parent / "data" / "checks.tsv"
_SHAPES = ("circle", "square", "triangle", "star")
_ATTENTION_WORDING = {
    "en": {
        "name": "attention check",
        "question": "Which answer were you asked to choose?",
        "explanation": "This only checks that you are reading.",
        "choices": ["Circle", "Square", "Triangle", "Star"],
    },
    "ja": {
        "name": "注意確認",
        "question": "どれを選ぶよう指示されましたか？",
        "explanation": "文を読んでいることを確認するための質問です。",
        "choices": ["丸", "四角", "三角", "星"],
    },
}
_INSTRUCTIONS = {
    "en": [
        "Please choose “{}”.",
        "To show that you are reading, choose “{}”.",
        "The answer to pick here is “{}”.",
    ],
    "ja": [
        "「{}」を選んでください。",
        "確認のため「{}」を選んでください。",
        "この質問では「{}」を選んでください。",
    ],
}


@cache
def built_in() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files("annotation").joinpath("data/features.toml").read_text("utf-8"))


def install(**_: Any) -> None:
    """Add the built-in questions that the database lacks. Stored wording stays: it may have been asked."""
    if not {Feature._meta.db_table, Check._meta.db_table} <= set(connection.introspection.table_names()):
        return
    with transaction.atomic():
        known = set(Question.objects.values_list("key", flat=True))
        if SCREENING not in known:
            Question.objects.create(key=SCREENING, choices=["yes", "no"], wording=_SCREENING_WORDING)
        if checks.ATTENTION not in known:
            Question.objects.create(key=checks.ATTENTION, choices=list(_SHAPES), wording=_ATTENTION_WORDING)
        for key, feature in built_in().items():
            if key not in known:
                wording = {language: feature[language] for language, _ in settings.LANGUAGES}
                question = Question.objects.create(
                    key=key, wording=wording, group=feature["group"], **_CHOICES
                )
                Feature.objects.create(question=question, group=feature["group"])
        if not Check.objects.filter(origin=Check.Origin.SHIPPED).exists():
            checks.store(
                [*checks.read([NamedPath(_CHECKS, _CHECKS.name)]), *_attention_checks()], Check.Origin.SHIPPED
            )


def _attention_checks() -> Iterator[checks.Draft]:
    question = Question.objects.get(key=checks.ATTENTION)
    for language, instructions in _INSTRUCTIONS.items():
        for instruction in instructions:
            for label, choice in enumerate(question.wording[language]["choices"]):
                yield checks.draft(question, instruction.format(choice), label, language)


def screening_question() -> Question:
    return Question.objects.get(key=SCREENING)


def every() -> QuerySet[Feature]:
    return Feature.objects.select_related("question")


def ids() -> dict[str, int]:
    return dict(Feature.objects.values_list("question__key", "pk"))


def names() -> QuestionNames:
    return QuestionNames(Question.objects.filter(feature__isnull=False))


def named(words: list[str]) -> list[Feature]:
    """Find features by key, by name in either language, by group, or `all`."""
    known, by_name, chosen = list(every()), names(), []
    for word in words:
        question = by_name.find(word)
        if question:
            meant = [feature for feature in known if feature.pk == question.pk]
        else:
            meant = [feature for feature in known if fold(word) in (_ALL, feature.group)]
        if not meant:
            raise InputError("There is no feature “{word}”. The Features page lists them.", word=word)
        chosen += meant
    return list(dict.fromkeys(chosen))


def taken_words(but: Feature | None = None) -> set[str]:
    """Return the folded words that already mean a question or a group. A new feature cannot take them."""
    others = QuestionNames(Question.objects.exclude(pk=but.pk if but else 0))
    return {_ALL, *Feature.Group.values, *others.folded_keys, *others.names}


def fixed_keys() -> set[str]:
    """Return the keys of the features that cannot be reworded, since a campaign or a release uses them."""
    asked = Feature.objects.filter(survey__isnull=False).values_list("question__key", flat=True)
    return set(asked).union(*Release.objects.published().values_list("features", flat=True))


def save(key: str, group: str, wording: dict[str, dict[str, str]], feature: Feature | None = None) -> Feature:
    """Add a feature, or reword one that no campaign or release uses. Wording has a name, question,
    explanation, increase and decrease in each language."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,49}", key):
        raise InputError("A key is lower-case letters, digits and _, and starts with a letter.")
    stored = {language: _wording(language, wording[language]) for language, _ in settings.LANGUAGES}
    with transaction.atomic(), locks.hold(locks.Lock.FEATURES):  # Two admins may choose one name at once.
        if feature and key in fixed_keys():
            raise InputError(
                "A campaign or a release uses this wording, so it stays. Add a new feature instead."
            )
        _check_words(key, stored, feature)
        question = feature.question if feature else Question(key=key, **_CHOICES)
        question.wording, question.group = stored, group
        question.save()
        return Feature.objects.update_or_create(question=question, defaults={"group": group})[0]


def _check_words(key: str, wording: dict[str, dict[str, Any]], feature: Feature | None) -> None:
    taken = taken_words(but=feature)
    if feature:
        taken -= {fold(key), *(fold(parts["name"]) for parts in feature.question.wording.values())}
    for word in (key, *(parts["name"] for parts in wording.values())):
        if fold(word) in taken:
            raise InputError(
                "There is already a feature or a group spelt like “{word}”. Choose another word.",
                word=word,
            )


def _wording(language: str, given: dict[str, str]) -> dict[str, Any]:
    if "{word}" not in given["question"]:
        raise InputError("Each question needs {mark} where the highlighted word goes.", mark="{word}")
    choices = [given["increase"], given["decrease"], *built_in()["joy"][language]["choices"][2:]]
    if len(set(map(fold, choices))) < len(choices):
        raise InputError("The four choices must differ.")
    return {**{part: given[part] for part in ("name", "question", "explanation")}, "choices": choices}

"""The data card: what a bundle says about its release, as JSON. Other installations read it."""

import json
from typing import Any

from django.conf import settings
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop
from rest_framework import serializers

from annotation.dictionary.query import coverage
from annotation.models import Feature, Release
from kataribe.core import audit
from kataribe.core.errors import InputError
from kataribe.core.sources import Source

FORMAT = 1
LICENCES = {
    "CC-BY-4.0": _("CC BY 4.0: any use, with credit"),
    "CC-BY-SA-4.0": _("CC BY-SA 4.0: with credit, shared alike"),
    "CC-BY-NC-4.0": _("CC BY-NC 4.0: non-commercial, with credit"),
    "CC-BY-NC-SA-4.0": _("CC BY-NC-SA 4.0: non-commercial, shared alike"),
    "CC0-1.0": _("CC0 1.0: no rights reserved"),
    "ODC-By-1.0": _("ODC-By 1.0: a database licence, with credit"),
    "ODbL-1.0": _("ODbL 1.0: a database licence, shared alike"),
}
MAX_CREDIT = 5000
CREDIT = ("title", "creators", "licence", "notes")


def _text(most: int) -> serializers.CharField:
    return serializers.CharField(max_length=most, allow_blank=True, trim_whitespace=False)


def _count() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**53)


def _alpha() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, min_value=-1, max_value=1)


class _CardWording(serializers.Serializer[Any]):
    name = _text(200)
    question = _text(1000)
    explanation = _text(2000)
    increase = _text(200)
    decrease = _text(200)


class _CardFeature(serializers.Serializer[Any]):
    key = serializers.RegexField(r"\A[a-z][a-z0-9_]{0,49}\Z")
    group = serializers.CharField()
    entries = _count()
    answers = _count()
    alpha = _alpha()
    wording = serializers.DictField(child=_CardWording())

    def validate_group(self, group: str) -> str:
        return group if group in Feature.Group.values else Feature.Group.OTHER.value

    def validate_wording(self, wording: dict[str, Any]) -> dict[str, Any]:
        if set(wording) != set(dict(settings.LANGUAGES)):
            raise serializers.ValidationError("Each language needs its wording.")
        return wording


class _CardCampaign(serializers.Serializer[Any]):
    name = _text(100)
    method = _text(100)
    complete = serializers.BooleanField()


class CardSerializer(serializers.Serializer[Any]):
    format = serializers.IntegerField(min_value=FORMAT, max_value=FORMAT)
    title = _text(200)
    creators = _text(MAX_CREDIT)
    licence = _text(100)
    notes = _text(MAX_CREDIT)
    version = _text(100)
    date = serializers.RegexField(r"\A[0-9]{4}-[0-9]{2}-[0-9]{2}\Z")
    kind = _text(20)
    method = _text(100)
    parameters = serializers.DictField(child=_text(200))
    converged = serializers.BooleanField()
    simulated = serializers.BooleanField()
    model_labelled = serializers.BooleanField()
    sentences = _count()
    entries = _count()
    answers = _count()
    workers = _count()
    alpha = _alpha()
    features = serializers.ListField(child=_CardFeature(), max_length=1000)
    campaigns = serializers.ListField(child=_CardCampaign(), max_length=10_000, required=False)
    sha256 = serializers.CharField(max_length=64, help_text="Of the table.")

    def validate_features(self, features: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({feature["key"] for feature in features}) < len(features):
            raise serializers.ValidationError("Each feature is described once.")
        return features


def parse(source: Source) -> dict[str, Any]:
    text = source.text()
    try:
        given = CardSerializer(data=json.loads(text))
        if given.is_valid():
            stored = json.dumps(given.validated_data, ensure_ascii=False, allow_nan=False).encode()
            if b"\\u0000" not in stored:
                return dict(json.loads(stored))
    except (ValueError, RecursionError) as error:
        raise InputError("The data card is not JSON.", source=source.name) from error
    if "format" in given.errors:
        raise InputError(
            "The data card is of another format. Update Kataribe, or import the table alone.",
            source=source.name,
        )
    raise InputError(
        "The data card has no usable {fields}. Import the table alone.",
        source=source.name,
        fields=", ".join(given.errors) or "parameters",
    )


def credit_in(card: dict[str, Any]) -> dict[str, str]:
    return {name: card[name] for name in CREDIT}


def set_credit(release: Release, **credit: str) -> None:
    if release.card:
        raise InputError("This release came with its makers' data card, which stays as they wrote it.")
    before = {name: getattr(release, name) for name in CREDIT}
    for name, value in credit.items():
        setattr(release, name, value)
    if len(release.title) > 200 or max(len(release.creators), len(release.notes)) > MAX_CREDIT:
        raise InputError("The title, creators or notes are too long.")
    release.save(update_fields=list(credit))
    if release.licence != before["licence"]:
        change = f"{before['licence'] or '—'} → {release.licence or '—'}"
        audit.record(gettext_noop("Changed a release's licence"), f"#{release.number}: {change}")
    elif before | credit != before:
        audit.record(gettext_noop("Changed a release's credit"), f"#{release.number}")


def describe(release: Release) -> dict[str, Any]:
    """Return the release's data card without the table's checksum. It names no worker."""
    if release.card:
        return dict(release.card)
    is_lexicon = release.kind == Release.Kind.LEXICON
    usual_title = "Kataribe starter lexicon" if is_lexicon else "ACF dictionary"
    return {
        "format": FORMAT,
        "title": release.title or usual_title,
        "creators": release.creators,
        "licence": release.licence,
        "notes": release.notes,
        "version": release.digest[:12] if is_lexicon else str(release.number),
        "date": release.created.date().isoformat(),
        "kind": str(release.kind),
        "method": release.method,
        "parameters": {name: json.dumps(value) for name, value in release.parameters.items()},
        "converged": release.converged,
        "simulated": release.simulated,
        "model_labelled": release.model_labelled,
        "sentences": release.sentence_count,
        "entries": release.entry_count,
        "answers": release.answer_count,
        "workers": release.worker_count,
        "alpha": release.agreement.get("overall"),
        "campaigns": [
            {"name": name, "method": method, "complete": name not in release.unfinished}
            for name, method in sorted(release.methods.items())
        ],
        "features": [
            {
                "key": row.key,
                "group": row.feature.group,
                "entries": row.entries,
                "answers": row.answers,
                "alpha": row.alpha,
                "wording": wording_of(row.feature),
            }
            for row in coverage.by_feature(release)
            if row.entries
        ],
    }


def wording_of(feature: Feature) -> dict[str, dict[str, str]]:
    return {code: _wording(wording) for code, wording in feature.question.wording.items()}


def _wording(stored: dict[str, Any]) -> dict[str, str]:
    parts = {part: stored[part] for part in ("name", "question", "explanation")}
    return {**parts, "increase": stored["choices"][0], "decrease": stored["choices"][1]}


def creators_of(card: dict[str, Any]) -> list[str]:
    return [name.strip() for name in card["creators"].splitlines() if name.strip()]


def citation(card: dict[str, Any]) -> str:
    marks = [", simulated"] * card["simulated"] + [", model-labelled"] * card["model_labelled"]
    title = " ".join(card["title"].split())
    work = f"{title} (version {card['version']}) [Data set{''.join(marks)}]."
    names, year = "; ".join(creators_of(card)), card["date"][:4]
    return f"{names} ({year}). {work}" if names else f"{work} ({year})."

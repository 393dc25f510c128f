"""A release as one citable ZIP file: the table, a matrix, the data card and a citation."""

import io
import json
import zipfile
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from django.template.loader import render_to_string

from annotation.dictionary import arrays, cards, reading
from annotation.models import Case, Feature, Release
from crowd.labels import CHANGES
from kataribe.core.database import scan
from kataribe.core.exports import write_file

TABLE, MATRIX, CARD = "dictionary.csv", "matrix.npz", "card.json"


def name(release: Release) -> str:
    return f"{reading.file_name(release)}.zip"


def build(release: Release) -> io.BytesIO:
    table = b"".join(reading.export(release).stream("csv"))
    card = {**cards.describe(release), "sha256": sha256(table).hexdigest()}
    members = {
        "README.md": _readme(card).encode(),
        CARD: json.dumps(card, ensure_ascii=False, indent=2, sort_keys=True).encode(),
        "CITATION.cff": _citation_file(card).encode(),
        TABLE: table,
        MATRIX: _matrix(release),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for member, content in members.items():
            info = zipfile.ZipInfo(member)  # Undated, so that the same release gives the same bytes.
            info.external_attr = 0o644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED, compresslevel=3)
    file.seek(0)
    return file


def save(release: Release, path: Path) -> None:
    write_file(path, [build(release).getvalue()])


def _matrix(release: Release) -> bytes:
    data = arrays.of(release)
    ids = dict(Feature.objects.values_list("question__key", "pk"))
    places = np.zeros(max(ids.values()) + 1, np.intp)
    places[[ids[key] for key in release.features]] = range(len(release.features))
    shape = len(data.sentence_ids), len(Case), len(release.features), len(CHANGES)
    matrix = np.full(shape, np.nan, np.float32)
    matrix[data.sentence, data.case, places[data.feature]] = data.probabilities
    about = {pk: rest for pk, *rest in scan(reading.sentences_for(release), "text", "frame", "verb")}
    texts, frames, verbs = zip(*map(about.__getitem__, data.sentence_ids.tolist()), strict=True)
    marks = ["simulated"] * release.simulated + ["model-labelled"] * release.model_labelled
    file = io.BytesIO()
    np.savez_compressed(
        file,
        matrix=matrix.reshape(len(matrix), -1),
        sentences=texts,
        frames=frames,
        verbs=verbs,
        columns=reading.wide_columns(release),
        cases=Case.values,
        features=release.features,
        changes=CHANGES,
        marks=np.array(marks, str),
    )
    return file.getvalue()


def _readme(card: dict[str, Any]) -> str:
    context = {
        **card,
        "title": " ".join(card["title"].split()),
        "parameters": sorted(card["parameters"].items()),
        "citation": cards.citation(card),
    }
    return render_to_string("annotation/explore/data_card.md", context)


def _citation_file(card: dict[str, Any]) -> str:
    """Citation File Format 1.2. A JSON value is also a YAML value."""
    fields = {
        "cff-version": "1.2.0",
        "message": f"Please cite: {cards.citation(card)}",
        "type": "dataset",
        "title": card["title"],
        "authors": [{"name": name} for name in cards.creators_of(card) or ["anonymous"]],
        "version": card["version"],
        "date-released": card["date"],
        "license": card["licence"],
    }
    return "".join(
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items() if value
    )

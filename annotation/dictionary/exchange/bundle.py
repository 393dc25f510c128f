"""A release as one citable ZIP file: the table, a matrix, the data card and a citation."""

import html
import io
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

import numpy as np
from django.http import StreamingHttpResponse
from django.template.loader import render_to_string

from annotation.changes import CHANGES
from annotation.dictionary.exchange import cards, exporting
from annotation.dictionary.query import arrays
from annotation.models import VOTES, Case, Release
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.web.responses import attachment

TABLE, MATRIX, CARD = "dictionary.csv", "matrix.npz", "card.json"
_MARKUP = re.compile(r"[\\`*\[\]|~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_TYPES = {
    **dict.fromkeys((*CHANGES, "difficulty"), "float64"),
    **dict.fromkeys(("answers", "start", "end", *VOTES, exporting.EDITION), "int64"),
}
_HUB_LICENCES = {name: name.lower() for name in cards.LICENCES} | {"ODC-By-1.0": "odc-by", "ODbL-1.0": "odbl"}


class _Outlet(io.RawIOBase):
    """A buffer for what the archive has written, until that is sent."""

    def __init__(self) -> None:
        self.blocks: list[bytes] = []

    def write(self, block: Any) -> int:
        self.blocks.append(bytes(block))
        return len(block)

    def drain(self) -> bytes:
        blocks, self.blocks = self.blocks, []
        return b"".join(blocks)


def stream(release: Release, progress: Progress = SILENT) -> Iterator[bytes]:
    """Yield the bundle. Its members are undated, so the same release gives the same bytes."""
    outlet, checksum, table = _Outlet(), sha256(), exporting.export(release)
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        with archive.open(TABLE, "w") as member:
            for block in table.stream("csv", progress):
                checksum.update(block)
                member.write(block)
                yield outlet.drain()
        card = {**cards.describe(release), "sha256": checksum.hexdigest()}
        others = {
            "README.md": _readme(card, table.columns).encode(),
            CARD: json.dumps(card, ensure_ascii=False, indent=2, sort_keys=True).encode(),
            "CITATION.cff": _citation_file(card).encode(),
            MATRIX: _matrix(release),
        }
        for file, content in others.items():
            with archive.open(file, "w") as member:
                member.write(content)
        for info in archive.infolist():
            info.external_attr = 0o644 << 16
    yield outlet.drain()


def download(release: Release) -> StreamingHttpResponse:
    return attachment(f"{exporting.file_name(release)}.zip", stream(release), "application/zip")


def _matrix(release: Release) -> bytes:
    entries = arrays.of(release)
    shape = len(entries.sentence_ids), len(Case), len(release.features), len(CHANGES)
    matrix = np.full(shape, np.nan, np.float32)
    unsure, source = np.zeros(shape[:3], bool), np.full(shape[:3], -1, np.int32)
    cells = entries.sentence, entries.case, entries.feature
    matrix[cells], unsure[cells], source[cells] = entries.probabilities, entries.unsure, entries.source
    sentences = arrays.sentences(release)
    file = io.BytesIO()
    np.savez_compressed(
        file,
        matrix=matrix.reshape(len(matrix), -1),
        unsure=unsure.reshape(len(matrix), -1),
        source=source.reshape(len(matrix), -1),
        sources=entries.source_names,
        sentences=[sentence.text for sentence in sentences],
        frames=[sentence.frame for sentence in sentences],
        verbs=[sentence.verb for sentence in sentences],
        columns=exporting.wide_columns(release),
        cases=Case.values,
        features=release.features,
        changes=CHANGES,
        marks=np.array(release.mark_keys, str),
    )
    return file.getvalue()


def _readme(card: dict[str, Any], columns: Sequence[str]) -> str:
    """Return the bundle's README.

    Its front matter tells Hugging Face's `load_dataset` which file to read, and how.
    """
    context = {
        **card,
        **{name: _as_text(card[name]) for name in ("title", "version", "licence", "method", "sha256")},
        "notes": "\n".join(map(_as_text, card["notes"].splitlines())),
        "parameters": [
            (_as_text(name), _as_text(value)) for name, value in sorted(card["parameters"].items())
        ],
        "campaigns": [
            (_as_text(one["name"]), _as_text(one["method"]), one["complete"])
            for one in card.get("campaigns", [])
        ],
        "has_lean": any(one["method"] == "lean" for one in card.get("campaigns", [])),
        "citation": _as_text(cards.citation(card)),
        "columns": [(name, _TYPES.get(name, "string")) for name in columns],
        "hub_licence": _HUB_LICENCES.get(card["licence"]),
    }
    return render_to_string("annotation/dictionary/data_card.md", context)


def _as_text(typed: str) -> str:
    """Return one line that Markdown shows as it was typed, with no HTML, link or heading."""
    return _MARKUP.sub(r"\\\g<0>", html.escape(" ".join(typed.split()), quote=False))


def _citation_file(card: dict[str, Any]) -> str:
    """Write Citation File Format 1.2. A JSON value is also a YAML value."""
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

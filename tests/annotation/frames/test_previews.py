"""A preview reads only the start of a file, and must not take the cut for a fault."""

from functools import partial

import pytest

from annotation.apply import jobs
from annotation.dictionary.exchange import importing
from annotation.frames import frame_import
from kataribe.core import sources
from kataribe.core.imports import previews
from tests.annotation.anaphora.samples import TWINS, jwsc
from tests.annotation.dictionary.samples import SHARED
from tests.annotation.language.samples import CONLLU, KNP, TABLE

_PROBLEMS = partial(jobs.IMPORTERS["evaluate"].look, kind="evaluate")


@pytest.mark.parametrize(
    ("suffix", "content", "look"),
    [
        (".knp", KNP, frame_import.IMPORTER.look),
        (".conllu", CONLLU, frame_import.IMPORTER.look),
        (".csv", TABLE, frame_import.IMPORTER.look),
        (".csv", SHARED, importing.IMPORTER.look),
        (".txt", jwsc(TWINS[:2]), _PROBLEMS),
    ],
    ids=["knp", "conllu", "frames", "dictionary", "problems"],
)
def test_a_sound_file_is_previewed_wherever_it_is_cut(app, monkeypatch, suffix, content, look):
    file, size = sources.NamedPath(app.file(f"{content}\n" * 3, suffix), f"a{suffix}"), len(content.encode())
    for cut in range(size + 2, 2 * size, size // 20):
        monkeypatch.setattr(previews, "_START_BYTES", cut)
        assert previews.preview([file], look).excerpts[0].rows

import shutil

import pytest

from motifs.ranking import Encoders
from tests.motifs.ranking.samples import require_hub


def _prepared(encoders):
    if not all(encoder.is_ready() for encoder in encoders):
        require_hub()
    for encoder in encoders:
        encoder.prepare()
    return encoders


@pytest.fixture(scope="session")
def model_cache(request):
    """Kept between runs, since converting the multilingual model takes some seconds."""
    return request.config.cache.mkdir("encoders")


@pytest.fixture(scope="session")
def english(model_cache):
    return _prepared(Encoders(model_cache, multilingual=""))


@pytest.fixture(scope="session")
def both(model_cache):
    return _prepared(Encoders(model_cache))


@pytest.fixture
def folder(english, tmp_path):
    """The English model as a user's own folder."""
    source, graph = english.english.files.find()
    (tmp_path / "model").mkdir()
    shutil.copy(graph, tmp_path / "model" / "model.onnx")
    shutil.copy(source / "tokenizer.json", tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def offline():
    """These tests use real models, so the app's stand-in setting is left out."""

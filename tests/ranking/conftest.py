import shutil

import pytest

from kataribe.core.errors import InputError
from motifs.ranking import Encoders


def _prepared(encoders):
    try:
        for encoder in encoders:
            encoder.prepare()
    except InputError as error:
        if "could not be downloaded" not in str(error):
            raise
        pytest.skip(str(error))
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

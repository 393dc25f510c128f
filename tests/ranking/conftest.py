import pytest

from kataribe.core.errors import InputError
from motifs.ranking import Encoders


def _prepared(encoders):
    try:
        for encoder in encoders:
            encoder.prepare()
    except InputError as error:
        pytest.skip(str(error))
    return encoders


@pytest.fixture(scope="session")
def model_cache(request):
    """Kept between runs, since converting the multilingual model takes half a minute."""
    return request.config.cache.mkdir("encoders")


@pytest.fixture(scope="session")
def english(model_cache):
    return _prepared(Encoders(model_cache, multilingual=""))


@pytest.fixture(scope="session")
def both(model_cache):
    return _prepared(Encoders(model_cache))

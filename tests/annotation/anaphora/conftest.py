import pytest

from annotation.anaphora import Dictionary
from annotation.language import pipelines


@pytest.fixture(scope="session")
def ginza():
    if not pipelines.is_installed("ja"):
        pytest.skip("the ginza extra is not installed")


@pytest.fixture(scope="session")
def starter(ginza):
    return Dictionary.starter("ja")


@pytest.fixture(scope="session")
def english():
    if not pipelines.is_installed("en"):
        pytest.skip("spaCy's English parser is not installed")
    return Dictionary.starter("en")

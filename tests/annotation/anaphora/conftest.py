import pytest

from annotation.anaphora import Dictionary
from annotation.language import pipelines


@pytest.fixture(scope="session")
def ginza():
    if not pipelines.is_installed("ja"):
        pytest.skip("the ginza extra is not installed")


@pytest.fixture(scope="session")
def starter(ginza):
    return Dictionary.starter()

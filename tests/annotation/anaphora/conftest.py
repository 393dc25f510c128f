import pytest

from annotation.anaphora import Dictionary
from annotation.anaphora.parsing import parser


@pytest.fixture(scope="session")
def ginza():
    if not parser.is_installed():
        pytest.skip("the ginza extra is not installed")


@pytest.fixture(scope="session")
def starter(ginza):
    return Dictionary.starter()

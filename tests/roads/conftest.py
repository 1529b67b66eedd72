import functools

import pytest

import vereda
from tests.roads.sketch import Sketch


@pytest.fixture
def sketch(tmp_path):
    return functools.partial(Sketch, tmp_path)


@pytest.fixture(scope="session")
def town():
    return vereda.read_roads("town")

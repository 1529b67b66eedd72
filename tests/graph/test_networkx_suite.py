"""NetworkX's own tests of A*, from its installed package, with Vereda's functions in its place."""

import networkx as nx
import pytest
from networkx.algorithms.shortest_paths.tests import test_astar

import vereda


@pytest.fixture(autouse=True)
def vereda_in_its_place(monkeypatch):
    monkeypatch.setattr(nx, "astar_path", vereda.astar_path)
    monkeypatch.setattr(nx, "astar_path_length", vereda.astar_path_length)


class TestAStar(test_astar.TestAStar):
    pass

"""Batches on real maps: eight threads, and a local cluster of two worker processes."""

import itertools
import os
import random
import signal
import uuid
from collections import Counter

import numpy as np
import pytest
from distributed import LocalCluster

from tests.graph.samples import lattice_edges, outcome
from vereda import Graph, Grid, InputError, open_saved, watch_progress
from vereda.batch import run
from vereda.batch.cluster import connect

SIDE = 30
NODES = list(range(SIDE * SIDE))
PAIRS = list(zip(NODES[::4], random.Random(0).sample(NODES, 225), strict=True))


@pytest.fixture(scope="module")
def graph():
    return Graph.from_edges(lattice_edges(SIDE), directed=False).prepare()


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        connect(cluster.scheduler_address) as client,
    ):
        yield client


@pytest.mark.parametrize(
    "options", [{}, {"heuristic": "landmarks"}, {"algorithm": "bidirectional"}]
)
def test_eight_threads_give_the_answers_of_one(graph, options):
    alone = [outcome(graph.find_path(*pair, **options)) for pair in PAIRS]
    assert [*map(outcome, graph.find_paths(PAIRS, workers=8, **options))] == alone


def test_a_batch_of_paths_too_long_for_its_buffers():
    line = Graph.from_edges(itertools.pairwise(range(20_000))).prepare()
    pairs = [(start, 19_999 if start % 3 else 5) for start in range(100)]
    paths = [result.path for result in line.find_paths(pairs, workers=1)]
    assert paths == [list(range(start, goal + 1)) for start, goal in pairs]


def test_a_cluster_gives_the_same_answers(graph, client, tmp_path):
    graph.save(tmp_path / "graph.vereda")
    opened = open_saved(tmp_path / "graph.vereda")
    for options in ({}, {"heuristic": lambda node: 0}):
        results = opened.find_paths(PAIRS[:70], client=client, **options)
        assert [*map(outcome, results)] == [*map(outcome, graph.find_paths(PAIRS[:70], **options))]


def test_a_bad_pair_is_named_and_the_cluster_left_clean(graph, client):
    with pytest.raises(InputError, match=r"^pairs\[150\]: goal -1 "):
        graph.find_paths([*PAIRS[:150], (0, -1), *PAIRS, (0, -2)], client=client)
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "vereda" not in str(plugins)


class Arrival:
    """A node's name, which leaves a file named after each process that unpickles it."""

    def __init__(self, folder):
        self.folder = folder

    def __setstate__(self, state):
        vars(self).update(state)
        (self.folder / f"{os.getpid()} {uuid.uuid4()}").touch()


def test_the_map_goes_to_each_worker_once(client, tmp_path):
    graph = Graph.from_edges(lattice_edges(SIDE), nodes=[Arrival(tmp_path)])
    graph.cost_matrix(NODES, NODES[:5], client=client)
    arrivals = Counter(int(file.name.split()[0]) for file in tmp_path.iterdir())
    assert arrivals == dict.fromkeys(client.run(os.getpid).values(), 1)


def test_an_edited_grid_is_never_stale(client):
    grid, pair = Grid.from_text("...\n...", moves=4), ((0, 0), (0, 2))
    assert grid.find_paths([pair], client=client)[0].path.tolist() == [[0, 0], [0, 1], [0, 2]]
    grid.update({(0, 1): np.inf})
    assert grid.find_paths([pair], client=client)[0].cost == 4
    assert grid.cost_matrix(pair[:1], pair[1:], client=client).tolist() == [[4]]


def test_a_matrix_survives_a_killed_worker(graph, client, monkeypatch):
    monkeypatch.setattr(run, "_SECONDS_BEFORE_PROGRESS", 0)
    sources = NODES * 4
    victims = [next(iter(client.run(os.getpid).values()))]

    def kill_midway(_task, done, total):
        if victims and 0 < done < total:
            os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

    with watch_progress(kill_midway):
        matrix = graph.cost_matrix(sources, NODES, client=client)
    assert not victims
    np.testing.assert_array_equal(matrix, graph.cost_matrix(sources, NODES, workers=1))


def test_what_is_not_a_cluster_is_refused(graph):
    with pytest.raises(InputError, match=r"must be a distributed\.Client"):
        graph.cost_matrix([0], [1], client="scheduler")
    with pytest.raises(InputError, match="Cannot reach a Dask scheduler"), connect("nonsense://"):
        pass

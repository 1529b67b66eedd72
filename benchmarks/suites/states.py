"""The plain-Python algorithms: against NetworkX, queue against queue, and their peak memory."""

import math
import random
import tracemalloc
from functools import partial
from statistics import geometric_mean

import networkx as nx
import numpy as np

import vereda
from benchmarks.harness import Bench, each, race, show
from vereda.formats.scenario import read_scenario

MAPS = ("den520d", "brc202d", "random512-20-0")
ROOT_2 = math.sqrt(2)


def run(bench: Bench) -> None:
    against_networkx(bench)
    queues(bench)
    peak_memory(bench)


def against_networkx(bench: Bench) -> None:
    """Each has the same edges ready in its own form: a networkx graph, or lists of steps."""
    rows, ratios = [], []
    for name in ("arena",) if bench.quick else MAPS:
        graph, queries = movingai_graph(bench, name)
        edges = dict(graph.adjacency())
        lists = {cell: weighted(edges, cell) for cell in graph}
        contenders = {
            "networkx": partial(nx.astar_path, graph, heuristic=octile),
            "vereda": partial(astar, lambda cell, lists=lists: lists[cell]),
            "through networkx": partial(astar, partial(weighted, edges)),
        }
        for query in queries:
            cost = nx.path_weight(graph, contenders["networkx"](*query), "weight")
            assert math.isclose(contenders["vereda"](*query).cost, cost), (name, query)
        seconds = race({label: each(call, queries) for label, call in contenders.items()})
        ratios.append(seconds["networkx"] / seconds["vereda"])
        rows.append((name, *(1000 * lap for lap in seconds.values()), ratios[-1]))
    show(
        "A* with Python callables, ms a query",
        ["Map", "networkx astar_path", "Vereda", "Vereda on the networkx graph", "Speed-up"],
        rows,
    )
    bench.target("vereda.find_path against networkx astar_path", geometric_mean(ratios), 1)


def movingai_graph(bench: Bench, name: str) -> tuple[nx.Graph, list]:
    file = bench.data / "movingai" / f"{name}.map"
    cells = [tuple(cell) for cell in np.argwhere(~vereda.read_grid(file).walls).tolist()]
    graph = nx.Graph()
    graph.add_nodes_from(cells)
    for row, col in cells:
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
            to = (row + down, col + right)
            if to in graph and (row + down, col) in graph and (row, col + right) in graph:
                graph.add_edge((row, col), to, weight=math.hypot(down, right))
    queries = [(query.start, query.goal) for query in read_scenario(f"{file}.scen").queries]
    return graph, random.Random(0).sample(queries, 3 if bench.quick else 20)


def weighted(edges, cell):
    return [(neighbour, attributes["weight"]) for neighbour, attributes in edges[cell].items()]


def octile(cell, goal):
    rows, cols = abs(cell[0] - goal[0]), abs(cell[1] - goal[1])
    return rows + cols + (ROOT_2 - 2) * min(rows, cols)


def astar(successors, start, goal):
    return vereda.find_path(start, goal, successors, heuristic=lambda cell: octile(cell, goal))


def queues(bench: Bench) -> None:
    """Dijkstra over a whole graph. In the last, every edge lowers a key: the best case for one."""
    rng = random.Random(0)
    sparse, dense = (500, 30) if bench.quick else (50_000, 700)
    graphs = {
        "sparse, random": [
            [(rng.randrange(sparse), rng.random()) for _ in range(6)] for _ in range(sparse)
        ],
        "complete, random": [[(to, rng.random()) for to in range(dense)] for _ in range(dense)],
        "every edge improves": [
            [(to, 2.0 * (to - state) - 1) for to in range(state + 1, dense)]
            for state in range(dense)
        ],
    }
    rows = []
    for name, steps in graphs.items():
        floods = {
            queue: partial(vereda.find_path, 0, -1, steps.__getitem__, queue=queue)
            for queue in ("binary", "fibonacci")
        }
        binary, fibonacci = race({q: each(flood, [()]) for q, flood in floods.items()}).values()
        result = floods["binary"]()
        lowered = result.generated - result.expanded
        times = (1000 * binary, 1000 * fibonacci, fibonacci / binary)
        rows.append((name, result.expanded, lowered, *times))
    header = ["Graph", "Expanded", "Keys lowered", "Binary", "Fibonacci", "Fibonacci / binary"]
    show("Open lists, ms a search", header, rows)


def peak_memory(bench: Bench) -> None:
    """An endless binary tree with no heuristic, where A* holds twice as much at each depth."""
    searches = ({"algorithm": "astar"}, {"algorithm": "ida"}, {"max_nodes": 100})
    rows = [
        (depth, *(peak_bytes(depth, keywords) // 1000 for keywords in searches))
        for depth in ((6, 8) if bench.quick else (8, 12, 16))
    ]
    show("Peak memory, kB", ["Depth of the goal", "A*", "IDA*", "SMA*, 100 nodes"], rows)


def peak_bytes(depth: int, keywords: dict) -> int:
    tracemalloc.start()
    result = vereda.find_path(
        1, 3 << (depth - 1), lambda number: [(2 * number, 1), (2 * number + 1, 1)], **keywords
    )
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.cost == depth
    return peak

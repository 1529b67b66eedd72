"""Small maps, short trips and options: what a call costs when the search is almost nothing."""

import math
import random

import networkx as nx
import numpy as np
import tcod.path

import vereda
from benchmarks import grid_peers
from benchmarks.harness import Bench, each, race, show_times
from vereda.grid.generate import generate_grid

TRIPS = 200
SHORT = (4, 14)  # the cost of a trip, in cells
HOPS = 4
OPTIONS = {
    "max_expansions": {"max_expansions": 10_000},
    "time_limit": {"time_limit": 0.5},
    "max_cost": {"max_cost": 100},
    "weight": {"weight": 1.5},
    "closest": {"closest": True},
    "tolerance": {"tolerance": 1.5},
}


def run(bench: Bench) -> None:
    rounds, grids = 2 if bench.quick else 15, _grids(bench)
    times = [race(_grid_contenders(walls), rounds) for walls in grids.values()]
    show_times("Small grids: microseconds a call, path included", grids, times, 1e6)
    bench.ratio("plain query / tcod", times, "tcod", "plain", 1.5)
    for name in (*OPTIONS, "two goals", "search().run()"):
        bench.ratio(f"{name} / the plain query", times, "plain", name, 0.5)
    bench.ratio("array to path / tcod", times, "tcod, array to path", "array to path", 1 / 3)

    edits = [bench.beside_baseline(time_edits, walls.tolist(), rounds) for walls in grids.values()]
    show_times("Small grids: microseconds a change", grids, edits, 1e6)
    for name in ("update", "block and remove") if bench.baseline else ():
        bench.ratio(f"{name} / the baseline", edits, f"{name}, baseline", name, 5)

    graphs = _graphs()
    times = [race(_graph_contenders(*graph), rounds) for graph in graphs.values()]
    show_times("Small graphs: microseconds a call, path included", graphs, times, 1e6)
    times = [{"best": min(t["nx.astar_path"], t["nx.shortest_path"]), **t} for t in times]
    bench.ratio("Graph.find_path / NetworkX's best", times, "best", "Graph.find_path", 2)
    bench.ratio("astar_path / NetworkX's", times, "nx.astar_path", "vereda.astar_path", 1)


def _grids(bench: Bench) -> dict[str, np.ndarray]:
    sizes = {"scattered": (20, 20), "caves": (40, 60), "looped_maze": (61, 61)}
    grids = {f"{kind} {r}x{c}": generate_grid(kind, r, c) for kind, (r, c) in sizes.items()}
    grids["caves 100x100"] = generate_grid("caves", 100, 100, seed=1)
    for file in ("movingai/arena.map", "mapf/random-32-32-20.map", "mapf/room-64-64-8.map"):
        grids[file.split("/")[1].removesuffix(".map")] = vereda.read_grid(bench.data / file)
    return {name: np.array(grid.walls) for name, grid in grids.items()}


def _short_trips(grid) -> list[tuple]:
    """A start, and two goals that are each a short way from it."""
    chance, cells, trips = random.Random(0), np.argwhere(~grid.walls).tolist(), []
    while len(trips) < TRIPS:
        start = tuple(chance.choice(cells))
        near = [
            cell for cell, cost in grid.movement_range(start, SHORT[1]).items() if cost >= SHORT[0]
        ]
        if len(near) > 1:
            trips.append((start, *chance.sample(sorted(near), 2)))
    return trips


def _grid_contenders(walls):
    grid, costs = vereda.Grid.from_walls(walls), (~walls).astype(np.int8)
    trips, finder = _short_trips(grid), tcod.path.AStar(costs, diagonal=grid_peers.ROOT_TWO)
    find = grid.find_path

    def with_options(options):
        return lambda start, goal, _: find(start, goal, **options).path

    calls = {
        "plain": lambda start, goal, _: find(start, goal).path,
        "tcod": lambda start, goal, _: finder.get_path(*start, *goal),
        **{name: with_options(options) for name, options in OPTIONS.items()},
        "two goals": lambda start, goal, other: find(start, [goal, other]).path,
        "search().run()": lambda start, goal, _: grid.search(start, goal).run().path,
        "array to path": lambda start, goal, _: (
            vereda.Grid.from_walls(walls).find_path(start, goal).path
        ),
        "tcod, array to path": lambda start, goal, _: tcod.path.AStar(
            costs, diagonal=grid_peers.ROOT_TWO
        ).get_path(*start, *goal),
    }
    for name, call in calls.items():
        assert all(len(call(*trip)) for trip in trips), name
    return {name: each(call, trips) for name, call in calls.items()}


def time_edits(walls: list, rounds: int) -> dict[str, float]:
    """On a grid that has been asked often, and so has all its tables to keep up."""
    grid = vereda.Grid.from_walls(walls)
    trips = _short_trips(grid)
    for start, goal, _ in trips:
        grid.find_path(start, goal)
    updates = [({cell: cost},) for cell, *_ in trips for cost in (math.inf, 1)]
    contenders = {
        "update": each(grid.update, updates),
        "block and remove": each(lambda cell, *_: grid.block(cell).remove(), trips),
    }
    return race(contenders, rounds)


def _graphs() -> dict[str, tuple]:
    """Each with a heuristic for NetworkX, or None. Where there is one, the nodes have positions."""
    chance, graphs = random.Random(0), {}
    for side in (5, 20, 50):
        streets = nx.grid_2d_graph(side, side)
        nx.set_edge_attributes(
            streets, {edge: chance.randint(1, 9) for edge in streets.edges}, "weight"
        )
        graphs[f"streets, {side * side:,} nodes"] = streets, None
        towns = nx.random_geometric_graph(side * side, 1.6 / side, seed=side)
        places = nx.get_node_attributes(towns, "pos")
        for one, other, road in towns.edges(data=True):
            road["weight"] = math.dist(places[one], places[other]) * chance.uniform(1, 1.4)
        graphs[f"towns, {side * side:,} nodes"] = towns, _straight_line(places)
    return graphs


def _straight_line(places):
    return lambda node, goal: math.dist(places[node], places[goal])


def _graph_contenders(network, heuristic):
    chance, graph, trips = random.Random(0), vereda.Graph.from_networkx(network), []
    while len(trips) < TRIPS:
        start = chance.choice(list(network))
        hops = nx.single_source_shortest_path_length(network, start, HOPS)
        if near := [node for node, count in hops.items() if count > 1]:
            trips.append((start, chance.choice(near)))
    calls = {
        "Graph.find_path": lambda start, goal: graph.find_path(start, goal).path,
        "vereda.astar_path": lambda start, goal: vereda.astar_path(network, start, goal, heuristic),
        "nx.astar_path": lambda start, goal: nx.astar_path(network, start, goal, heuristic),
        "nx.shortest_path": lambda start, goal: nx.shortest_path(network, start, goal, "weight"),
    }
    for trip in trips:
        costs = [nx.path_weight(network, call(*trip), "weight") for call in calls.values()]
        np.testing.assert_allclose(costs, costs[-1])
    return {name: each(call, trips) for name, call in calls.items()}

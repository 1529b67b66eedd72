"""Random small towns with tangled restrictions, against a search that remembers every turn."""

import heapq
import math
import random
from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest

from tests.roads.inspector import metres

SIDE = 4
LONGEST_RULE = 4


def random_town(sketch, rng):
    """Each way is one hop. Returns the map, its legal hops and its rules as runs of nodes."""
    cells = [(x, y) for x in range(SIDE) for y in range(SIDE)]
    town = sketch(
        {
            n: (100 * x + rng.uniform(0, 60), 100 * y + rng.uniform(0, 60))
            for n, (x, y) in enumerate(cells, 1)
        }
    )
    ways, hops = {}, {node: [] for node in town.points}
    for a, (x, y) in enumerate(cells, 1):
        for b in [a + 1] * (y < SIDE - 1) + [a + SIDE] * (x < SIDE - 1):
            if rng.random() < 0.9:
                oneway = rng.choice(["no"] * 6 + ["yes", "-1"])
                ways[a, b] = ways[b, a] = town.way(a, b, oneway=oneway)
                hops[a] += [b] * (oneway != "-1")
                hops[b] += [a] * (oneway != "yes")
    rules = []
    while len(rules) < 16:
        run = list(rng.choice(sorted(ways)))
        for _ in range(rng.randrange(1, LONGEST_RULE)):
            run += rng.sample(hops[run[-1]], min(1, len(hops[run[-1]])))
        if len(run) > 2 and (len(set(run)) == len(run) or len(run) == 3):
            only = rng.random() < 0.25
            first, *via, last = (ways[hop] for hop in pairwise(run))
            rng.shuffle(via)
            value = ("only_" if only else "no_") + ("u_turn" if first == last else "left_turn")
            town.restrict(value, first, via or run[1], last)
            rules.append((only, tuple(run)))
    return town, hops, rules


def breaks(trail, rules):
    """Whether the last hop of `trail` breaks a rule."""
    for only, run in rules:
        if not only and trail[-len(run) :] == run:
            return True
        for size in range(2, len(run)) if only else ():
            if trail[-size - 1 : -1] == run[:size] and trail[-1] != run[size]:
                return True
    return False


def cheapest(town, hops, rules, start, u_turns_anywhere):
    costs, seen, queue = {}, set(), [(0.0, (start,))]
    while queue:
        cost, trail = heapq.heappop(queue)
        if trail in seen:
            continue
        seen.add(trail)
        here = trail[-1]
        costs.setdefault(here, cost)
        legal = [node for node in hops[here] if not breaks((*trail, node), rules)]
        for node in legal:
            if u_turns_anywhere or trail[-2:-1] != (node,) or legal == [node]:
                step = metres(town.points[here], town.points[node])
                heapq.heappush(queue, (cost + step, (*trail, node)[-LONGEST_RULE:]))
    return costs


@pytest.mark.parametrize("profile", ["car", "bike"])
@pytest.mark.parametrize("seed", range(12))
def test_every_pair(sketch, seed, profile):
    town, hops, rules = random_town(sketch, random.Random(seed))
    roads = town.roads(profile)
    assert roads.counts.dropped_restrictions == 0
    roads.snap_limit = 0.001  # so that no end is moved
    nodes = [node for node in hops if hops[node] or any(node in heads for heads in hops.values())]
    points = [town.points[node] for node in nodes]
    trees = [cheapest(town, hops, rules, node, profile == "bike") for node in nodes]
    expected = np.array([[tree.get(node, math.inf) for node in nodes] for tree in trees])
    assert np.isfinite(expected).sum() > 2 * len(nodes)
    for _ in ("plain", "prepared"):
        routes = [roads.find_path(a, b) for a in points for b in points]
        np.testing.assert_allclose([r.distance for r in routes], expected.ravel(), atol=1e-5)
        np.testing.assert_allclose(roads.cost_matrix(points, points), expected, atol=1e-5)
        for path in (tuple(route.path) for route in routes):
            assert all(b in hops[a] for a, b in pairwise(path))
            assert not any(breaks(path[: end + 1], rules) for end in range(len(path)))
        roads.prepare()


@pytest.mark.parametrize("seed", range(30))
def test_private_roads_serve_what_lies_behind_them_and_are_no_short_cut(sketch, seed):
    rng, grid = random.Random(seed), nx.grid_2d_graph(5, 5)
    number = {cell: index for index, cell in enumerate(grid, 1)}
    town = sketch({number[x, y]: (100 * x + rng.uniform(0, 60), 100 * y) for x, y in grid})
    every, public = nx.DiGraph(), nx.DiGraph()
    for edge in rng.sample(sorted(grid.edges), 34):
        a, b = rng.sample([number[cell] for cell in edge], 2)
        is_private, is_one_way = rng.random() < 0.25, rng.random() < 0.35
        town.way(a, b, access="private" if is_private else None, oneway=str(is_one_way))
        for graph in (every,) if is_private else (every, public):
            hops = [(a, b)] if is_one_way else [(a, b), (b, a)]
            graph.add_edges_from(hops, weight=metres(town.points[a], town.points[b]))
    roads = town.roads("bike")
    roads.snap_limit = 0.001
    groups = nx.strongly_connected_components(public)
    core = max(groups, key=lambda group: public.subgraph(group).to_undirected().size("weight"))
    linked = sorted(next(g for g in nx.strongly_connected_components(every) if g >= core))
    points = [town.points[node] for node in linked]
    costs = roads.cost_matrix(points, points)
    assert np.isfinite(costs).all()
    lengths = dict(nx.all_pairs_dijkstra_path_length(public))
    for a, b in product(core, core):
        assert costs[linked.index(a), linked.index(b)] == pytest.approx(lengths[a][b], abs=1e-5)

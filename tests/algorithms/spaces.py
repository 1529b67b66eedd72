"""Seeded spaces, and their true costs by SciPy."""

import math
import random
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from vereda import CATALOGUE

GENERAL = [name for name, algorithm in CATALOGUE.items() if not algorithm.grid_only]
EXACT = [name for name in GENERAL if CATALOGUE[name].guarantee == "optimal"]

COSTS = {
    "equal": lambda rng: 2,
    "whole": lambda rng: rng.randint(1, 4),
    "zeros": lambda rng: rng.choice([0, 0, 1, 2]),
    "real": lambda rng: rng.uniform(0.01, 3),
    "rounded ties": lambda rng: rng.choice([0.1, 0.2, 0.3, math.sqrt(2)]),
}


@dataclass(frozen=True)
class Place:
    """A state that has no order."""

    number: int


class Space:
    """A directed graph given as {(tail, head): cost}."""

    def __init__(self, edges):
        self.edges = edges

    def successors(self, state):
        return [(head, cost) for (tail, head), cost in self.edges.items() if tail == state]

    def predecessors(self, state):
        return [(tail, cost) for (tail, head), cost in self.edges.items() if head == state]

    def costs_from(self, state):
        return true_costs(self.edges, state)

    def costs_to(self, state):
        return true_costs({(head, tail): cost for (tail, head), cost in self.edges.items()}, state)

    def assert_walks(self, result, start, goal):
        assert (result.path[0], result.path[-1]) == (start, goal)
        walked = sum(self.edges[step] for step in pairwise(result.path))
        assert result.cost == pytest.approx(walked, rel=1e-12)


def true_costs(edges, source):
    """{state: least cost from source}, for the states that it reaches."""
    states = list(dict.fromkeys([source, *(state for edge in edges for state in edge)]))
    numbers = {state: number for number, state in enumerate(states)}
    ends = np.array([[numbers[state] for state in edge] for edge in edges], np.int32).reshape(-1, 2)
    matrix = csr_array((list(map(float, edges.values())), ends.T), shape=(len(states),) * 2)
    costs = dijkstra(matrix, indices=0)
    return {
        state: cost for state, cost in zip(states, costs.tolist(), strict=True) if cost < np.inf
    }


class RandomCase(Space):
    """A random query whose heuristics are admissible and, as a rule, not consistent."""

    def __init__(self, seed, costs, most_states=14):
        rng = random.Random(f"{seed} {costs}")
        places = [Place(number) for number in range(rng.randint(1, most_states))]
        pairs = [rng.choices(places, k=2) for _ in range(int(len(places) * rng.uniform(1, 4)))]
        super().__init__({tuple(pair): COSTS[costs](rng) for pair in pairs})
        self._out = {place: Space.successors(self, place) for place in places}
        self.successors = self._out.__getitem__
        self.start, self.goal = rng.choices(places, k=2)
        to_goal = self.costs_to(self.goal)
        self.optimum = to_goal.get(self.start, math.inf)
        self.heuristic = _guesses(rng, places, to_goal)
        self.reverse_heuristic = _guesses(rng, places, self.costs_from(self.start))
        self.query = (self.start, self.goal, self.successors)


def _guesses(rng, places, truth):
    return {
        place: truth[place] * rng.choice([0, 1, 1, rng.random(), -1])
        if place in truth
        else rng.choice([0, 7, math.inf])
        for place in places
    }.__getitem__


def needs(algorithm, predecessors, max_nodes=10_000):
    """The keywords without which `algorithm` does not run."""
    extra = {"max_nodes": max_nodes} if "max_nodes" in CATALOGUE[algorithm].options else {}
    return {"algorithm": algorithm, "predecessors": predecessors, **extra}


def grid_steps(rows, diagonal=None):
    """Successors on rows of '.' and '#'. With a diagonal cost, corners may be cut."""
    moves = [(0, 1, 1), (1, 0, 1), (0, -1, 1), (-1, 0, 1)]
    if diagonal:
        moves += [(down, right, diagonal) for down in (1, -1) for right in (1, -1)]
    free = {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "."}

    def successors(cell):
        steps = (((cell[0] + down, cell[1] + right), cost) for down, right, cost in moves)
        return [step for step in steps if step[0] in free]

    return successors


def octile(a, b):
    short, long = sorted((abs(a[0] - b[0]), abs(a[1] - b[1])))
    return long + (math.sqrt(2) - 1) * short

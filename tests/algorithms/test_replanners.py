"""D* and D* Lite against a fresh Dijkstra. VEREDA_SEQUENCES sets how many drives are made."""

import math
import os
import random
from collections import Counter, defaultdict
from functools import partial

import pytest

import vereda
from tests.algorithms.spaces import COSTS, Place, Space, octile
from vereda import DStar, DStarLite, InputError

SEQUENCES = int(os.environ.get("VEREDA_SEQUENCES", "150"))
planners = pytest.mark.parametrize("planner_class", [DStar, DStarLite])


class World(Space):
    """A graph that changes, and tells its planners."""

    def __init__(self, edges):
        super().__init__({})
        self._out, self._in = defaultdict(dict), defaultdict(dict)
        self.planners = []
        self.change(edges)

    def successors(self, state):
        return self._out[state].items()

    def predecessors(self, state):
        return self._in[state].items()

    def change(self, costs):
        """A cost of None removes an edge; inf leaves it listed, but closed."""
        for (tail, head), cost in costs.items():
            self.edges[tail, head] = self._out[tail][head] = self._in[head][tail] = cost
            if cost is None:
                del self._out[tail][head], self._in[head][tail]
            if cost in (None, math.inf):
                del self.edges[tail, head]
        for planner in self.planners:
            planner.update(costs)

    def planner(self, planner_class, start, goal, **keywords):
        self.planners.append(
            planner_class(start, goal, self.successors, self.predecessors, **keywords)
        )
        return self.planners[-1]


def lattice(rows, cols):
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    near = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
    pairs = [(a, (a[0] + down, a[1] + right)) for a in cells for down, right in near]
    return cells, [(a, b) for a, b in pairs if 0 <= b[0] < rows and 0 <= b[1] < cols]


def random_layout(rng):
    """States, the pairs that may be edges, a draw of a pair's cost, and a distance."""
    draw = rng.choice(list(COSTS.values()))
    kind = rng.randrange(3)
    if kind == 0:
        cells, pairs = lattice(rng.randint(2, 6), rng.randint(2, 6))
        return cells, pairs, lambda pair: octile(*pair) * rng.choice([1, 1, 1, 3]), octile
    places = [Place(number) for number in range(rng.randint(2, 16))]
    pairs = [tuple(rng.choices(places, k=2)) for _ in range(len(places) * rng.randint(2, 5))]
    if kind == 1:
        return places, pairs, lambda pair: draw(rng), None
    # Places on a line, often at one spot: zero-cost cycles, and distances that round.
    spots = {place: rng.randrange(6) * 0.1 for place in places}

    def distance(a, b):
        return abs(spots[a] - spots[b])

    return places, pairs, lambda pair: distance(*pair) + rng.choice([0, 0, draw(rng)]), distance


def drive(seed, seen):
    rng = random.Random(seed)
    states, pairs, cost_of, distance = random_layout(rng)
    world = World({pair: cost_of(pair) for pair in pairs if rng.random() < 0.8})
    here, goal = rng.choices(states, k=2)
    world.planner(DStar, here, goal)
    world.planner(DStarLite, here, goal, distance=distance)
    doors = [pair for pair in pairs if pair[1] == goal]
    last_optimum = None
    for _ in range(14):
        optimum = world.costs_to(goal).get(here, math.inf)
        for planner in world.planners:
            if rng.random() < 0.15:
                planner.plan(max_expansions=rng.randrange(6))
                continue  # The next changes meet a repair half done.
            if rng.random() < 0.15 and 0 < optimum < math.inf:
                assert planner.plan(max_cost=optimum * 0.99).reason == "max_cost", seed
            result = planner.plan(max_cost=rng.choice([None, optimum]), max_expansions=10_000)
            assert result.cost == pytest.approx(optimum, rel=1e-12), (seed, planner.name)
            assert result.status == ("found" if optimum < math.inf else "unreachable"), seed
            if result:
                world.assert_walks(result, here, goal)
            seen["plans"] += 1
        seen["cut off"] += last_optimum is not None and last_optimum < optimum == math.inf
        seen["joined again"] += last_optimum == math.inf > optimum
        last_optimum = optimum

        moves = [state for state, cost in world.successors(here) if cost < math.inf]
        here = rng.choice(moves if moves and rng.random() < 0.8 else states)
        for planner in world.planners:
            planner.move_to(here)
        action = rng.random()
        if action < 0.12:
            world.change(dict.fromkeys(doors))
        elif action < 0.4:
            world.change({pair: cost_of(pair) for pair in doors})
        for pair in rng.sample(pairs, rng.randrange(1 + len(pairs) // 3)):
            world.change({pair: rng.choice([None, math.inf, *[cost_of(pair)] * 3])})


def test_every_plan_equals_a_fresh_dijkstra():
    seen = Counter()
    for seed in range(SEQUENCES):
        drive(seed, seen)
    print(f"{SEQUENCES} sequences: {dict(seen)}")
    assert min(seen["cut off"], seen["joined again"]) > SEQUENCES


@planners
def test_a_zero_cost_cycle_does_not_outlive_its_exit(planner_class):
    world = World({("a", "b"): 0, ("b", "a"): 0, ("b", "goal"): 1})
    planner = world.planner(planner_class, "a", "goal")
    assert planner.plan().path == ["a", "b", "goal"]
    world.change({("b", "goal"): None})
    assert planner.plan().status == "unreachable"
    world.change({("a", "goal"): 5})
    assert planner.plan().cost == 5


@pytest.mark.parametrize("planner_class", [DStar, partial(DStarLite, distance=octile)])
def test_a_repair_near_the_agent_is_small(planner_class):
    _, pairs = lattice(25, 25)
    world = World({pair: octile(*pair) for pair in pairs})
    planner = world.planner(planner_class, (0, 0), (24, 12))
    first = planner.plan()
    assert planner.plan().expanded == 0
    world.change({pair: None for pair in pairs if pair[1] == first.path[2]})
    repair = planner.plan()
    assert first.path[2] not in repair.path
    assert repair.expanded < first.expanded / 8


@planners
def test_budgets_resume_and_the_trace_counts(planner_class):
    world = World({(n, n + 1): 1 for n in range(5)})
    planner = world.planner(planner_class, 0, 5)
    assert planner.plan(time_limit=0).reason == "time_limit"
    results = [planner.plan(max_expansions=2, trace=True) for _ in range(3)]
    assert [result.reason for result in results] == ["max_expansions", "max_expansions", None]
    expanded = [(e.state, e.g) for r in results for e in r.trace if e.kind == "expanded"]
    assert expanded == [(5 - cost, cost) for cost in range(6)]
    assert (results[-1].cost, results[-1].guarantee) == (5, vereda.Guarantee.OPTIMAL)


@planners
def test_parallel_edges_count_at_their_cheapest(planner_class):
    costs = [3, 1, 2]

    def steps(origin, to):
        return lambda state: [(to, cost) for cost in costs if state == origin]

    planner = planner_class("a", "b", steps("a", "b"), steps("b", "a"))
    assert planner.plan().cost == 1
    costs.remove(1)
    planner.update([("a", "b")])
    assert planner.plan().cost == 2


@planners
def test_an_unreported_change_on_the_path_is_an_error_and_then_mended(planner_class):
    world = World({("a", "b"): 1, ("b", "c"): 1, ("a", "c"): 5})
    planner = world.planner(planner_class, "a", "c")
    planner.plan()
    world.planners.clear()
    world.change({("b", "c"): None})
    with pytest.raises(InputError, match=r"steps from 'b'.*update\(\)"):
        planner.plan()
    assert planner.plan().path == ["a", "c"]


@planners
def test_bad_input_loses_nothing(planner_class):
    world = World({("a", "b"): 1, ("b", "c"): 1})
    planner = world.planner(planner_class, "a", "c")
    planner.plan()
    for edges in (("a", "b"), [("a", "b", 3)], [(["a"], "b")], 7):
        with pytest.raises(InputError, match="edge"):
            planner.update(edges)
    with pytest.raises(InputError, match="not hashable"):
        planner.move_to(["b"])
    world.change({("b", "c"): -1})
    with pytest.raises(InputError, match="cost -1"):
        planner.plan()
    world.change({("b", "c"): 4})
    assert planner.plan().cost == 5


@pytest.mark.parametrize("value", [math.nan, math.inf, None])
def test_a_distance_must_be_a_finite_number(value):
    planner = World({(0, 1): 1}).planner(DStarLite, 0, 1, distance=lambda a, b: value)
    with pytest.raises(InputError, match="distance"):
        planner.plan()

"""IDA* and SMA*."""

import math
import random
import tracemalloc

import pytest

import vereda
from tests.algorithms.spaces import COSTS, RandomCase, Space, grid_steps, needs


def best_within(space, start, goal, states):
    """The least cost of a path of at most so many states, by Bellman and Ford."""
    costs = {start: 0}
    for _ in range(states - 1):
        before = costs.copy()
        for (tail, head), cost in space.edges.items():
            if before.get(tail, math.inf) + cost < costs.get(head, math.inf):
                costs[head] = before[tail] + cost
    return costs.get(goal, math.inf)


def most_held(trace):
    held = most = 0
    for event in trace:
        held += {"opened": 1, "forgotten": -1}.get(event.kind, 0)
        most = max(most, held)
    return most


@pytest.mark.parametrize("costs", COSTS)
def test_sma_finds_the_best_path_that_fits_and_claims_no_more(costs):
    squeezed = 0
    for seed in range(120):
        case = RandomCase(seed, costs, most_states=20)
        # With no path to find it tries every one that fits, which soon takes long.
        for max_nodes in (1, 2, 3, 4, 5, 7, 10) if case.optimum < math.inf else (1, 2, 3, 4):
            heuristic = case.heuristic if seed % 3 else None
            result = vereda.find_path(
                *case.query, heuristic=heuristic, max_nodes=max_nodes, trace=True
            )
            assert most_held(result.trace) <= max_nodes
            assert result.cost == pytest.approx(best_within(case, case.start, case.goal, max_nodes))
            if result:
                case.assert_walks(result, case.start, case.goal)
                assert (
                    result.guarantee == "none" or result.cost <= result.bound * case.optimum + 1e-9
                )
                squeezed += result.expanded > max_nodes
            elif case.optimum < math.inf:
                assert (result.status, result.reason) == ("stopped", "max_nodes")
    assert squeezed > 40


def test_sma_is_optimal_among_many_equal_paths_in_the_least_memory():
    for seed in range(60):
        rng = random.Random(seed)
        rows = ["".join(rng.choices(".#", [5, 1], k=5)) for _ in range(4)]
        steps = grid_steps(rows)
        best = vereda.find_path((0, 0), (3, 4), steps, algorithm="bfs")
        for spare in (0, 2, 6) if best else ():
            result = vereda.find_path(
                (0, 0),
                (3, 4),
                steps,
                heuristic=lambda cell: 7 - sum(cell) if cell[0] % 2 else 0,
                max_nodes=len(best.path) + spare,
            )
            assert (result.cost, result.guarantee) == (best.cost, "optimal")


def test_sma_says_when_memory_hid_the_optimum():
    space = Space({(0, 3): 6} | {(n, n + 1): 1 for n in range(3)})
    results = [vereda.find_path(0, 3, space.successors, max_nodes=size) for size in (1, 3, 4)]
    assert [(result.cost, result.guarantee) for result in results] == [
        (math.inf, "none"),
        (6, "bounded"),
        (3, "optimal"),
    ]


def test_sma_forgets_the_worst_leaf_and_keeps_its_value():
    edges = {("S", "A"): 1, ("S", "B"): 2, ("S", "C"): 3, ("A", "G"): 9, ("B", "G"): 4}
    result = vereda.find_path("S", "G", Space(edges).successors, max_nodes=3, trace=True)
    forgotten = [(event.state, event.f) for event in result.trace if event.kind == "forgotten"]
    assert (forgotten, result.cost) == ([("A", 10), ("C", math.inf)], 6)


def test_sma_holds_no_more_states_than_it_may():
    class Counted(int):
        alive = most = 0

        def __init__(self, number):
            Counted.alive += 1
            Counted.most = max(Counted.most, Counted.alive)

        def __del__(self):
            Counted.alive -= 1

    def halves(number):
        return ((Counted(2 * number + bit), 1) for bit in (0, 1))

    assert vereda.find_path(1, 1023, halves, max_nodes=25).cost == 9
    assert Counted.most <= 25 + 3  # The successors of one state pass through its hands.


def test_sma_notices_successors_that_change():
    rng = random.Random(0)
    with pytest.raises(vereda.InputError, match="changed between two calls"):
        vereda.find_path(0, 50, lambda n: rng.sample([(n + 1, 1), (n + 2, 1)], 2), max_nodes=99)


def test_ida_ends_on_a_large_cyclic_space_with_no_path():
    steps = grid_steps(["." * 12 + "#."] * 12)
    result = vereda.find_path((0, 0), (0, 13), steps, algorithm="ida", max_expansions=50_000)
    assert result.status == "unreachable"


def test_ida_is_not_quadratic_on_real_costs():
    def branches(number):
        return [
            (child, random.Random(child).uniform(1, 2)) for child in (2 * number, 2 * number + 1)
        ]

    query = (1, 1500, branches)
    best, result = vereda.find_path(*query), vereda.find_path(*query, algorithm="ida")
    assert result.cost == best.cost
    assert best.expanded > 1000
    assert result.expanded < 15 * best.expanded


def test_ida_does_not_overshoot_after_a_corridor():
    def corridor_then_tree(number):
        return [(number + 1, 1)] if number < 1 else [(2 * number, 1), (2 * number + 1, 1)]

    result = vereda.find_path(-200, 255, corridor_then_tree, algorithm="ida", max_expansions=30_000)
    assert result.cost == 208


def peak_bytes(algorithm, depth):
    def halves(number):
        return [(2 * number, 1), (2 * number + 1, 1)]

    tracemalloc.start()
    try:
        result = vereda.find_path(1, 3 << (depth - 1), halves, **needs(algorithm, None, 100))
        assert result.cost == depth
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_memory_stays_flat_where_that_of_astar_grows_tenfold():
    growth = {name: peak_bytes(name, 12) / peak_bytes(name, 8) for name in ("astar", "ida", "sma")}
    print(growth)
    assert growth["astar"] > 10
    assert growth["ida"] < 2.5
    assert growth["sma"] < 1.5

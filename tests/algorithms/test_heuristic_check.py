import math
import random

import pytest

import vereda
from tests.algorithms.spaces import RandomCase, Space, grid_steps, octile
from vereda.core.problem import Problem

DIAMOND = Space({("S", "A"): 1, ("S", "B"): 4, ("A", "B"): 1, ("B", "G"): 4})


def check(**estimates):
    return vereda.check_heuristic("S", "G", DIAMOND.successors, lambda s: estimates.get(s, 0))


def test_admissible_but_not_consistent():
    report = check(A=5)
    assert (report.admissible, report.consistent, report.states) == (True, False, 4)
    assert (report.worst_state, report.worst_edge) == (None, ("A", "B"))


def test_not_admissible():
    report = check(A=50, B=5)
    assert (report.admissible, report.overestimate) == (False, ("A", 50, 5))
    assert "h('A') = 50, but the true remainder is 5." in str(report)


def test_an_estimate_above_zero_at_the_goal():
    report = check(S=1, A=1, B=1, G=1)
    assert (report.admissible, report.consistent, report.worst_state) == (False, False, "G")
    assert "above 0 at a goal" in str(report)


def test_infinity_is_right_only_at_a_dead_end():
    assert check(A=math.inf).worst_state == "A"
    report = vereda.check_heuristic(
        "S", "A", DIAMOND.successors, lambda state: 0 if state in "SA" else math.inf
    )
    assert (report.admissible, report.consistent) == (True, True)


def test_verdicts_match_scipy():
    verdicts = set()
    for seed in range(200):
        case, rng = RandomCase(seed, "zeros"), random.Random(seed)
        truth, reached = case.costs_to(case.goal), case.costs_from(case.start)
        h = {state: truth.get(state, 9) + rng.choice([0] * 6 + [-1, 1, 2]) for state in reached}
        report = vereda.check_heuristic(*case.query, h.get)
        excess = max(h[state] - truth.get(state, math.inf) for state in reached)
        fall = max((h[a] - h[b] - c for (a, b), c in case.edges.items() if a in h), default=0)
        assert (report.admissible, report.consistent) == (excess <= 0, max(excess, fall) <= 0)
        if excess > 0:
            assert h[report.worst_state] - truth[report.worst_state] == excess
        if fall > 0:
            tail, head = report.worst_edge
            assert h[tail] - h[head] - case.edges[tail, head] == fall
        verdicts.add((report.admissible, report.consistent))
    assert len(verdicts) == 3


@pytest.mark.parametrize(("diagonal", "verdict"), [(math.sqrt(2), True), (1.414, False)])
def test_rounding_is_no_fault_but_a_short_root_of_two_is(diagonal, verdict):
    steps = grid_steps(["." * 300] * 20, diagonal)
    report = vereda.check_heuristic((0, 0), (3, 7), steps, lambda cell: octile(cell, (3, 7)))
    assert (report.admissible, report.consistent) == (verdict, verdict)


def test_past_its_limit_it_claims_only_what_it_saw():
    def line(number):
        return [(number - 1, 1), (number + 1, 1)]

    sound = vereda.check_heuristic(0, 5, line, lambda n: abs(5 - n), limit=50)
    assert (sound.admissible, sound.consistent, sound.states) == (None, None, 50)
    assert "only the first 50 states" in str(sound)
    doubled = vereda.check_heuristic(0, 5, line, lambda n: 2 * abs(5 - n), limit=50)
    assert (doubled.admissible, doubled.consistent, doubled.complete) == (False, False, False)
    far = vereda.check_heuristic(0, 500, line, lambda n: 2 * abs(500 - n), limit=50)
    assert (far.admissible, far.consistent) == (None, False)


def test_a_space_that_just_fits_is_complete():
    problem = Problem("S", None, DIAMOND.successors, is_goal="G".__eq__, heuristic=lambda s: 0)
    assert vereda.check_heuristic(problem, limit=4).admissible is True
    assert vereda.check_heuristic(problem, limit=3).admissible is None


def test_a_report_is_truthy_only_when_it_proves_admissibility():
    def onward(number):
        return [(number + 1, 1)] if number < 9 else []

    assert vereda.check_heuristic(0, 9, onward, lambda number: 9 - number)
    assert not vereda.check_heuristic(0, 9, onward, lambda number: 99)
    assert not vereda.check_heuristic(0, 9, onward, lambda number: 0, limit=3)

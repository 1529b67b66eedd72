import pytest

from tests.puzzle.reference import assert_replays, true_distances
from vereda import SlidingPuzzle
from vereda.cli.commands.puzzle import quick_weight
from vereda.puzzle import solver


@pytest.mark.parametrize(("algorithm", "weight"), [("auto", 1.1), ("auto", 1.5), ("ida", 1.7)])
def test_the_bound_holds_against_published_lengths(korf, algorithm, weight):
    puzzle = SlidingPuzzle(4, 4, goal=range(16))
    for board, length in korf[10:18]:
        result = puzzle.solve(board, algorithm=algorithm, weight=weight)
        assert (result.guarantee, result.bound) == ("bounded", weight)
        assert length <= result.cost <= weight * length
        assert_replays(puzzle, board, result)


@pytest.mark.parametrize("weight", [1.05, 1.3, 2, 1e300])
def test_the_bound_holds_when_the_beam_is_poor(monkeypatch, weight):
    monkeypatch.setattr(solver, "_SHORT_TRY", 1)
    monkeypatch.setattr(solver, "_BEAM_WIDTHS", (3, 6))
    puzzle = SlidingPuzzle(2, 4)
    distances = true_distances(2, 4, puzzle.goal)
    algorithms = set()
    for seed in range(40):
        board = puzzle.shuffled(seed)
        result = puzzle.solve(board, weight=weight)
        assert result.cost <= weight * distances[board]
        assert_replays(puzzle, board, result)
        assert (
            puzzle.solve(board, weight=weight, max_cost=distances[board]).cost == distances[board]
        )
        algorithms.add(result.algorithm)
    assert "beam" in algorithms


@pytest.mark.parametrize(
    ("rows", "cols", "seeds", "expansions"),
    [(5, 5, 30, 100_000), (6, 6, 3, 200_000), (12, 2, 3, 200_000), (10, 10, 1, 500_000)],
)
def test_the_suggested_weight_is_quick(empty_cache, rows, cols, seeds, expansions):
    for seed in range(seeds):
        puzzle = SlidingPuzzle(rows, cols)
        if seed % 2:
            puzzle = SlidingPuzzle(rows, cols, goal=puzzle.shuffled(100 + seed))
        board = puzzle.shuffled(seed)
        result = puzzle.solve(board, weight=quick_weight(rows, cols), max_expansions=expansions)
        assert_replays(puzzle, board, result)
    assert not any(empty_cache.iterdir())


def test_a_bounded_search_repeats_itself_and_keeps_to_its_budget():
    puzzle = SlidingPuzzle(5, 5)
    board = puzzle.shuffled(0)
    first = puzzle.solve(board, weight=2)
    assert puzzle.solve(board, weight=2, max_expansions=first.expanded).path == first.path
    stopped = puzzle.solve(board, weight=2, max_expansions=12_345)
    assert (stopped.reason, stopped.expanded, stopped.path) == ("max_expansions", 12_345, [])

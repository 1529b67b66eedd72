"""`vereda compare` as a lesson uses it."""

import math

import pytest

from tests.cli.test_grid_commands import answer, run

CHEAPEST, MISLED = 5 + 6 * math.sqrt(2), 15 + math.sqrt(2)


@pytest.mark.parametrize("given", ["Manhattan,octile", "manhattan --heuristic octile"])
def test_each_heuristic_is_run_and_checked(given):
    table = answer(f"compare overestimate -a astar,dijkstra --heuristic {given}")
    assert [(each["heuristic"], each["cost"]) for each in table["results"]] == [
        ("manhattan", pytest.approx(MISLED)),
        ("octile", pytest.approx(CHEAPEST)),
        (None, pytest.approx(CHEAPEST)),
    ]
    assert [each["admissible"] for each in table["heuristics"].values()] == [False, True]


def test_the_excess_is_known_with_no_optimal_search_in_the_table():
    text = run("compare overestimate -a astar --heuristic manhattan").stdout
    assert f"+{100 * (MISLED / CHEAPEST - 1):.1f}%" in text
    assert "manhattan overestimates: at " in text


@pytest.mark.parametrize("names", ["Dijkstra, A*, Greedy best-first", "dijkstra a* greedy astar"])
def test_algorithms_may_be_named_as_the_table_names_them(names):
    results = answer(f"compare wall -a '{names}'")["results"]
    assert [each["algorithm"] for each in results] == ["dijkstra", "astar", "greedy"]
    assert answer("solve wall -a A*")["algorithm"] == "astar"


@pytest.mark.parametrize("ends", ["--to 4,1", "--to 4,12 --to 0,0"])
def test_a_goal_at_the_start_and_several_goals(ends):
    assert " 0% " in run(f"compare wall -a astar --heuristic octile {ends}").stdout

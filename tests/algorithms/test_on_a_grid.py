"""A domain's Problem in place of a start, a goal and successors."""

import pytest

import vereda
from tests.algorithms.spaces import EXACT, needs
from vereda.formats.scenario import read_scenario


@pytest.fixture(scope="module")
def published(data):
    """Problems on a MovingAI map, with their published lengths."""
    scenario = read_scenario(data / "movingai" / "arena.map.scen")
    return [
        (scenario.grid(query).problem(query.start, query.goal), float(query.length))
        for query in scenario.queries[5::25]
    ]


@pytest.mark.parametrize("algorithm", EXACT)
def test_the_published_lengths(published, algorithm):
    for problem, length in published:
        result = vereda.find_path(problem, **needs(algorithm, None))
        assert result.cost == pytest.approx(length, abs=1e-4)
        assert (result.guarantee, result.assumes) == ("optimal", None)


def test_anytime_stepping_and_the_checker(published):
    problem, length = published[-1]
    *_, last = vereda.anytime(problem)
    assert (last.cost, last.guarantee) == (pytest.approx(length, abs=1e-4), "optimal")
    assert vereda.search(problem).open == [problem.start]
    assert vereda.check_heuristic(problem).consistent is True

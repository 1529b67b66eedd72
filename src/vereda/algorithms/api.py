"""Search over any state space: `find_path`, `search` and `anytime`."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Unpack

from vereda.algorithms.anytime import DEFAULT_WEIGHT, Anytime
from vereda.algorithms.arguments import as_problem
from vereda.algorithms.best_first import BestFirst
from vereda.algorithms.bidirectional import Bidirectional
from vereda.algorithms.breadth_first import BreadthFirst
from vereda.algorithms.greedy import Greedy
from vereda.algorithms.ida import IterativeDeepening
from vereda.algorithms.search import PythonSearch
from vereda.algorithms.sma import MemoryBounded
from vereda.core.catalogue import CATALOGUE
from vereda.core.checks import require_known
from vereda.core.errors import InputError
from vereda.core.options import SearchKeywords, SearchOptions
from vereda.core.problem import Problem, Successors
from vereda.core.result import Result
from vereda.core.search import Search

SEARCHES: dict[str, type[PythonSearch]] = {
    "astar": BestFirst,
    "dijkstra": BestFirst,
    "greedy": Greedy,
    "bfs": BreadthFirst,
    "bidirectional": Bidirectional,
    "ida": IterativeDeepening,
    "sma": MemoryBounded,
}


def find_path(
    start: Hashable | Problem,
    goal: Hashable = None,
    successors: Successors | None = None,
    *,
    is_goal: Callable[[Any], bool] | None = None,
    predecessors: Successors | None = None,
    **keywords: Unpack[SearchKeywords],
) -> Result:
    """A cheapest path from `start` to `goal`, over any hashable states.

    Args:
        start: a state, or a whole `Problem`, such as `grid.problem(start, goal)` gives.
        goal: a state, or None with `is_goal`.
        successors: `successors(state)` yields `(next state, cost)`. Costs are 0 or more.
        is_goal: `is_goal(state)` says whether the search may end there.
        predecessors: yields `(previous state, cost)`, for bidirectional search.
        keywords: `algorithm`, `heuristic`, `weight`, the budgets and the rest of `SearchKeywords`.
    """
    options = _checked(keywords, "predecessors")
    problem = as_problem(start, goal, successors, is_goal, predecessors, options.heuristic)
    return solve(problem, options)


def search(
    start: Hashable | Problem,
    goal: Hashable = None,
    successors: Successors | None = None,
    *,
    is_goal: Callable[[Any], bool] | None = None,
    predecessors: Successors | None = None,
    **keywords: Unpack[SearchKeywords],
) -> Search:
    """The search that `find_path` would run, paused before its first expansion."""
    options = _checked(keywords, "predecessors")
    problem = as_problem(start, goal, successors, is_goal, predecessors, options.heuristic)
    return start_search(problem, options)


def anytime(
    start: Hashable | Problem,
    goal: Hashable = None,
    successors: Successors | None = None,
    *,
    is_goal: Callable[[Any], bool] | None = None,
    **keywords: Unpack[SearchKeywords],
) -> Iterator[Result]:
    """Yields better and better results, each with its `bound`, and last the optimum.

    It takes the arguments of `find_path`. `weight` (default 3) bounds the first result. The last
    may repeat the path before it, now proven optimal. Budgets and counters cover the whole run;
    when a budget ends it, the last result stands. If no path was found, the one result says why.
    """
    if (algorithm := keywords.get("algorithm")) not in (None, "auto", "astar"):
        raise InputError(
            "anytime always runs A*. Leave out {algorithm:option}.",
            code="anytime_is_astar",
            algorithm=algorithm,
        )
    keywords["algorithm"] = "astar"
    if keywords.get("weight") is None:
        keywords["weight"] = DEFAULT_WEIGHT
    options = _checked(keywords)
    problem = as_problem(start, goal, successors, is_goal, None, options.heuristic)
    return Anytime(problem, options, "astar").results()


def _checked(keywords: SearchKeywords, *also_named: str) -> SearchOptions:
    if not keywords.keys() <= SearchOptions.CHECKS.keys():
        require_known(
            keywords, ["goal", "successors", "is_goal", *also_named, *SearchOptions.CHECKS]
        )
    return SearchOptions(keywords)


def solve(problem: Problem, options: SearchOptions) -> Result:
    """Run a domain's problem. The domain has turned `options.heuristic` into the problem's own."""
    result: Result = start_search(problem, options).run()
    return result


def start_search(problem: Problem, options: SearchOptions) -> PythonSearch:
    algorithm = options.algorithm
    if algorithm == "auto":
        algorithm = "dijkstra" if problem.heuristic is None else "astar"
    if algorithm not in SEARCHES:
        raise InputError(
            "{algorithm:option} ({title}) relies on the geometry of a grid. "
            "Use Grid.find_path, or choose from: {choices}.",
            code="needs_a_grid",
            algorithm=algorithm,
            title=CATALOGUE[algorithm].title,
            choices=", ".join(SEARCHES),
        )
    return SEARCHES[algorithm](problem, options, algorithm)

"""A grid presented to the plain-Python algorithms."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from vereda.algorithms.api import solve
from vereda.core.errors import InputError
from vereda.core.options import Heuristic, SearchOptions
from vereda.core.problem import Problem, Successors
from vereda.grid import goals
from vereda.grid.heuristics import HEURISTICS, open_ground
from vereda.grid.layout import Layout
from vereda.grid.paths import turns
from vereda.grid.plan import choose_metric, target_for
from vereda.grid.query import Locator, Query, require_open
from vereda.grid.regions import regions_of
from vereda.grid.result import GridResult
from vereda.grid.rules import MOVE_OF, Cell, per_move
from vereda.grid.trace import GridTrace


def find_in_python(locator: Locator, query: Query, options: SearchOptions) -> GridResult:
    layout = locator.layout
    if options.algorithm in ("jps", "theta"):
        raise InputError(
            f"algorithm={options.algorithm!r} cannot take a function as its heuristic. "
            "Use algorithm='astar'."
        )
    problem = problem_on(layout, query, options.heuristic)
    if options.reverse_heuristic is not None:
        problem = replace(problem, reverse_heuristic=options.reverse_heuristic)
    ends = goals.within(layout, query.goals, query.tolerance).cells
    regions = regions_of(layout.region_forest(), np.append(ends, layout.index_of(query.starts[0])))
    if len(ends) and (options.is_traced or regions[-1] in regions[:-1]):
        found = solve(problem, options)
        result: GridResult = GridResult.like(found, np.array(found.path, np.int64).reshape(-1, 2))
        result.waypoints = turns(result.path, layout.rules)
    else:
        result = GridResult.without_path(options.algorithm)
    if options.trace is True:
        result.trace = GridTrace.from_events(result.trace or [])
    result.frame, result.unit_size = locator.frame, query.unit_size
    return result


def problem_on(layout: Layout, query: Query, heuristic: str | Heuristic | None) -> Problem:
    if len(query.starts) > 1 or query.closest or query.turn_cost:
        raise InputError(
            "Several starts, closest= and turn_cost= need the compiled search. Leave out IDA*, "
            "SMA*, the Fibonacci queue and any function as heuristic."
        )
    require_open(layout, query.starts)
    ends = goals.within(layout, query.goals, query.tolerance)
    ahead = behind = overestimate = None
    if not callable(heuristic):
        overestimate = choose_metric(layout, "astar", heuristic)[1]
        ahead = estimator(layout, heuristic, ends, layout.prices.portals)
        origin = goals.within(layout, query.starts, 0)
        behind = estimator(layout, heuristic, origin, layout.prices.reversed_portals)
    cells = {layout.cell_at(index) for index in ends.cells.tolist()}
    return Problem(
        query.starts[0],
        query.goals[0],
        _neighbours(layout, backward=False),
        None if query.has_one_goal else cells.__contains__,
        _neighbours(layout, backward=True),
        heuristic if callable(heuristic) else ahead,
        behind,
        overestimate,
    )


def estimator(
    layout: Layout, name: str | None, ends: goals.Goals, portals: Mapping[tuple[int, int], float]
) -> Heuristic:
    """A heuristic of the grid's own as a Python function, with step costs in full precision."""
    if name is None:
        horizontal, vertical, diagonal = (
            c * layout.prices.cheapest for c in layout.rules.step_costs
        )
        metric = open_ground(layout.rules, (horizontal, vertical, diagonal))
    else:
        metric, portals = HEURISTICS[name](2**0.5), {}
    if len(ends.centres) == 1 and ends.radius == 0 and not portals:
        row, col = ends.centres[0]
        return lambda cell: metric.between(cell[0], cell[1], row, col)
    target = target_for(layout, metric, ends, portals)
    return lambda cell: float(target.estimate(layout.index_of(cell)))


def _neighbours(layout: Layout, backward: bool) -> Successors:
    step_costs = per_move(layout.rules.step_costs)
    far_share = 0.5 if layout.rules.terrain == "mean" else 0.0 if backward else 1.0
    portals: dict[int, list[tuple[int, float]]] = {}
    prices = layout.prices
    for (near, far), cost in (prices.reversed_portals if backward else prices.portals).items():
        portals.setdefault(near, []).append((far, cost))

    def neighbours(cell: Cell) -> Iterator[tuple[Any, float]]:
        index = layout.index_of(cell)
        legal = (layout.moves.backward if backward else layout.moves.forward).item(index)
        near_part = (1 - far_share) * layout.cost_of(index)
        for (down, right), move in MOVE_OF.items():
            if legal >> move & 1:
                far_cost = layout.cost_of(index + down * layout.width + right)
                ground = near_part + far_share * far_cost
                yield (cell[0] + down, cell[1] + right), step_costs[move] * ground
        for far, cost in portals.get(index, ()):
            if layout.is_open[index] and layout.is_open[far]:
                yield layout.cell_at(far), cost

    return neighbours

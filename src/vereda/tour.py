"""Small searches that between them call every kernel with every type that a built-in map gives it.

Building a wheel takes the whole tour, and ships what that compiled. So a new kernel needs a visit.
"""

import math
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from vereda.grid.grid import Grid

_START, _GOAL, _OTHER_GOAL, _WALL = (0, 0), (2, 2), (3, 3), (0, 3)
_WALLS, _TERRAIN = "...#\n.#..\n....\n....", "...#\n.2..\n....\n...."


def warm_up(everything: bool = False) -> None:
    """Load now what `find_path`, `search` and `update` on grids would load at their first use.

    With `everything`, also what all else on grids and graphs would.
    """
    _grids()
    if everything:
        _rarer_grid_searches()
        _prepared_grids()
        _graphs()


def _grids() -> None:
    walled = Grid.from_walls(Grid.from_text(_WALLS).walls)
    for grid in (walled, Grid.from_text(_TERRAIN)):
        for algorithm in ("auto", "astar"):
            grid.find_path(_START, _GOAL, algorithm=algorithm)
        grid.find_path(_START, _WALL, closest=True)
        grid.search(_START, _GOAL).run()
        grid.update({(3, 0): math.inf, (3, 1): 2})
    long_way = Grid.from_text("." * 999).find_path(_START, (0, 998))
    len(long_way.path), len(Grid.from_text(_WALLS).find_path(_START, _GOAL).waypoints)


def _rarer_grid_searches() -> None:
    grid = Grid.from_text(_WALLS)
    for options in ({}, {"algorithm": "astar"}, {"turn_cost": 1}):
        _ask(grid, _START, [_GOAL, [_GOAL, _OTHER_GOAL]], **options)
    for algorithm in ("bidirectional", "theta"):
        _ask(grid, _START, [_GOAL], algorithm=algorithm)
    grid.smooth(grid.find_path(_START, _GOAL))
    grid.flow_field(_GOAL)
    grid.replanner(_START, _GOAL).plan()
    search = grid.search(_START, _GOAL)
    grid.add_thin_wall(_START, (0, 1))
    grid.add_portal(_START, _GOAL)
    grid.find_path(_START, _GOAL, algorithm="bidirectional")
    grid.replanner(_START, _GOAL).plan()
    for cost in range(2, 9):  # until the search gives up beginning again, and checks its path
        search.step()
        grid.update({_START: cost})
    search.run()


def _prepared_grids() -> None:
    from vereda.grid.index.subgoal_index import SubgoalIndex, corner_cells

    grid = Grid.from_text(_TERRAIN).prepare()
    for turn_cost in (0, 1):
        _ask(grid, _START, [_GOAL, [_GOAL, _OTHER_GOAL]], turn_cost=turn_cost)
    # With no time to contract, a few corners make a core with a table, and many a steered one.
    for side in (4, 40):
        grid = Grid.from_walls(np.outer(*[np.arange(side) % 3 == 1] * 2)).prepare()
        planner = grid._planner
        planner.use(SubgoalIndex.build(planner, corner_cells(planner.costmap), scans=0))
        _use_index(grid, _START, _OTHER_GOAL)


def _graphs() -> None:
    from vereda.graph.graph import Graph
    from vereda.graph.hierarchy.contraction import Limits
    from vereda.graph.hierarchy.hierarchy import Hierarchy

    graph = Graph.from_edges([(0, 1), (1, 2), (2, 3), (3, 0)])
    for options in ({"algorithm": "astar"}, {"heuristic": "landmarks"}, {}):
        _ask(graph, 0, [2], **options)
    _use_index(graph.prepare(), 0, 2)
    metric = graph._planner.metric
    graph._planner.use(Hierarchy.build(metric.forward, metric.backward, Limits(0, 0, 0)))
    _use_index(graph, 0, 2)


def _roads() -> None:
    import vereda

    roads = vereda.read_roads("town")
    roads.snap_limit = math.inf
    len(roads.find_path(*roads.bounds).path)


def _puzzles() -> None:
    from vereda.puzzle.database_cache import build_tables
    from vereda.puzzle.effort import Effort
    from vereda.puzzle.patterns import DatabaseLayout
    from vereda.puzzle.puzzle import SlidingPuzzle

    puzzle, board = SlidingPuzzle(2, 3), (4, 1, 2, 5, 0, 3)
    for heuristic in ("manhattan", "linear_conflict", "pattern_database"):
        for algorithm in ("ida", "astar"):
            puzzle.solve(board, algorithm=algorithm, heuristic=heuristic)
    SlidingPuzzle(5, 5).solve((*range(24, 0, -1), 0), weight=3)
    build_tables(DatabaseLayout(5, 5, 0, ((1,),)), Effort())  # its sets of cells are wider


def _ask(space: Any, start: Any, goals: list[Any], **options: Any) -> None:
    for goal in goals:
        space.find_path(start, goal, **options)
        space.find_paths([(start, goal)], workers=1, **options)


def _use_index(space: Any, start: Any, goal: Any) -> None:
    _ask(space, start, [goal])
    pickle.loads(pickle.dumps(space)).cost_matrix([start], [goal] * 200, workers=1)


VISITS: tuple[Callable[[], None], ...] = (
    _rarer_grid_searches,
    _prepared_grids,
    _graphs,
    _grids,
    _puzzles,
    _roads,
)
"""The longest to compile come first, for a build that shares them out."""

"""Paying for compilation at a time of the caller's choosing."""

import math

from vereda.grid.grid import Grid

_START, _GOAL, _WALL = (0, 0), (2, 2), (0, 3)


def warm_up(everything: bool = False) -> None:
    """Compile or load the kernels behind `find_path`, `search` and `update` on grids.

    That covers terrain, hexes, budgets, several goals, `closest`, `tolerance` and `unit_size`.
    With `everything`, also the kernels for batches, turn costs, bidirectional and any-angle
    search, fields, replanning, thin walls, portals and prepared grids. `prepare` may still
    compile for a large map.
    """
    for text in ("...#\n....\n....\n....", "...#\n.2..\n....\n...."):
        grid = Grid.from_text(text)
        _search(grid)
        grid.find_path(_START, _GOAL, unit_size=2)
        grid.update({(3, 0): math.inf})
        if everything:
            _plan(grid)
            grid.find_path(_START, _GOAL, algorithm="theta")
            for goal in (_GOAL, [_GOAL, (3, 3)]):
                grid.find_path(_START, goal, turn_cost=1)
            _search(grid.prepare())
            _plan(grid)
            grid.add_thin_wall(_START, (0, 1))
            grid.add_portal(_START, _GOAL)
            _search(grid)
            _plan(grid)


def _search(grid: Grid) -> None:
    len(grid.find_path(_START, _GOAL).path)
    grid.find_path(_START, _GOAL, algorithm="astar")
    grid.find_path(_START, _GOAL, max_expansions=100)
    grid.find_path(_START, _WALL, closest=True)
    grid.search(_START, _GOAL).run()


def _plan(grid: Grid) -> None:
    grid.find_paths([(_START, _GOAL)], workers=1)
    grid.cost_matrix([_START], [_GOAL], workers=1)
    grid.smooth(grid.find_path(_START, _GOAL, algorithm="bidirectional"))
    grid.flow_field(_GOAL)
    grid.replanner(_START, _GOAL).plan()

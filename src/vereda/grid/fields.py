"""Answers for every cell at once: distance fields, flow fields and movement range."""

import math
from typing import Any

import numpy as np

from vereda.core.errors import InputError
from vereda.grid.map.rules import Cell
from vereda.grid.search.planner import GridPlanner
from vereda.kernels.arrays import Array
from vereda.kernels.search.best_first import EXPANDED
from vereda.kernels.search.floods import Flood, flood
from vereda.kernels.search.query import Ends

_SHORT_WALK = 64  # cells. Tried first, to spare a search of the whole map.


def distance_field(planner: GridPlanner, goals: Ends, max_cost: float = math.inf) -> Array:
    costs = _flood_to(planner, goals, max_cost).costs()
    return np.ascontiguousarray(planner.costmap.unpadded(costs))


def movement_range(planner: GridPlanner, starts: Ends, max_cost: float) -> dict[Cell, float]:
    events = flood(planner, starts, max_cost=max_cost, trace=True).run().trace
    settled = events[events["kind"] == EXPANDED]
    rows, cols = planner.costmap.cell_at(settled["node"].astype(np.int64))
    cells = zip(rows.tolist(), cols.tolist(), strict=True)
    return dict(zip(cells, settled["g"].tolist(), strict=True))


def nearest_open(ground: GridPlanner, body: GridPlanner, index: int) -> int:
    """The index that is open to `body` and the shortest walk over `ground` from this one."""
    costmap, fits = ground.costmap, body.costmap.is_open
    if fits[index]:
        return index
    if costmap.is_open[index]:
        for limit in (_SHORT_WALK * costmap.cost_of(index), math.inf):
            costs = np.where(fits, flood(ground, {index: 0.0}, max_cost=limit).costs(), math.inf)
            if costs.min() < limit:
                return int(costs.argmin())
    elif (nearest := body.closest({}, {index: 0.0})[0]) >= 0:
        return nearest
    raise InputError(
        "From {cell} there is no way to an open cell with room for the unit.",
        code="no_room_nearby",
        cell=costmap.cell_at(index),
    )


def _flood_to(planner: GridPlanner, goals: Ends, max_cost: float) -> Flood:
    is_open = planner.costmap.is_open
    # Index 0 is padding, and so a start from which nothing is reached.
    origins = {goal: 0.0 for goal in goals if is_open.item(goal)} or {0: 0.0}
    return flood(planner, origins, is_backward=True, max_cost=max_cost)


class FlowField:
    """The next step toward the nearest goal, from every cell. It follows changes to the map."""

    def __init__(self, grid: Any, planner: GridPlanner, goals: Ends) -> None:
        self._grid, self._planner, self._goals = grid, planner, goals
        self._costmap, self._locator = planner.costmap, planner.locator
        self._field = grid._read_steadily(self._compute)

    def __reduce__(self) -> tuple[Any, ...]:
        goals = [self._costmap.cell_at(goal) for goal in self._goals]
        return type(self._grid).flow_field, (self._grid, goals, self._planner.unit_size)

    @property
    def costs(self) -> Array:
        """Each cell's cost to the nearest goal; `inf` where there is no way. Read-only."""
        return self._costmap.unpadded(self._current()[0])

    @property
    def directions(self) -> Array:
        """Each cell's step as (down, right), in a (rows, cols, 2) array; zero where it stays."""
        costmap, following = self._costmap, self._current()[1]
        ahead = np.stack(costmap.cell_at(costmap.unpadded(following)), axis=-1)
        steps: Array = ahead - np.moveaxis(np.indices(ahead.shape[:2]), 0, -1)
        return steps

    def next_cell(self, cell: Any) -> Cell:
        """Where to step. A unit at a goal, or with no way to one, stays where it is."""
        row, col = self._costmap.cell_at(int(self._current()[1][self._locator.index(cell)]))
        return row, col

    def next_cells(self, cells: Any) -> Array:
        """`next_cell` for a whole (n, 2) array of units."""
        costmap, units = self._costmap, np.asarray(cells)
        if units.size == 0:
            return np.empty((0, 2), np.int64)
        if units.ndim != 2 or units.shape[1] != 2 or units.dtype.kind not in "iu":
            raise InputError("next_cells takes an (n, 2) array of whole numbers: (row, col).")
        rows, cols = units.astype(np.int64).T
        is_outside = (rows < 0) | (rows >= costmap.rows) | (cols < 0) | (cols >= costmap.cols)
        if is_outside.any():
            self._locator.cell(units[is_outside.argmax()])
        return np.column_stack(costmap.cell_at(self._current()[1][costmap.index_of((rows, cols))]))

    def path_from(self, cell: Any) -> Array:
        """The cells from `cell` to its goal; empty if there is no way."""
        costs, following = self._current()
        chain = [self._locator.index(cell)]
        if costs[chain[0]] == math.inf:
            return np.empty((0, 2), np.int64)
        while following[chain[-1]] != chain[-1]:
            chain.append(following[chain[-1]])
        return np.column_stack(self._costmap.cell_at(np.array(chain)))

    def _current(self) -> tuple[Array, Array]:
        if self._field[0] != self._costmap.changes:
            self._field = self._grid._read_steadily(self._compute)
        return self._field[1], self._field[2]

    def _compute(self) -> tuple[int, Array, Array]:
        changes, search = self._costmap.changes, _flood_to(self._planner, self._goals, math.inf)
        costs = search.costs()
        costs.flags.writeable = False
        return changes, costs, np.where(costs < math.inf, search.parents(), np.arange(len(costs)))

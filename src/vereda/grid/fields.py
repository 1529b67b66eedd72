"""Answers for every cell at once: distance fields, flow fields and movement range."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from vereda.core.errors import InputError
from vereda.core.options import COST_TOLERANCE
from vereda.grid.goals import closest
from vereda.grid.layout import Layout
from vereda.grid.query import Locator
from vereda.grid.rules import Cell
from vereda.kernels.arrays import Array
from vereda.kernels.best_first import EXPANDED, Policy
from vereda.kernels.runs import EventSink, settle
from vereda.kernels.workspace import Workspace

_SHORT_WALK = 64  # cells. Tried first, to spare a search of the whole map.


@contextmanager
def flood(
    layout: Layout,
    origins: Sequence[int],
    backward: bool,
    max_cost: float = math.inf,
    until: Any = (),
    sink: EventSink | None = None,
    is_exact: bool = True,
) -> Iterator[Workspace]:
    """Run Dijkstra from the open ones of `origins`, and lend the workspace that holds its costs."""
    prices, workspace = layout.prices, layout.workspaces.borrow()
    limit = max_cost * (1 + COST_TOLERANCE)
    policy = Policy(prices.key_span, cost_limit=limit, traces=sink is not None)
    space = prices.space(backward, is_exact)
    # Index 0 is padding, and so a start from which nothing is reached.
    starts = dict.fromkeys([index for index in origins if layout.is_open[index]] or [0], 0.0)
    settle(space, workspace, policy, starts, prices.fan_out, until, sink)
    yield workspace
    layout.workspaces.give_back(workspace)


def distance_field(layout: Layout, goals: Sequence[int], max_cost: float = math.inf) -> Array:
    with flood(layout, goals, backward=True, max_cost=max_cost) as workspace:
        return np.ascontiguousarray(layout.unpadded(workspace.costs()))


def movement_range(layout: Layout, starts: Sequence[int], max_cost: float) -> dict[Cell, float]:
    costs: dict[Cell, float] = {}

    def collect(events: Array, _: Array) -> None:
        settled = events[events["kind"] == EXPANDED]
        rows, cols = layout.cell_at(settled["node"].astype(np.int64))
        cells = zip(rows.tolist(), cols.tolist(), strict=True)
        costs.update(zip(cells, settled["g"].tolist(), strict=True))

    with flood(layout, starts, backward=False, max_cost=max_cost, sink=collect):
        return costs


def nearest_open(ground: Layout, body: Layout, cell: Cell) -> Cell:
    """The cell that is open in `body` and the shortest walk over `ground` from `cell`."""
    index = ground.index_of(cell)
    if body.is_open[index]:
        return cell
    if ground.is_open[index]:
        for limit in (_SHORT_WALK * ground.cost_of(index), math.inf):
            with flood(ground, [index], backward=False, max_cost=limit) as workspace:
                costs = np.where(body.is_open, workspace.costs(), math.inf)
            if costs.min() < limit:
                row, col = ground.cell_at(int(costs.argmin()))
                return row, col
    elif len(nearest := closest(body, [cell], lambda cells: cells >= 0).cells):
        row, col = ground.cell_at(int(nearest[0]))
        return row, col
    raise InputError(f"From {cell} there is no way to an open cell with room for the unit.")


class FlowField:
    """The next step toward the nearest goal, from every cell. It follows changes to the map."""

    def __init__(self, locator: Locator, goals: Sequence[int]) -> None:
        self._locator, self._layout, self._goals = locator, locator.layout, goals
        self._field = self._layout.read_steadily(self._compute)

    @property
    def costs(self) -> Array:
        """Each cell's cost to the nearest goal; `inf` where there is no way. Read-only."""
        return self._layout.unpadded(self._current()[0])

    @property
    def directions(self) -> Array:
        """Each cell's step as (down, right), in a (rows, cols, 2) array; zero where it stays."""
        layout, following = self._layout, self._current()[1]
        ahead = np.stack(layout.cell_at(layout.unpadded(following)), axis=-1)
        steps: Array = ahead - np.moveaxis(np.indices(ahead.shape[:2]), 0, -1)
        return steps

    def next_cell(self, cell: Any) -> Cell:
        """Where to step. A unit at a goal, or with no way to one, stays where it is."""
        row, col = self._layout.cell_at(int(self._current()[1][self._locator.index(cell)]))
        return row, col

    def next_cells(self, cells: Any) -> Array:
        """`next_cell` for a whole (n, 2) array of units."""
        layout, units = self._layout, np.asarray(cells)
        if units.size == 0:
            return np.empty((0, 2), np.int64)
        if units.ndim != 2 or units.shape[1] != 2 or units.dtype.kind not in "iu":
            raise InputError("next_cells takes an (n, 2) array of whole numbers: (row, col).")
        rows, cols = units.astype(np.int64).T
        is_outside = (rows < 0) | (rows >= layout.rows) | (cols < 0) | (cols >= layout.cols)
        if is_outside.any():
            self._locator.cell(units[is_outside.argmax()])
        return np.column_stack(layout.cell_at(self._current()[1][layout.index_of((rows, cols))]))

    def path_from(self, cell: Any) -> Array:
        """The cells from `cell` to its goal; empty if there is no way."""
        costs, following = self._current()
        chain = [self._locator.index(cell)]
        if costs[chain[0]] == math.inf:
            return np.empty((0, 2), np.int64)
        while following[chain[-1]] != chain[-1]:
            chain.append(following[chain[-1]])
        return np.column_stack(self._layout.cell_at(np.array(chain)))

    def _current(self) -> tuple[Array, Array]:
        if self._field[0] != self._layout.version:
            self._field = self._layout.read_steadily(self._compute)
        return self._field[1:]

    def _compute(self) -> tuple[int, Array, Array]:
        version = self._layout.version
        with flood(self._layout, self._goals, backward=True) as workspace:
            costs, parents = workspace.costs(), workspace.memory.nodes["parent"]
            costs.flags.writeable = False
            return version, costs, np.where(costs < math.inf, parents, np.arange(len(costs)))

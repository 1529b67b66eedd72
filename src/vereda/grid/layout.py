"""A grid's cells as the kernels read them, kept in step as the map changes."""

import math
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from vereda.grid.extremes import Extremes
from vereda.grid.jump_table import FARTHER, JumpTable
from vereda.grid.jumps import Jumps
from vereda.grid.moves import Moves, Window, offsets_for
from vereda.grid.prices import Prices
from vereda.grid.regions import Regions
from vereda.grid.rules import Rules
from vereda.kernels.arrays import Array
from vereda.kernels.workspace import WorkspacePool

Answer = TypeVar("Answer")

# Repairing the tables round one changed cell takes about as long as building them for this many.
_CELLS_PER_REPAIR = 1000


class ChangeLog:
    """The cells that changed since its holder last took them."""

    def __init__(self) -> None:
        self.cells: set[int] = set()

    def take(self) -> list[int]:
        cells, self.cells = sorted(self.cells), set()
        return cells


class Layout:
    """Arrays are flat and padded with a ring of walls, so no step can leave them.

    Attributes:
        holds_body: the open cells are those where a large unit or a robot fits.
        version: odd while a change is under way, and greater after each.
        portals: the cost of each, by the indices of its entry and exit.
        prices: replaced whenever the cheapest cost or the kinds of step change.
        index: what `prepare()` built, until the map changes.
    """

    def __init__(self, costs: Array, rules: Rules, holds_body: bool = False) -> None:
        """`costs` holds `inf` for walls, or is a boolean array of the walls."""
        self.rules, self.holds_body = rules, holds_body
        self.rows, self.cols = map(int, costs.shape)
        self.width = self.cols + 2
        self.offsets = offsets_for(self.width)
        self.whole = Window(1, self.rows + 1, 1, self.cols + 1)
        is_open = ~costs if costs.dtype == bool else costs < math.inf
        self.is_open = np.ascontiguousarray(np.pad(is_open, 1)).view(np.uint8).ravel()
        self.moves = Moves(self.is_open, self.offsets, rules, self.whole)
        self.portals: dict[tuple[int, int], float] = {}
        self.regions = Regions(self.moves, self.portals)
        self.workspaces = WorkspacePool(len(self.is_open))
        self.heading_workspaces = WorkspacePool(8 * len(self.is_open))
        self.lock = threading.RLock()
        self.version = 0
        self.index: Any = None
        self._logs: weakref.WeakSet[ChangeLog] = weakref.WeakSet()
        self._jump_table: JumpTable | None = None
        self._terrain: Array | None = None
        self._base_cost = 1.0
        if costs.dtype != bool and is_open.any():
            self._base_cost = float(costs.min())
            if costs.max(where=is_open, initial=0) > self._base_cost:
                self._keep_terrain(np.pad(costs, 1, constant_values=math.inf).ravel())
        self.prices = self._current_prices()

    def index_of(self, cell: tuple[Any, Any]) -> Any:
        """The index of a cell, or of arrays of rows and columns."""
        return (cell[0] + 1) * self.width + cell[1] + 1

    def cell_at(self, index: Any) -> Any:
        """The row and column of an index, or of an array of them."""
        return index // self.width - 1, index % self.width - 1

    def unpadded(self, flat: Array) -> Array:
        return flat.reshape(-1, self.width)[1:-1, 1:-1]

    def costs(self, part: Any = ...) -> Array:
        """A copy of the costs, or of a part that indexes them."""
        if self._terrain is not None:
            return np.array(self.unpadded(self._terrain)[part])
        return np.where(self.unpadded(self.is_open)[part], self._base_cost, math.inf)

    @property
    def jump_table(self) -> JumpTable:
        if self._jump_table is None:
            with self.lock:
                if self._jump_table is None:
                    self._jump_table = JumpTable(self.moves, self.whole)
        return self._jump_table

    def jumps_toward(self, goal: int) -> Jumps:
        cells, table = self.prices.cells, self.jump_table.entries
        return Jumps(cells.moves, table, FARTHER, cells.offsets, cells.step_costs, goal)

    def region_forest(self) -> Array:
        forest = self.regions.forest
        if forest is None:
            with self.lock:
                forest = self.regions.build(self.whole)
        return forest

    def watch(self) -> ChangeLog:
        log = ChangeLog()
        with self.lock:
            self._logs.add(log)
        return log

    def read_steadily(self, read: Callable[[], Answer]) -> Answer:
        """Call `read` without holding up other threads; again, locked, if the map changed."""
        version = self.version
        if version % 2 == 0:
            answer = read()
            if version == self.version:
                return answer
        with self.lock:
            return read()

    def set_costs(self, costs: Mapping[int, float]) -> list[int]:
        """Returns the cells that this changed."""
        cells, new = np.fromiter(costs, np.int64), np.fromiter(costs.values(), float)
        with self.lock:
            was_open = self.is_open[cells] > 0
            ground = self._base_cost if self._terrain is None else self._terrain[cells]
            differs = new != np.where(was_open, ground, math.inf)
            changed: list[int] = cells[differs].tolist()
            if changed:
                with self._changing(changed, cells[was_open != (new < math.inf)].tolist()):
                    self._write_costs(cells[differs], new[differs])
            return changed

    def set_bars(self, steps: Mapping[tuple[int, int], bool]) -> None:
        """Forbid or allow steps, each given as a cell's index and a move."""
        cells = [index for index, _ in steps]
        cells += [index + int(self.offsets[move]) for index, move in steps]
        with self.lock, self._changing(cells, cells):
            self.moves.set_bars(steps)

    def set_portals(self, portals: Mapping[tuple[int, int], float]) -> None:
        """Add portals, or remove those whose cost is `inf`."""
        with self.lock, self._changing([index for ends in portals for index in ends], []):
            for ends, cost in portals.items():
                self.portals[ends] = cost
                self.regions.join(*ends)
                if cost == math.inf:
                    del self.portals[ends]
            self.prices = self._current_prices()

    @contextmanager
    def _changing(self, cells: list[int], reshaped: list[int]) -> Iterator[None]:
        """Round a change to `cells`, of which the `reshaped` ones affect the legal moves."""
        self.version += 1
        self.index = None
        try:
            yield
        finally:
            for log in self._logs:
                log.cells.update(cells)
            self._repair(reshaped)
            prices = self.prices
            is_alike = prices.has_bars == self.moves.has_bars
            if not is_alike or (prices.cheapest, prices.is_uniform) != self._cost_scale():
                self.prices = self._current_prices()
            self.version += 1

    def _repair(self, cells: list[int]) -> None:
        is_few = len(cells) * _CELLS_PER_REPAIR < len(self.is_open) or len(cells) == 1
        windows = [self._around(index) for index in cells] if is_few else [self.whole]
        self.moves.refresh(windows)
        for window in windows:
            self.regions.merge(window)
            if self._jump_table is not None:
                self._jump_table.repair(window)

    def _around(self, index: int) -> Window:
        row, col = divmod(index, self.width)
        return Window(row, row + 1, col, col + 1).widened(self.whole)

    def cost_of(self, index: int) -> float:
        if self._terrain is not None:
            return float(self._terrain[index])
        return self._base_cost if self.is_open[index] else math.inf

    def _write_costs(self, cells: Array, costs: Array) -> None:
        is_open = costs < math.inf
        if self._terrain is None and (costs[is_open] != self._base_cost).any():
            self._keep_terrain(np.where(self.is_open, self._base_cost, math.inf))
        self.is_open[cells] = is_open
        if self._terrain is not None:
            self._terrain[cells] = costs
            self._extremes.refresh(cells)

    def _keep_terrain(self, terrain: Array) -> None:
        self._extremes = Extremes(terrain)
        self._terrain = terrain

    def _cost_scale(self) -> tuple[float, bool]:
        """The cheapest cell's cost, and whether all open cells cost that."""
        if self._terrain is None:
            return self._base_cost, True
        cheapest, dearest = self._extremes.range
        return cheapest, cheapest == dearest

    def _current_prices(self) -> Prices:
        cheapest, is_uniform = self._cost_scale()
        terrain = None if is_uniform else self._terrain
        return Prices(self.rules, self.moves, self.portals, terrain, cheapest)

"""The short way through a plain query: one kernel call from two cells to waypoints and cost."""

import math
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from vereda.core.result import Status
from vereda.grid import jumps
from vereda.grid.answers import answer_each
from vereda.grid.heuristics import Metric
from vereda.grid.jump_table import JumpTable
from vereda.grid.layout import Layout
from vereda.grid.paths import price_waypoints, write_waypoints
from vereda.grid.regions import region_of
from vereda.grid.result import GridResult
from vereda.grid.spaces import Cells
from vereda.grid.targets import OneCell, row_and_col
from vereda.kernels.arrays import Array
from vereda.kernels.best_first import EXHAUSTED, FOUND, Policy, reset, search, write_chain
from vereda.kernels.jit import bind, inline_methods, kernel
from vereda.kernels.runs import SLICE
from vereda.kernels.workspace import NO_MOVE, Memory, set_successor

_DECLINED, _NEEDS_ROOM = -1, -2


class _Map(NamedTuple):
    space: Any
    exact_cells: Cells
    metric: Metric
    key_span: float
    is_open: Array
    regions: Array


class DirectSearch:
    """Runs A* or JPS on one state of a layout's prices and regions."""

    def __init__(self, layout: Layout, algorithm: str) -> None:
        self._layout, self._algorithm = layout, algorithm
        self._prices = prices = layout.prices
        self._forest = layout.region_forest()
        space: Any = prices.cells
        key_span, self._fan_out = prices.key_span, prices.fan_out
        self._jump_table: JumpTable | None = None
        if algorithm == "jps":
            space, self._jump_table = layout.jumps_toward(0), layout.jump_table
            key_span, self._fan_out = key_span * jumps.KEY_SPAN_FACTOR, jumps.FAN_OUT
        self._map = _Map(
            space, prices.exact_cells, prices.metric, key_span, layout.is_open, self._forest
        )
        workspace = layout.workspaces.borrow()
        if algorithm not in _bound:
            _bound[algorithm] = bind(
                _solve, self._map, workspace.memory, workspace.output, 0, 0, True
            )
        layout.workspaces.give_back(workspace)
        self._solve = _bound[algorithm]

    def is_outdated(self) -> bool:
        layout = self._layout
        return self._prices is not layout.prices or self._forest is not layout.regions.forest

    def find_each(self, ends: Array) -> list[GridResult | None]:
        if self._algorithm != "jps":  # its queries are long enough to share the GIL well
            return [None] * len(ends)
        pool = self._layout.workspaces
        workspace = pool.borrow()
        workspace.fit(self._fan_out)
        results = answer_each(_Solver(self._map, workspace.memory, workspace.output), ends, "jps")
        pool.give_back(workspace)
        self._count_toward_skips(sum(result.expanded for result in results if result))
        return results

    def find(self, start: int, goal: int) -> GridResult | None:
        """None if an end is a wall."""
        began, pool = perf_counter(), self._layout.workspaces
        workspace = pool.borrow()
        if len(workspace.memory.offers) < self._fan_out:
            workspace.fit(self._fan_out)
        is_new = True
        while True:
            outcome, count, cost, expanded, generated = self._solve(
                self._map, workspace.memory, workspace.output, start, goal, is_new
            )
            if outcome == FOUND:
                waypoints = workspace.output[:count].copy()
                pool.give_back(workspace)
                result = GridResult(
                    Status.FOUND,
                    None,
                    cost,
                    self._algorithm,
                    expanded,
                    generated,
                    perf_counter() - began,
                )
                result.waypoints = waypoints
                self._count_toward_skips(expanded)
                return result
            if outcome in (EXHAUSTED, _DECLINED):
                break
            if outcome == _NEEDS_ROOM:
                workspace.output = np.empty((2 * count, 2), np.int64)
            workspace.grow_if_full()
            is_new = False
        pool.give_back(workspace)
        if outcome == _DECLINED:
            return None
        self._layout.regions.note_flood(expanded)
        result = GridResult.without_path(self._algorithm)
        result.expanded, result.generated, result.seconds = (
            expanded,
            generated,
            perf_counter() - began,
        )
        return result

    def _count_toward_skips(self, expanded: int) -> None:
        if (table := self._jump_table) is not None:
            table.expansions_before_skips -= expanded
            if table.expansions_before_skips < 0:
                with self._layout.lock:
                    table.redo_skips()


_bound: dict[str, Any] = {}


@kernel
def _solve(
    grid: _Map, memory: Memory, out: Array, start: int, goal: int, is_new: bool
) -> tuple[int, int, float, int, int]:
    """Search one slice. Returns the outcome, the waypoints' count, the cost and the counters."""
    policy = Policy(grid.key_span, 1.0, 1.0, math.inf, 1.0, False, False)
    width, tally = grid.exact_cells.offsets[4], memory.tally[0]
    if is_new:
        if not (grid.is_open[start] and grid.is_open[goal]):
            return _DECLINED, 0, math.inf, 0, 0
        if region_of(grid.regions, start) != region_of(grid.regions, goal):
            return EXHAUSTED, 0, math.inf, 0, 0
        reset(memory, policy)
        set_successor(memory.offers[0], start, start, 0.0, NO_MOVE)
    if is_new or tally.end != goal:
        row, col = row_and_col(goal, width)
        target, space = OneCell(grid.metric, width, goal, row, col), grid.space.toward(goal)
        until = tally.expanded + SLICE
        outcome = search(space, target, memory, policy, memory.offers, int(is_new), until)
        if outcome != FOUND:
            return outcome, 0, math.inf, tally.expanded, tally.generated
    # The chain borrows the far end of `out`, which the waypoints cannot reach.
    chain = out[len(out) // 3 * 2 :, 0]
    length = write_chain(memory.nodes, goal, chain)
    if length > len(out) // 3:
        return _NEEDS_ROOM, 3 * length, math.inf, 0, 0
    count = write_waypoints(chain, length - 1, 0, width, out)
    return (
        FOUND,
        count,
        price_waypoints(grid.exact_cells, out, count),
        tally.expanded,
        tally.generated,
    )


@inline_methods
class _Solver(NamedTuple):
    grid: _Map
    memory: Memory
    waypoints: Array

    def answer(self, start: int, goal: int) -> tuple[int, float, int, int]:
        outcome, count, cost, expanded, generated = _solve(
            self.grid, self.memory, self.waypoints, start, goal, True
        )
        return count * (outcome == FOUND), cost, expanded, generated

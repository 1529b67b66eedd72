"""Building and asking the subgoal hierarchy of a uniform grid."""

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter

import numpy as np

from vereda.core.result import Status
from vereda.graph.arcs import Arcs
from vereda.graph.contraction import Limits
from vereda.graph.hierarchy import Hierarchy
from vereda.graph.hierarchy_query import NEEDS_ROOM
from vereda.graph.table_core import table_size_for
from vereda.grid import subgoals
from vereda.grid.answers import answer_each
from vereda.grid.jump_table import fill_jumps
from vereda.grid.jumps import Jumps
from vereda.grid.layout import Layout
from vereda.grid.result import GridResult
from vereda.grid.subgoals import BENDS_AT, Corners, Scratch
from vereda.kernels.arrays import Array
from vereda.kernels.jit import bind
from vereda.storage.checks import stored

ALGORITHM = "hierarchy"
_CORE_DEGREE = 16
_BYTES_PER_CELL = 44  # for the edges and the core's table; the jumps take 9 more
_IS_CORNER = BENDS_AT[0] | BENDS_AT[1]
_BATCH_OF_LINKS = 1 << 18


class SubgoalIndex:
    """Unless it `answers_queries`, it serves only cost matrices."""

    def __init__(self, layout: Layout, corners: Corners, hierarchy: Hierarchy) -> None:
        self._hierarchy, self.answers_queries = hierarchy, True
        self._most_links = _most_links(layout)
        cells, prices = corner_cells(layout).astype(np.uint32), layout.prices
        self._index = subgoals.Index(
            corners, cells, hierarchy.tables, prices.exact_cells, layout.is_open
        )
        self._idle: list[Scratch] = []
        self._route = bind(subgoals.route, self._index, self._scratch(), 0, 0)

    @classmethod
    def build(cls, layout: Layout, scans: int) -> "SubgoalIndex":
        corners = _find_corners(layout)
        arcs = _join_corners(layout, corners)
        spare_bytes = _BYTES_PER_CELL * layout.rows * layout.cols - 40 * len(arcs.heads)
        limits = Limits(table_size_for(spare_bytes), _CORE_DEGREE, scans)
        return cls(layout, corners, Hierarchy.build(arcs, arcs, limits))

    @classmethod
    def from_arrays(cls, layout: Layout, arrays: Mapping[str, Array]) -> "SubgoalIndex":
        corners = _find_corners(layout)
        index = cls(layout, corners, Hierarchy.from_arrays(arrays, len(corner_cells(layout))))
        index.answers_queries = bool(stored(arrays, "answers_queries", "?", 1)[0])
        return index

    def to_arrays(self) -> dict[str, Array]:
        return self._hierarchy.to_arrays() | {"answers_queries": np.array([self.answers_queries])}

    @property
    def nbytes(self) -> int:
        corners, tables = self._index.corners, self._index.tables
        arrays = [*self._hierarchy.to_arrays().values(), tables.nodes, self._index.cells]
        arrays += [*corners[1:], *(sight.table for sight in corners.sights)]
        return sum(array.nbytes for array in arrays)

    def find(self, start: int, goal: int) -> GridResult | None:
        """None if an end is a wall."""
        began = perf_counter()
        scratch = self._borrow()
        count, cost, expanded, generated = self._route(self._index, scratch, start, goal)
        while count == NEEDS_ROOM:
            scratch = self._scratch(scratch)
            count, cost, expanded, generated = self._route(self._index, scratch, start, goal)
        result = None
        if count > 0:
            result = GridResult(Status.FOUND, None, cost, ALGORITHM, expanded, generated)
            result.waypoints = scratch.waypoints[:count].copy()
            result.seconds = perf_counter() - began
        elif count == 0:
            result = GridResult.without_path(ALGORITHM)
            result.expanded, result.generated = expanded, generated
        self._idle.append(scratch)
        return result

    def find_each(self, ends: Array) -> list[GridResult | None]:
        scratch = self._borrow()
        results = answer_each(
            subgoals.Solver(self._index, scratch, scratch.waypoints), ends, ALGORITHM
        )
        self._idle.append(scratch)
        return results

    def work(self, start: int, goal: int) -> int:
        """What a query takes, in nodes expanded and generated."""
        result = self.find(start, goal)
        ahead, behind = self._idle[-1].routing.climb.sides["gates"].tolist()
        return result.expanded + result.generated + ahead * behind // 16 if result else 0

    def matrix_rows(self, goals: Array) -> Callable[[Sequence[int]], Array]:
        round_corners = self._hierarchy.matrix_rows([self._ends(goal) for goal in goals.tolist()])

        def rows(starts: Sequence[int]) -> Array:
            matrix = round_corners([self._ends(start) for start in starts])
            for start, row in zip(starts, matrix, strict=True):
                subgoals.lower_to_direct(self._index.corners, start, goals, row)
            return matrix

        return rows

    def _ends(self, cell: int) -> Array:
        links = np.empty((self._most_links, 2))
        return links[: subgoals.find_ends(self._index.corners, cell, links)].copy()

    def _borrow(self) -> Scratch:
        try:
            return self._idle.pop()
        except IndexError:
            return self._scratch()

    def _scratch(self, outgrown: Scratch | None = None) -> Scratch:
        hierarchy = self._hierarchy
        routing = hierarchy.borrow() if outgrown is None else hierarchy.enlarged(outgrown.routing)
        waypoints = np.empty((2 * len(routing.path), 2), np.int64)
        return Scratch(routing, np.empty((2, self._most_links, 2)), waypoints)


def _most_links(layout: Layout) -> int:
    return 8 * min(layout.rows, layout.cols) + 8


def _find_corners(layout: Layout) -> Corners:
    cells = layout.prices.cells
    sights = []
    for stops in BENDS_AT:
        table = np.zeros((len(cells.moves), 4), np.uint8)
        fill_jumps(table, 255, cells.moves, cells.offsets, layout.whole, np.tile(stops, (4, 1)))
        sights.append(Jumps(cells.moves, table, 255, cells.offsets, cells.step_costs, 0))
    is_corner = _IS_CORNER[cells.moves]
    before = is_corner.cumsum(dtype=np.uint32) - is_corner
    before_block = before[::256].copy()
    before_cell = (before - before_block.repeat(256)[: len(before)]).astype(np.uint8)
    return Corners((sights[0], sights[1]), before_block, before_cell)


def corner_cells(layout: Layout) -> Array:
    return np.flatnonzero(_IS_CORNER[layout.moves.forward])


def _join_corners(layout: Layout, corners: Corners) -> Arcs:
    cells, room = corner_cells(layout), _most_links(layout)
    counts, batches, done = np.zeros(len(cells), np.int64), [np.empty((0, 2))], 0
    while done < len(cells):
        links = np.empty((_BATCH_OF_LINKS + room, 2))
        added = subgoals.link_corners(corners, cells[done:], links, room, counts[done:])
        batches.append(links[: counts[done : done + added].sum()])
        done += added
    heads, costs = np.concatenate(batches).T
    tails, heads = np.repeat(np.arange(len(cells)), counts), heads.astype(np.int64)
    both_ways = np.concatenate([tails, heads]), np.concatenate([heads, tails])
    return Arcs.cheapest_of(len(cells), *both_ways, np.tile(costs, 2))

"""A contraction hierarchy: an index that answers in microseconds, for roads and grids alike."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from vereda.graph import hierarchy_query
from vereda.graph.arcs import Arcs
from vereda.graph.climb import BACKWARD, FORWARD, Edges
from vereda.graph.contraction import Limits, contract
from vereda.graph.hierarchy_query import NEEDS_ROOM, Core, Scratch, Tables, new_scratch
from vereda.graph.saved_hierarchy import edges_from_arrays, edges_to_arrays
from vereda.graph.searchable import Searchable
from vereda.graph.steered_core import SteeredCore
from vereda.graph.table_core import TableCore
from vereda.kernels.arrays import Array, first_at_least, unsigned
from vereda.kernels.jit import bind, kernel
from vereda.storage.checks import require

Ends = Array
"""Rows of a node's id and the cost of starting or finishing there."""

_FIRST_CAPACITY = 1024


class Hierarchy:
    def __init__(self, ranks: Array, edges: Edges, core: Core) -> None:
        nodes = np.empty_like(ranks)
        nodes[ranks] = np.arange(len(ranks), dtype=ranks.dtype)
        self.tables = Tables(edges, core, ranks, nodes)
        self._idle: list[Scratch] = []
        self.give_back = self._idle.append
        self._bound: dict[Any, Any] = {}
        self._has_free_edges = bool(edges.costs.min(initial=1.0) == 0)

    @classmethod
    def build(cls, forward: Arcs, backward: Arcs, limits: Limits) -> "Hierarchy":
        ranks, edges = contract(forward, backward, limits)
        core = _core_graph(edges, len(ranks))
        return cls(
            ranks,
            edges,
            (TableCore if core.node_count <= limits.core_size else SteeredCore).build(core),
        )

    def to_arrays(self) -> dict[str, Array]:
        edges, core, ranks, _ = self.tables
        return {**edges_to_arrays(ranks, edges), **core.to_arrays()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], node_count: int) -> "Hierarchy":
        ranks, edges = edges_from_arrays(arrays, node_count)
        kind = TableCore if "core.costs" in arrays else SteeredCore
        return cls(ranks, edges, kind.from_arrays(arrays, node_count - edges.core))

    def borrow(self) -> Scratch:
        try:
            return self._idle.pop()
        except IndexError:
            return new_scratch(self.tables, _FIRST_CAPACITY)

    def enlarged(self, scratch: Scratch) -> Scratch:
        capacity, size = (
            len(scratch.path),
            len(self.tables.edges.heads) + len(self.tables.ranks),
        )
        require(capacity < 16 * (size + _FIRST_CAPACITY), "hierarchy")
        return new_scratch(self.tables, capacity)

    def route(
        self, sources: Any, targets: Any, names: Array | None
    ) -> tuple[list[Any], float, int, int]:
        """The path, its cost, and the counters. The two ends are both ints, or both `Ends`."""
        scratch, route = self.borrow(), self._bound.get(type(sources))
        if route is None:
            entry_point: Any = (
                hierarchy_query.route_between if isinstance(sources, int) else hierarchy_query.route
            )
            route = self._bound[type(sources)] = bind(
                entry_point, self.tables, scratch, sources, targets
            )
        while True:
            length, cost, expanded, generated = route(self.tables, scratch, sources, targets)
            if length != NEEDS_ROOM:
                break
            scratch = self.enlarged(scratch)
        path = self.named(scratch.path[:length], names)
        self.give_back(scratch)
        return path, cost, expanded, generated

    def named(self, ids: Array, names: Array | None) -> list[Any]:
        if self._has_free_edges:
            ids = _without_loops(ids)
        path: list[Any] = (ids if names is None else names.take(ids)).tolist()
        return path

    def matrix_rows(self, targets: Sequence[Ends]) -> Callable[[Sequence[Ends]], Array]:
        """Each target leaves its cost at every node that it climbs to, for the sources to find."""
        surveys = [self._survey(BACKWARD, ends) for ends in targets]
        peaks = np.concatenate([nodes for nodes, _ in surveys])
        order = np.argsort(peaks, kind="stable")
        sizes = [len(nodes) for nodes, _ in surveys]
        columns = np.repeat(np.arange(len(targets), dtype=np.uint32), sizes)[order]
        costs = np.concatenate([costs for _, costs in surveys])[order]
        peaks, starts = np.unique(peaks[order], return_index=True)
        first = np.append(starts, len(order))

        def rows(sources: Sequence[Ends]) -> Array:
            matrix = np.full((len(sources), len(targets)), np.inf)
            for row, ends in zip(matrix, sources, strict=True):
                _join(*self._survey(FORWARD, ends), peaks, first, columns, costs, row)
            return matrix

        return rows

    def _survey(self, side: int, ends: Ends) -> tuple[Array, Array]:
        scratch = self.borrow()
        while True:
            costs = np.empty(len(scratch.path))
            count = hierarchy_query.survey(self.tables, scratch, side, ends, costs)
            if count != NEEDS_ROOM:
                break
            scratch = self.enlarged(scratch)
        nodes = scratch.path[:count].copy()
        self.give_back(scratch)
        return nodes, costs[:count].copy()


def _core_graph(edges: Edges, node_count: int) -> Searchable:
    first = edges.first[edges.lists * edges.core :]
    tails, sides = np.divmod(np.repeat(np.arange(len(first) - 1), np.diff(first)), edges.lists)
    outward = first[0] + np.flatnonzero(sides == FORWARD)
    heads, costs = edges.heads[outward] - edges.core, edges.costs[outward]
    arcs = Arcs.cheapest_of(node_count - edges.core, tails[sides == FORWARD], heads, costs)
    return Searchable(arcs, None, False)


def _without_loops(path: Array) -> Array:
    """Two shortcuts can pass the same node, where the detour between costs nothing."""
    ordered = np.sort(path)
    if not (ordered[1:] == ordered[:-1]).any():
        return path
    last_visit = {node: position for position, node in enumerate(path.tolist())}
    kept = [last_visit[path[0]]]
    while kept[-1] + 1 < len(path):
        kept.append(last_visit[path[kept[-1] + 1]])
    return path[kept]


@kernel
def _join(
    nodes: Array,
    climbed: Array,
    peaks: Array,
    first: Array,
    columns: Array,
    costs: Array,
    row: Array,
) -> None:
    for index in range(len(nodes)):
        peak = first_at_least(peaks, nodes[index])
        if peak < len(peaks) and peaks[peak] == nodes[index]:
            for entry in range(unsigned(first[peak]), unsigned(first[peak + 1])):
                row[columns[entry]] = min(row[columns[entry]], climbed[index] + costs[entry])

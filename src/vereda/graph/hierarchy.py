"""A contraction hierarchy: an index that answers in microseconds, for roads and grids alike."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from vereda.graph import climb
from vereda.graph.arcs import Arcs
from vereda.graph.climb import BACKWARD, FORWARD, NEEDS_ROOM, Edges, Scratch, new_scratch
from vereda.graph.contraction import contract
from vereda.kernels.arrays import Array, first_at_least, signed, unsigned
from vereda.kernels.jit import bind, kernel
from vereda.storage.checks import is_partition, require, stored

Ends = Array
"""Rows of a node's id and the cost of starting or finishing there."""


class Hierarchy:
    """
    Attributes:
        ranks: by node.
        nodes: by rank.
    """

    def __init__(self, ranks: Array, edges: Edges) -> None:
        self.ranks, self.edges = ranks, edges
        self.nodes = np.empty_like(ranks)
        self.nodes[ranks] = np.arange(len(ranks), dtype=ranks.dtype)
        self._idle: list[Scratch] = []
        self.give_back = self._idle.append
        self._route: Any = None
        self._has_free_edges = bool(edges.costs.min(initial=1.0) == 0)

    @classmethod
    def build(cls, forward: Arcs, backward: Arcs) -> "Hierarchy | None":
        built = contract(forward, backward)
        return None if built is None else cls(*built)

    def to_arrays(self) -> dict[str, Array]:
        named = {"ranks": self.ranks, **self.edges._asdict()}
        return {f"hierarchy.{name}": array for name, array in named.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], node_count: int) -> "Hierarchy":
        ranks = stored(arrays, "hierarchy.ranks", "u4", node_count)
        first = stored(arrays, "hierarchy.first", "u4", None)
        heads = stored(arrays, "hierarchy.heads", "u4", None)
        costs = stored(arrays, "hierarchy.costs", "f8", len(heads))
        parts = stored(arrays, "hierarchy.parts", "i4", len(heads), 2)
        edges = Edges(first, heads, costs, parts)
        fits = len(first) - 1 in (node_count, 2 * node_count) and is_partition(first, len(heads))
        require(fits and _is_sound(ranks, edges, np.zeros(node_count, bool)), "hierarchy")
        return cls(ranks, edges)

    def borrow(self) -> Scratch:
        try:
            return self._idle.pop()
        except IndexError:
            return new_scratch(len(self.ranks))

    def enlarged(self, scratch: Scratch) -> Scratch:
        capacity = 4 * len(scratch.stack)
        require(capacity < 64 * (len(self.edges.heads) + len(self.ranks) + 1024), "hierarchy")
        return new_scratch(len(self.ranks), capacity)

    def route(
        self, sources: Ends, targets: Ends, names: Array | None
    ) -> tuple[list[Any], float, int, int]:
        """The path, its cost, and how many nodes were expanded and generated."""
        scratch = self.borrow()
        if self._route is None:
            self._route = bind(
                climb.route, self.edges, self.ranks, self.nodes, scratch, sources, targets
            )
        while True:
            length, cost, expanded, generated = self._route(
                self.edges, self.ranks, self.nodes, scratch, sources, targets
            )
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
            count = climb.survey(self.edges, self.ranks, scratch, side, ends, costs)
            if count != NEEDS_ROOM:
                break
            scratch = self.enlarged(scratch)
        nodes = scratch.path[:count].copy()
        self.give_back(scratch)
        return nodes, costs[:count].copy()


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


@kernel
def _is_sound(ranks: Array, edges: Edges, is_taken: Array) -> bool:
    """Whether every index is in range, edges lead upward and shortcuts unpack in finite time."""
    for rank in ranks:
        if rank >= len(ranks) or is_taken[rank]:
            return False
        is_taken[rank] = True
    sides = 2 if len(edges.first) > len(ranks) + 1 else 1
    for row in range(len(edges.first) - 1):
        for edge in range(signed(edges.first[row]), signed(edges.first[row + 1])):
            near, far = edges.parts[edge, 0], edges.parts[edge, 1]
            has_parts = far == row // sides if near < 0 else near < edge and 0 <= far < edge
            leads_up = row // sides < edges.heads[edge] < len(ranks)
            if not (has_parts and leads_up and 0 <= edges.costs[edge] < np.inf):
                return False
    return True

"""A whole query on a contraction hierarchy, from its ends to the path with shortcuts unpacked."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from vereda.graph.climb import (
    BACKWARD,
    FORWARD,
    Climb,
    Edges,
    begin,
    meet,
    new_climb,
    offer_ends,
    settle_next,
    span,
)
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.intrinsics import prefetch
from vereda.kernels.jit import inline, kernel

NEEDS_ROOM = -1


class Core(Protocol):
    """The nodes that were never taken out. They are numbered from 0 in `before` and `sweep`."""

    def to_arrays(self) -> Mapping[str, Array]: ...

    def new_memory(self, edges: Edges, capacity: int) -> Any: ...

    def cross(self, edges: Edges, climb: Climb, memory: Any) -> None:
        """Put in the tally any path between the gates that beats the climb's own."""

    def before(self, memory: Any, entry: int, node: int) -> Any:
        """The node before `node` on that path; itself, where the path enters the core."""

    def sweep(self, edges: Edges, climb: Climb, memory: Any, costs: Array) -> None:
        """Write each node's cost by way of the forward gates."""


class Tables(NamedTuple):
    """`ranks` goes by node, and `nodes` by rank."""

    edges: Edges
    core: Core
    ranks: Array
    nodes: Array


class Scratch(NamedTuple):
    """One thread's memory. A kernel that outgrows it returns NEEDS_ROOM."""

    climb: Climb
    core_memory: Any
    ends: Array
    spare: Array
    path: Array


def new_scratch(tables: Tables, capacity: int) -> Scratch:
    return Scratch(
        new_climb(len(tables.ranks), capacity),
        tables.core.new_memory(tables.edges, capacity),
        np.zeros((2, 1, 2)),
        np.empty(4 * capacity, np.int64),
        np.empty(4 * capacity, np.int64),
    )


@kernel
def route(
    tables: Tables, scratch: Scratch, sources: Array, targets: Array
) -> tuple[int, float, int, int]:
    """Ends are rows of a node's id and a cost. Leaves the path in `scratch.path`.

    Returns its length, its cost, and how many nodes were expanded and generated.
    """
    edges, climb, tally = tables.edges, scratch.climb, scratch.climb.tally[0]
    begin(climb)
    offer_ends(edges, climb, FORWARD, tables.ranks, sources)
    offer_ends(edges, climb, BACKWARD, tables.ranks, targets)
    meet(edges, climb)
    tables.core.cross(edges, climb, scratch.core_memory)
    length = NEEDS_ROOM if tally.is_full else 0
    if tally.cost < math.inf and not tally.is_full:
        length = _unpack(edges, scratch, _list_edges(tables, scratch))
    return length, tally.cost, tally.expanded, tally.generated


@kernel
def route_between(
    tables: Tables, scratch: Scratch, source: int, target: int
) -> tuple[int, float, int, int]:
    scratch.ends[FORWARD, 0, 0], scratch.ends[BACKWARD, 0, 0] = source, target
    return route(tables, scratch, scratch.ends[FORWARD], scratch.ends[BACKWARD])


@kernel
def survey(tables: Tables, scratch: Scratch, side: int, ends: Array, costs: Array) -> int:
    """Climb as far as possible, writing the nodes to `scratch.path` and their costs.

    From a source the survey also covers the core. From a target it ends at the gates.
    """
    edges, climb, path, count = tables.edges, scratch.climb, scratch.path, 0
    begin(climb)
    offer_ends(edges, climb, side, tables.ranks, ends)
    while climb.sides[side].waiting and count < len(path):
        node = settle_next(edges, climb, side)
        if node >= 0:
            path[count], costs[count] = node, climb.labels[node, side].g
            count += 1
    if count + len(tables.ranks) - edges.core >= len(path):
        return NEEDS_ROOM
    if side == BACKWARD:
        for gate in climb.gates[side, : climb.sides[side].gates]:
            path[count], costs[count] = gate, climb.labels[gate, side].g
            count += 1
    else:
        size = len(tables.ranks) - edges.core
        tables.core.sweep(edges, climb, scratch.core_memory, costs[count : count + size])
        for node in range(size):
            path[count + node] = edges.core + node
        count += size
    return NEEDS_ROOM if climb.tally[0].is_full else count


# While a path is unpacked, an item is a node as `~id`, or an edge that stands for the nodes after
# its first: twice the edge's index, plus one if it is walked from its keeper to its head.


@inline
def _list_edges(tables: Tables, scratch: Scratch) -> int:
    """Write the source and the edges from there to the target. Returns the count of items."""
    edges, items, labels, count = tables.edges, scratch.path, scratch.climb.labels, 0
    tally = scratch.climb.tally[0]
    for side in range(2):
        node, is_in_core = tally.peak, tally.entry >= 0 and side == FORWARD
        while True:
            if count + 1 >= len(items):
                return NEEDS_ROOM
            before = signed(labels[node, side].parent)
            if is_in_core:
                crossed_from = edges.core + tables.core.before(
                    scratch.core_memory, tally.entry - edges.core, node - edges.core
                )
                is_in_core = crossed_from != node
                before = crossed_from if is_in_core else before
            if before == node:
                break
            first, last = span(edges, before, side)
            edge = signed(first)
            while edge < last and edges.heads[edge] != node:
                edge += 1
            if edge == last:
                return NEEDS_ROOM  # only a forged table leads here, and the caller then gives up
            items[count], count, node = 2 * edge + (side == FORWARD), count + 1, before
        if side == FORWARD:
            items[count], count = ~signed(tables.nodes[node]), count + 1
            for index in range(count // 2):
                items[index], items[count - 1 - index] = items[count - 1 - index], items[index]
    return count


@inline
def _unpack(edges: Edges, scratch: Scratch, count: int) -> int:
    """Split all shortcuts, pass after pass. Unlike recursion, this loads memory in parallel."""
    items, split, shortcuts = scratch.path, scratch.spare, count - 1
    while shortcuts > 0:
        if 2 * count > len(split):
            return NEEDS_ROOM
        for index in range(count):
            prefetch(edges.parts, max(items[unsigned(index)], 0) & -2)
        length = 0
        for index in range(count):
            item = items[unsigned(index)]
            edge, is_upward = unsigned(max(item, 0) >> 1), unsigned(item & 1)
            first = signed(edges.parts[edge, unsigned(1) - is_upward])
            second = signed(edges.parts[edge, is_upward])
            second = item if item < 0 else second
            split[unsigned(length)] = 2 * first
            length += second >= 0
            split[unsigned(length)] = 2 * second + 1 if second >= 0 else second
            length += 1
        items, split, shortcuts, count = split, items, length - count, length
    for index in range(count):
        scratch.path[index] = ~items[index]
    return count

"""A whole query on a contraction hierarchy, from its ends to the path with shortcuts unpacked."""

import math
from typing import NamedTuple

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
from vereda.graph.core_search import Core, cross, enter
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.jit import inline, kernel
from vereda.kernels.landmarks import LANDMARKS
from vereda.kernels.targets import AllOf
from vereda.kernels.workspace import Memory, Workspace

NEEDS_ROOM = -1


class Tables(NamedTuple):
    """`ranks` goes by node, and `nodes` by rank."""

    edges: Edges
    core: Core
    ranks: Array
    nodes: Array


class Scratch(NamedTuple):
    """One thread's memory. A kernel that outgrows it returns NEEDS_ROOM."""

    climb: Climb
    memory: Memory
    ends: Array
    spare: Array
    path: Array


def new_scratch(tables: Tables, capacity: int) -> Scratch:
    edges, node_count = tables.edges, len(tables.ranks)
    degree = int(np.diff(edges.first[edges.lists * edges.core :]).max(initial=0))
    fan_out = max(capacity, degree + 1)
    workspace = Workspace(node_count - edges.core + 1)
    workspace.fit(fan_out, 4 * fan_out)
    return Scratch(
        new_climb(node_count, capacity),
        workspace.memory,
        np.empty(2 * LANDMARKS, np.int32),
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
    crosses_core = cross(edges, tables.core, climb, scratch.memory, scratch.ends)
    length = NEEDS_ROOM if tally.is_full else 0
    if tally.cost < math.inf and not tally.is_full:
        length = _unpack(edges, scratch, _list_edges(tables, scratch, crosses_core))
    return length, tally.cost, tally.expanded, tally.generated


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
    elif climb.sides[side].gates:
        memory = scratch.memory
        enter(edges, tables.core, climb, memory, AllOf(path[:0], path[:0]))
        for node in range(len(memory.nodes) - 1):
            if memory.nodes[node].mark >= memory.tally[0].stamp:
                path[count], costs[count] = edges.core + node, memory.nodes[node].g
                count += 1
    return NEEDS_ROOM if climb.tally[0].is_full else count


# While a path is unpacked, an item is a node as `~id`, or an edge that stands for the nodes after
# its first: twice the edge's index, plus one if it is walked from its keeper to its head.


@inline
def _list_edges(tables: Tables, scratch: Scratch, crosses_core: bool) -> int:
    """Write the source and the edges from there to the target. Returns the count of items."""
    edges, items, labels, count = tables.edges, scratch.path, scratch.climb.labels, 0
    for side in range(2):
        node, is_in_core = scratch.climb.tally[0].peak, crosses_core and side == FORWARD
        while True:
            if count + 1 >= len(items):
                return NEEDS_ROOM
            before = signed(labels[node, side].parent)
            if is_in_core:
                crossed_from = edges.core + scratch.memory.nodes[node - edges.core].parent
                is_in_core = crossed_from != node
                before = crossed_from if is_in_core else before
            if before == node:
                break
            edge = signed(span(edges, before, side)[0])
            while edges.heads[edge] != node:
                edge += 1
            items[count], count, node = 2 * edge + (side == FORWARD), count + 1, before
        if side == FORWARD:
            items[count], count = ~signed(tables.nodes[node]), count + 1
            for index in range(count // 2):
                items[index], items[count - 1 - index] = items[count - 1 - index], items[index]
    return count


@inline
def _unpack(edges: Edges, scratch: Scratch, count: int) -> int:
    """Split every shortcut, pass after pass. Unlike recursion, this waits for memory in parallel."""
    items, split, shortcuts = scratch.path, scratch.spare, count - 1
    while shortcuts > 0:
        if 2 * count > len(split):
            return NEEDS_ROOM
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

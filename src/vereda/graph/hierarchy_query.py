"""A whole query on a contraction hierarchy, from its ends to the path with shortcuts unpacked."""

import math
from typing import Any, NamedTuple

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
    stack: Array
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
        np.empty(capacity, np.int64),
        np.empty(4 * capacity, np.int64),
    )


@kernel
def route(
    tables: Tables, scratch: Scratch, sources: Array, targets: Array
) -> tuple[int, float, int, int]:
    """Ends are rows of a node's id and a cost. Leaves the path in `scratch.path`, as `nodes`.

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
        length = _write_path(edges, scratch, crosses_core)
    for index in range(length):
        scratch.path[index] = tables.nodes[unsigned(scratch.path[index])]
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


@inline
def _write_path(edges: Edges, scratch: Scratch, crosses_core: bool) -> int:
    """Go from the peak back to the source, turn that round, and go on down to the target."""
    path, labels, peak = scratch.path, scratch.climb.labels, scratch.climb.tally[0].peak
    path[0], length = peak, 1
    for side in range(2):
        node, is_in_core = peak, crosses_core and side == FORWARD
        while length > 0:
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
            length, node = _unpack(edges, scratch, edge, length), before
        for index in range(length // 2 if side == FORWARD else 0):
            path[index], path[length - 1 - index] = path[length - 1 - index], path[index]
    return length


@inline
def _unpack(edges: Edges, scratch: Scratch, edge: Any, length: int) -> int:
    """Add the nodes from just after the edge's head down to its keeper."""
    path, stack = scratch.path, scratch.stack
    is_upward, depth = False, 0
    while length < len(path) and depth < len(stack):
        near, far = edges.parts[unsigned(edge), 0], edges.parts[unsigned(edge), 1]
        if near >= 0:  # down one part to the skipped node now, and up the other later
            stack[unsigned(depth)] = far if is_upward else near
            edge, is_upward, depth = signed(near if is_upward else far), False, depth + 1
            continue
        path[unsigned(length)] = edges.heads[unsigned(edge)] if is_upward else far
        length += 1
        if depth == 0:
            return length
        depth -= 1
        edge, is_upward = stack[unsigned(depth)], True
    return NEEDS_ROOM

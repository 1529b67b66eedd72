"""Searching a contraction hierarchy. Here nodes go by their ranks.

Some cheapest path climbs from its start to a peak and descends to its goal, so a search from each
end looks only upward, and the two meet at the peak.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from vereda.kernels.arrays import Array, record, signed, unsigned
from vereda.kernels.heap import ENTRY, heap_drop_first, heap_push
from vereda.kernels.jit import inline, kernel
from vereda.kernels.workspace import NODE

FORWARD, BACKWARD = 0, 1
NEEDS_ROOM = -1

TALLY = record(stamp="i8", expanded="i8", generated="i8", cost="f8", peak="i8", is_full="i8")


class Edges(NamedTuple):
    """Each edge is kept by its lower end, and `heads` holds the higher.

    Attributes:
        first: for each node where its edges out begin, then its edges in. If all go both ways,
            only the one list.
        parts: for a shortcut, the two edges that the node it skips keeps: to the lower end, and to
            the higher. For an original arc, -1 and the lower end.
    """

    first: Array
    heads: Array
    costs: Array
    parts: Array


class Scratch(NamedTuple):
    """One thread's memory. `labels` and `heaps` have a part for each direction."""

    labels: Array
    heaps: Array
    sizes: Array
    tally: Array
    stack: Array
    path: Array


def new_scratch(node_count: int, capacity: int = 1024) -> Scratch:
    return Scratch(
        np.zeros((node_count, 2), NODE),
        np.empty((2, capacity), ENTRY),
        np.zeros(2, np.int64),
        np.zeros(1, TALLY),
        np.empty(capacity, np.int64),
        np.empty(4 * capacity, np.int64),
    )


@inline
def begin(scratch: Scratch) -> None:
    tally = scratch.tally[0]
    if tally.stamp == 2**32 - 1:
        for node in range(len(scratch.labels)):
            scratch.labels[node, 0].mark = scratch.labels[node, 1].mark = 0
        tally.stamp = 0
    tally.stamp += 1
    tally.expanded = tally.generated = tally.is_full = scratch.sizes[0] = scratch.sizes[1] = 0
    tally.cost = math.inf


@inline
def offer(scratch: Scratch, side: int, node: int, g: float, parent: int) -> None:
    """An end of the path is offered as its own parent."""
    label, tally = scratch.labels[unsigned(node), side], scratch.tally[0]
    if (label.mark != tally.stamp) | (g < label.g):
        if scratch.sizes[side] == scratch.heaps.shape[1]:
            tally.is_full = 1
            return
        label.g, label.parent, label.mark = g, parent, tally.stamp
        heap_push(scratch.heaps[side], scratch.sizes[side], g, node, 0)
        scratch.sizes[side] += 1
        tally.generated += 1


@inline
def _span(edges: Edges, scratch: Scratch, node: int, side: int) -> tuple[Any, Any]:
    row = unsigned(2 * node + side if len(edges.first) > len(scratch.labels) + 1 else node)
    return edges.first[row], edges.first[row + unsigned(1)]


@inline
def settle_next(edges: Edges, scratch: Scratch, side: int) -> int:
    """Take one node from a side's heap. Returns it, or -1 if no cheapest path climbs through it."""
    heap, labels, tally = scratch.heaps[side], scratch.labels, scratch.tally[0]
    g, node, stamp = heap[0].key, signed(heap[0].node), tally.stamp
    heap_drop_first(heap, scratch.sizes[side])
    scratch.sizes[side] -= 1
    if g > labels[unsigned(node), side].g:
        return -1
    tally.expanded += 1
    # Coming down from a higher node would be cheaper, so this is no part of a cheapest climb.
    first, last = _span(edges, scratch, int(node), 1 - side)
    is_stalled = False
    for edge in range(first, last):
        above = labels[edges.heads[edge], side]
        is_stalled |= (above.mark == stamp) & (above.g + edges.costs[edge] < g)
    if is_stalled:
        return -1
    first, last = _span(edges, scratch, int(node), side)
    for edge in range(first, last):
        if g + edges.costs[edge] < tally.cost:
            offer(scratch, side, edges.heads[edge], g + edges.costs[edge], int(node))
    return int(node)


@inline
def meet(edges: Edges, scratch: Scratch) -> int:
    """Climb from the offered ends, and write the path. Returns its length, or NEEDS_ROOM."""
    tally = scratch.tally[0]
    while True:
        ahead = scratch.heaps[FORWARD, 0].key if scratch.sizes[FORWARD] else math.inf
        behind = scratch.heaps[BACKWARD, 0].key if scratch.sizes[BACKWARD] else math.inf
        if min(ahead, behind) >= tally.cost:
            break
        side = int(behind < ahead)
        node = settle_next(edges, scratch, side)
        if node >= 0:
            here, there = scratch.labels[node, side], scratch.labels[node, 1 - side]
            if there.mark == tally.stamp and here.g + there.g < tally.cost:
                tally.cost, tally.peak = here.g + there.g, node
    if tally.is_full:
        return NEEDS_ROOM
    return _unpack(edges, scratch) if tally.cost < math.inf else 0


@inline
def _unpack(edges: Edges, scratch: Scratch) -> int:
    path, stack = scratch.path, scratch.stack
    path[0], length = scratch.tally[0].peak, 1
    for side in (FORWARD, BACKWARD):
        node = scratch.tally[0].peak
        while scratch.labels[node, side].parent != node:
            below = signed(scratch.labels[node, side].parent)
            edge = signed(_span(edges, scratch, int(below), side)[0])
            while edges.heads[edge] != node:
                edge += 1
            # The stack holds twice an edge, plus one if it is walked upward.
            is_upward, depth = 0, 0
            while True:
                near = edges.parts[unsigned(edge), 0]
                far = edges.parts[unsigned(edge), 1]
                if length == len(path) or depth == len(stack):
                    return NEEDS_ROOM
                if near >= 0:
                    stack[unsigned(depth)] = 2 * (far if is_upward else near) + 1
                    edge, is_upward, depth = signed(near if is_upward else far), 0, depth + 1
                    continue
                path[unsigned(length)] = edges.heads[unsigned(edge)] if is_upward else far
                length += 1
                if depth == 0:
                    break
                depth -= 1
                edge, is_upward = stack[unsigned(depth)] >> 1, 1
            node = below
        if side == FORWARD:
            for index in range(length // 2):
                path[index], path[length - 1 - index] = path[length - 1 - index], path[index]
    return length


@inline
def offer_ends(scratch: Scratch, side: int, ranks: Array, ends: Array) -> None:
    for index in range(len(ends)):
        node = ranks[int(ends[index, 0])]
        offer(scratch, side, node, ends[index, 1], node)


@kernel
def route(
    edges: Edges, ranks: Array, nodes: Array, scratch: Scratch, sources: Array, targets: Array
) -> tuple[int, float, int, int]:
    """Ends are rows of a node's id and a cost. Leaves the path in `scratch.path`, as `nodes`."""
    begin(scratch)
    offer_ends(scratch, FORWARD, ranks, sources)
    offer_ends(scratch, BACKWARD, ranks, targets)
    length, tally = meet(edges, scratch), scratch.tally[0]
    for index in range(length):
        scratch.path[index] = nodes[unsigned(scratch.path[index])]
    return length, tally.cost, tally.expanded, tally.generated


@kernel
def survey(
    edges: Edges, ranks: Array, scratch: Scratch, side: int, ends: Array, costs: Array
) -> int:
    """Climb as far as possible from `ends`, writing the nodes to `scratch.path` and their costs."""
    begin(scratch)
    offer_ends(scratch, side, ranks, ends)
    count = 0
    while scratch.sizes[side]:
        node = settle_next(edges, scratch, side)
        if node >= 0:
            if count == len(scratch.path):
                return NEEDS_ROOM
            scratch.path[count], costs[count] = node, scratch.labels[node, side].g
            count += 1
    return NEEDS_ROOM if scratch.tally[0].is_full else count

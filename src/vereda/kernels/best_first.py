"""The one best-first loop. Dijkstra, A*, greedy, JPS and Theta* differ only in its arguments."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from vereda.kernels import open_list
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.jit import inline, kernel
from vereda.kernels.workspace import CLOSED, LAST_STAMP, STAMP_STEP, Memory

# Why the loop returned.
PAUSED, FOUND, EXHAUSTED = 0, 1, 2
# Positions in `EventKind`.
OPENED, IMPROVED, EXPANDED = 0, 1, 2


class Space(Protocol):
    def successors(self, node: int, nodes: Array, out: Array) -> int:
        """Write the ways on from `node` to `out`, and return how many there are."""

    def fetch_around(self, node: int, nodes: Array, target: "Target") -> None:
        """Start loading the memory that expanding `node` will need. It affects only speed."""

    def place(self, node: int) -> int:
        """Where `node` is, as a target knows it. Several nodes may share a place."""


class Target(Protocol):
    def estimate(self, place: int) -> float: ...

    def fetch(self, place: int) -> None:
        """Start loading the memory that `estimate` will need."""

    def is_reached(self, place: int) -> bool: ...


class Policy(NamedTuple):
    """
    Attributes:
        key_span: how far above the least key most keys lie. It affects only speed.
        g_weight, h_weight: the key is `g_weight * g + h_weight * h`.
        cost_limit: nodes that cannot lie on a path this cheap are left out.
        sure_share: the part of h that is sure not to overestimate.
        reopens: closed nodes may be improved, which a consistent heuristic never calls for.
    """

    key_span: float
    g_weight: float = 1.0
    h_weight: float = 1.0
    cost_limit: float = np.inf
    sure_share: float = 1.0
    reopens: bool = False
    traces: bool = False


@kernel
def advance(
    space: Space, target: Target, memory: Memory, policy: Policy, starts: Array, until: int
) -> int:
    """Begin a search from `starts` (SUCCESSOR records), or go on with it if there are none."""
    if len(starts):
        reset(memory, policy)
    return search(space, target, memory, policy, starts, len(starts), until)


@inline
def reset(memory: Memory, policy: Policy) -> None:
    tally = memory.tally[0]
    if tally.stamp == LAST_STAMP:
        for node in range(len(memory.nodes)):
            memory.nodes[node].mark = 0
        tally.stamp = 0
    tally.stamp += STAMP_STEP
    tally.expanded = tally.generated = tally.events = tally.was_cut = 0
    tally.end, tally.key = -1, 0.0
    open_list.clear(memory.queue, policy.key_span)


@inline
def search(
    space: Space,
    target: Target,
    memory: Memory,
    policy: Policy,
    offers: Array,
    offer_count: int,
    until: int,
) -> int:
    """Open the offered nodes, then expand until the count reaches `until` or a buffer fills."""
    nodes, queue, tally = memory.nodes, memory.queue, memory.tally[0]
    stamp = tally.stamp
    while True:
        for index in range(offer_count):
            offer = offers[index]
            node = nodes[offer.node]
            is_new = node.mark < stamp
            if not (is_new | (offer.g < node.g)):
                continue
            if (node.mark & CLOSED) & (not is_new) & (not policy.reopens):
                continue
            h = target.estimate(space.place(offer.node))
            if offer.g + policy.sure_share * h > policy.cost_limit:
                tally.was_cut = 1
                continue
            node.g, node.parent, node.mark = offer.g, offer.parent, stamp | offer.move << 1
            key = policy.g_weight * offer.g + policy.h_weight * h
            open_list.push(queue, key, offer.node)
            space.fetch_around(signed(offer.node), nodes, target)
            tally.generated += 1
            if policy.traces:
                _log(memory, OPENED if is_new else IMPROVED, offer.node, h, key)

        if open_list.size(queue) == 0:
            return EXHAUSTED
        if tally.expanded >= until or _is_full(memory, policy):
            return PAUSED
        current, key = open_list.pop(queue)
        node = nodes[unsigned(current)]
        offers, offer_count = memory.offers, 0
        if node.mark & CLOSED:
            continue  # an entry from before the node was improved
        node.mark |= CLOSED
        tally.expanded += 1
        tally.end, tally.key = current, key
        if policy.traces:
            _log(memory, EXPANDED, current, target.estimate(space.place(current)), key)
        if target.is_reached(space.place(current)):
            return FOUND
        offer_count = space.successors(current, nodes, offers)


@inline
def _is_full(memory: Memory, policy: Policy) -> Any:
    fan_out = len(memory.offers)
    if policy.traces and memory.tally[0].events + fan_out + 1 > len(memory.events):
        return True
    return not open_list.has_room(memory.queue, fan_out)


@inline
def _log(memory: Memory, kind: int, node: int, h: float, key: float) -> None:
    tally = memory.tally[0]
    event = memory.events[tally.events]
    event.kind, event.node, event.parent = kind, node, memory.nodes[node].parent
    event.g, event.h, event.f, event.step = memory.nodes[node].g, h, key, tally.expanded
    tally.events += 1


@kernel
def trace_back(nodes: Array, end: int, out: Array) -> int:
    return write_chain(nodes, end, out)


@inline
def write_chain(nodes: Array, end: int, out: Array) -> int:
    """Write the path to `end`, last node first, as far as `out` allows. Returns its length."""
    length = 0
    while True:
        if length < len(out):
            out[length] = end
        length += 1
        if nodes[end].parent == end:
            return length
        end = nodes[end].parent

"""Which nodes are joined, and by which of the caller's edges. What that costs is the metric's."""

from typing import Any, NamedTuple

import numpy as np

from vereda.kernels import kernel
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.intrinsics import prefetch
from vereda.kernels.search.parts import Space, implements
from vereda.kernels.search.workspace import NO_MOVE, set_successor


class Topology(NamedTuple):
    """An arc stands for all the edges that lead from one node to another. Loops have none.

    Attributes:
        first, heads: node v's arcs are `first[v]` up to `first[v + 1]`, sorted by head.
        first_edge, edges: likewise each arc's edges, by their positions in the input.
    """

    first: Array
    heads: Array
    first_edge: Array
    edges: Array

    @classmethod
    def of(cls, node_count: int, tails: Any, heads: Any, two_way: Any = False) -> "Topology":
        """Edge i leads from `tails[i]` to `heads[i]`, and back too where `two_way` says so."""
        tails, heads = np.array(tails, np.uint32), np.array(heads, np.uint32)
        is_two_way = np.broadcast_to(two_way, len(tails)).copy()
        room = len(tails) + int(is_two_way.sum())
        sizes = (node_count + 1, room, room + 1, room)
        topology = cls(*(np.zeros(size, np.uint32) for size in sizes))
        by_head = np.zeros(node_count + 1, np.uint32), np.empty((room, 2), np.uint32)
        arcs, edges = _sort_into(topology, tails, heads, is_two_way, *by_head)
        first, heads, first_edge, listed = topology
        return cls(first, heads[:arcs], first_edge[: arcs + 1], listed[:edges])

    @classmethod
    def with_an_edge_each(cls, first: Array, heads: Array) -> "Topology":
        counted = np.arange(len(heads) + 1, dtype=np.uint32)
        return cls(first, heads, counted, counted[:-1])

    @property
    def node_count(self) -> int:
        return len(self.first) - 1

    def arc_costs(self, edge_costs: Array) -> Array:
        """The cost of each arc's cheapest edge."""
        costs: Array = edge_costs[self.edges]
        if len(costs) == len(self.heads):
            return costs
        return np.minimum.reduceat(costs, self.first_edge[:-1])


@implements(Space)
class Arcs(NamedTuple):
    """A topology's open arcs with their costs, as searches read them."""

    first: Array
    heads: Array
    costs: Array

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        first, g = signed(self.first[unsigned(node)]), nodes[unsigned(node)].g
        count = signed(self.first[unsigned(node + 1)]) - first
        for index in range(count):
            arc = unsigned(first + index)
            set_successor(out[index], self.heads[arc], node, g + self.costs[arc], NO_MOVE)
        return int(count)

    def fetch_around(self, node: int, nodes: Array, target: Any) -> None:
        prefetch(self.heads, self.first[unsigned(node)])
        prefetch(self.costs, self.first[unsigned(node)])

    @property
    def node_count(self) -> int:
        return len(self.first) - 1

    @property
    def tails(self) -> Array:
        return np.repeat(np.arange(self.node_count, dtype=np.uint32), np.diff(self.first))

    def reversed(self) -> "Arcs":
        """The same object, if every arc has an equal one the other way."""
        turned = cheapest_arcs(self.node_count, self.heads, self.tails, self.costs)
        return self if all(map(np.array_equal, self, turned)) else turned

    def leaving(self, node: int) -> tuple[Array, Array]:
        span = slice(self.first[node], self.first[node + 1])
        return self.heads[span], self.costs[span]


def cheapest_arcs(node_count: int, tails: Array, heads: Array, costs: Array) -> Arcs:
    """For a graph of Vereda's own making, in which it does not matter which edge is taken."""
    topology = Topology.of(node_count, tails, heads)
    return Arcs(topology.first, topology.heads, topology.arc_costs(costs))


@kernel
def _sort_into(
    topology: Topology, tails: Array, heads: Array, is_two_way: Array, ends: Array, by_head: Array
) -> tuple[int, int]:
    """Two counting sorts, by head and then by tail. Returns how many arcs and edges it listed."""
    first = topology.first
    for is_placing in (False, True):
        for edge in range(len(tails)):
            for way in range((tails[edge] != heads[edge]) * (1 + is_two_way[edge])):
                tail, head = (heads[edge], tails[edge]) if way else (tails[edge], heads[edge])
                if is_placing:
                    by_head[ends[head], 0], by_head[ends[head], 1] = tail, edge
                    first[tail] += 1
                ends[head] += 1
        _start_runs(first if is_placing else ends)
    for head in range(len(ends) - 1):
        for index in range(signed(ends[head - 1]) if head else 0, signed(ends[head])):
            tail = by_head[index, 0]
            topology.heads[first[tail]], topology.edges[first[tail]] = head, by_head[index, 1]
            first[tail] += 1
    arcs = listed = 0
    for tail in range(len(first) - 1):
        end, first[tail], last_head = signed(first[tail]), arcs, -1
        for index in range(listed, end):
            if topology.heads[index] != last_head:
                last_head = signed(topology.heads[index])
                topology.heads[arcs], topology.first_edge[arcs] = last_head, index
                arcs += 1
        listed = end
    first[len(first) - 1], topology.first_edge[arcs] = arcs, listed
    return arcs, listed


def _start_runs(counts: Array) -> None:
    """From the length of each run to where it starts."""
    total = 0
    for run in range(len(counts)):
        counts[run], total = total, total + signed(counts[run])

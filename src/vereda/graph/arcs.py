"""A graph's arcs in compressed rows, and the space that the compiled loop searches."""

from typing import NamedTuple

import numpy as np

from vereda.kernels.arrays import Array, first_at_least, signed, unsigned
from vereda.kernels.best_first import Target
from vereda.kernels.intrinsics import prefetch
from vereda.kernels.jit import inline_methods
from vereda.kernels.workspace import NO_MOVE, set_successor


class Arcs(NamedTuple):
    """Node v's arcs are `first[v]` up to `first[v + 1]`, sorted by head."""

    first: Array
    heads: Array
    costs: Array

    @classmethod
    def cheapest_of(cls, node_count: int, tails: Array, heads: Array, costs: Array) -> "Arcs":
        """Drops loops, and all but the cheapest of parallel arcs."""
        is_kept = tails != heads
        pairs = tails[is_kept].astype(np.int64) * node_count + heads[is_kept]
        order = np.argsort(pairs, kind="stable")
        pairs = pairs[order]
        starts = np.flatnonzero(np.diff(pairs, prepend=-1))
        cheapest = np.minimum.reduceat(costs[is_kept][order], starts) if len(starts) else costs[:0]
        tails, heads = np.divmod(pairs[starts], max(node_count, 1))
        first = np.append(0, np.bincount(tails, minlength=node_count).cumsum())
        return cls(first.astype(np.uint32), heads.astype(np.uint32), cheapest.astype(np.float64))

    @property
    def node_count(self) -> int:
        return len(self.first) - 1

    @property
    def tails(self) -> Array:
        return np.repeat(np.arange(self.node_count, dtype=np.uint32), np.diff(self.first))

    def reversed(self) -> "Arcs":
        """The same object, if every arc has an equal one the other way."""
        turned = Arcs.cheapest_of(self.node_count, self.heads, self.tails, self.costs)
        return self if all(map(np.array_equal, self, turned)) else turned

    def leaving(self, node: int) -> tuple[Array, Array]:
        span = slice(self.first[node], self.first[node + 1])
        return self.heads[span], self.costs[span]

    def cost(self, tail: int, head: int) -> float:
        heads, costs = self.leaving(tail)
        return float(costs[np.searchsorted(heads, head)])


@inline_methods
class ArcSpace(NamedTuple):
    """Each of the sorted `exits` also leads to one extra node, the sink, for its `exit_cost`."""

    arcs: Arcs
    exits: Array
    exit_costs: Array

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        arcs, g = self.arcs, nodes[unsigned(node)].g
        first = signed(arcs.first[unsigned(node)])
        count = signed(arcs.first[unsigned(node + 1)]) - first
        for index in range(count):
            arc = unsigned(first + index)
            set_successor(out[index], arcs.heads[arc], node, g + arcs.costs[arc], NO_MOVE)
        position = first_at_least(self.exits, node)
        if position < len(self.exits) and self.exits[position] == node:
            sink = len(arcs.first) - 1
            set_successor(out[count], sink, node, g + self.exit_costs[position], NO_MOVE)
            count += 1
        return int(count)

    def fetch_around(self, node: int, nodes: Array, target: Target) -> None:
        first = self.arcs.first[unsigned(node)]
        prefetch(self.arcs.heads, first)
        prefetch(self.arcs.costs, first)

    def place(self, node: int) -> int:
        return node

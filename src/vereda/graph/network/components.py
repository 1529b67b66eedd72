"""Which nodes reach each other. SciPy can tell too, but importing it outlasts a whole route."""

import numpy as np

from vereda.graph.network.topology import Topology
from vereda.kernels import kernel
from vereda.kernels.arrays import Array, signed


def components(node_count: int, tails: Array, heads: Array, two_way: bool = False) -> Array:
    """By node, a number from 0 that it shares with all that it both reaches and is reached from."""
    topology, numbers = Topology.of(node_count, tails, heads, two_way), np.full(node_count, -1)
    _number(topology.first, topology.heads, numbers, *np.zeros((5, node_count), np.int64))
    return numbers


def reached_from(root: int, node_count: int, tails: Array, heads: Array) -> Array:
    """By node. Given a way back from everywhere, all that the root reaches is its component."""
    nodes, roots = np.arange(node_count), np.full(node_count, root)
    numbers = components(node_count, np.append(tails, nodes), np.append(heads, roots))
    return np.asarray(numbers == numbers[root])


@kernel
def _number(
    first: Array,
    heads: Array,
    numbers: Array,
    met: Array,
    earliest: Array,
    next_arc: Array,
    path: Array,
    waiting: Array,
) -> None:
    """Tarjan's walk. A node that leads back to none met earlier closes a component."""
    clock = count = top = 0
    for root in range(len(numbers)):
        depth, path[0] = -1 if met[root] else 0, root
        while depth >= 0:
            node = path[depth]
            if not met[node]:
                clock += 1
                met[node] = earliest[node] = clock
                next_arc[node], waiting[top] = first[node], node
                top += 1
            if next_arc[node] == signed(first[node + 1]):
                if earliest[node] == met[node]:
                    while numbers[node] < 0:
                        top -= 1
                        numbers[waiting[top]] = count
                    count += 1
                depth -= 1
                continue
            head = heads[next_arc[node]]
            if not met[head]:
                depth += 1
                path[depth] = head
                continue
            next_arc[node] += 1
            if numbers[head] < 0:
                earliest[node] = min(earliest[node], earliest[head])

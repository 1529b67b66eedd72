"""The two priority queues that `queue=` chooses between."""

from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from typing import Any, NamedTuple

from vereda.algorithms.fibonacci_heap import Entry, FibonacciHeap
from vereda.algorithms.node import STATE, Node


class OpenList(NamedTuple):
    """Nodes, least first. `heap` is truthy while it holds any."""

    heap: object
    push: Callable[[Node], None]
    pop: Callable[[], Node]
    peek: Callable[[], Node]


def open_list(queue: str) -> OpenList:
    return _fibonacci() if queue == "fibonacci" else _binary()


def _binary() -> OpenList:
    """A better node for a state leaves the older one behind, for the search to skip."""
    heap: list[Node] = []
    return OpenList(heap, partial(heappush, heap), partial(heappop, heap), lambda: heap[0])


def _fibonacci() -> OpenList:
    """A better node for a state takes the older one's place."""
    heap = FibonacciHeap()
    entries: dict[Any, Entry] = {}

    def push(node: Node) -> None:
        if (entry := entries.get(node[STATE])) is None:
            entries[node[STATE]] = heap.push(node)
        else:
            heap.decrease_key(entry, node)

    def pop() -> Node:
        node: Node = heap.pop()
        del entries[node[STATE]]
        return node

    return OpenList(heap, push, pop, heap.peek)

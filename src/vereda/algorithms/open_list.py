"""The two priority queues that `queue=` chooses between."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from operator import itemgetter
from typing import Any, Protocol

from vereda.algorithms.fibonacci_heap import Entry, FibonacciHeap
from vereda.algorithms.node import STATE, F, Node

Rank = Callable[[Node], Any]

BY_F: Rank = itemgetter(F)


class OpenList(Protocol):
    """Nodes, the least rank first, and among equals the last pushed."""

    @property
    def heap(self) -> object:
        """Truthy while there are nodes."""

    def push(self, node: Node) -> None: ...

    def pop(self) -> Node: ...

    def peek(self) -> Node: ...

    def in_order(self) -> list[Node]: ...


class BinaryOpenList:
    """A heap of the distinct ranks, with a stack of nodes for each, so that ties cost nothing.

    A better node for a state leaves the older one behind, for the search to skip.
    """

    def __init__(self, rank: Rank) -> None:
        self.heap: list[Any] = []
        self._stacks: dict[Any, list[Node]] = {}
        self._rank = rank

    def push(self, node: Node) -> None:
        rank = self._rank(node)
        stack = self._stacks.get(rank)
        if stack:
            stack.append(node)
        else:
            self._stacks[rank] = [node]
            heappush(self.heap, rank)

    def pop(self) -> Node:
        stack = self._stacks[self.heap[0]]
        node = stack.pop()
        if not stack:
            del self._stacks[heappop(self.heap)]
        return node

    def peek(self) -> Node:
        return self._stacks[self.heap[0]][-1]

    def in_order(self) -> list[Node]:
        return [node for rank in sorted(self.heap) for node in reversed(self._stacks[rank])]


class FibonacciOpenList:
    """A better node for a state takes the older one's place, by decrease-key."""

    def __init__(self, rank: Rank) -> None:
        self.heap = FibonacciHeap()
        self._entries: dict[Any, Entry] = {}
        self._rank = rank
        self._countdown = count(0, -1)

    def push(self, node: Node) -> None:
        key = (self._rank(node), next(self._countdown), node)
        if (entry := self._entries.get(node[STATE])) is None:
            self._entries[node[STATE]] = self.heap.push(key)
        else:
            self.heap.decrease_key(entry, key)

    def pop(self) -> Node:
        node: Node = self.heap.pop()[-1]
        del self._entries[node[STATE]]
        return node

    def peek(self) -> Node:
        node: Node = self.heap.peek()[-1]
        return node

    def in_order(self) -> list[Node]:
        return [key[-1] for key in sorted(entry.key for entry in self._entries.values())]


def open_list(queue: str, rank: Rank = BY_F) -> OpenList:
    return FibonacciOpenList(rank) if queue == "fibonacci" else BinaryOpenList(rank)

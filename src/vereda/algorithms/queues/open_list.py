"""The priority queues that `queue=` chooses between."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

from vereda.algorithms.node import STATE, Node
from vereda.algorithms.queues import fibonacci_heap

Entry = tuple[Any, int, Node]
"""A rank, an order and a node. The least rank comes first, and the order falls with each push."""

OpenList = tuple[Any, Callable[[Any, Entry], None], Callable[[Any], Entry]]
"""A queue, which is truthy while it has entries, with the functions that push and pop it."""

_MOST_IN_A_PLAIN_HEAP = 64


def open_list(queue: str) -> OpenList:
    if queue == "fibonacci":
        return _Fibonacci(), _Fibonacci.push_entry, _Fibonacci.pop_entry
    return [], heappush, heappop


def suited_to_its_size(opened: OpenList) -> OpenList:
    """The same entries in the same order, in the quickest queue for so many."""
    if type(opened[0]) is not list or len(opened[0]) <= _MOST_IN_A_PLAIN_HEAP:
        return opened
    ranks = _Ranks()
    for entry in sorted(opened[0], reverse=True):
        ranks.push_entry(entry)
    return ranks, _Ranks.push_entry, _Ranks.pop_entry


def first_of(queue: Any) -> Node:
    node: Node = (queue[0] if type(queue) is list else queue.peek())[2]
    return node


def in_order(queue: Any) -> list[Node]:
    return [node for *_, node in sorted(queue if type(queue) is list else queue.entries())]


class _Ranks(list[Any]):
    """A heap of the distinct ranks, with a stack of entries for each, so that ties cost nothing."""

    def __init__(self) -> None:
        self._stacks: dict[Any, list[Entry]] = {}

    def push_entry(self, entry: Entry) -> None:
        stack = self._stacks.get(entry[0])
        if stack:
            stack.append(entry)
        else:
            self._stacks[entry[0]] = [entry]
            heappush(self, entry[0])

    def pop_entry(self) -> Entry:
        stack = self._stacks[self[0]]
        entry = stack.pop()
        if not stack:
            del self._stacks[heappop(self)]
        return entry

    def entries(self) -> list[Entry]:
        return [entry for stack in self._stacks.values() for entry in stack]


class _Fibonacci(fibonacci_heap.FibonacciHeap):
    """A better entry for a state takes the older one's place, by decrease-key.

    In the other queues it leaves the older one behind, for the search to skip.
    """

    def __init__(self) -> None:
        super().__init__()
        self._handles: dict[Any, fibonacci_heap.Entry] = {}

    def push_entry(self, entry: Entry) -> None:
        if (handle := self._handles.get(entry[2][STATE])) is None:
            self._handles[entry[2][STATE]] = self.push(entry)
        else:
            self.decrease_key(handle, entry)

    def pop_entry(self) -> Entry:
        entry: Entry = self.pop()
        del self._handles[entry[2][STATE]]
        return entry

    def entries(self) -> list[Entry]:
        return [handle.key for handle in self._handles.values()]

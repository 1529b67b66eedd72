"""A priority queue whose keys may rise as well as fall."""

from heapq import heapify, heappop, heappush
from itertools import count
from typing import Any, Generic, TypeVar

Key = TypeVar("Key")


class KeyedQueue(Generic[Key]):
    """Holds each state at most once, the least key first."""

    def __init__(self) -> None:
        self._heap: list[tuple[Key, int, Any]] = []
        self._entries: dict[Any, tuple[Key, int, Any]] = {}
        self._serials = count()

    def __bool__(self) -> bool:
        return bool(self._entries)

    def __contains__(self, state: Any) -> bool:
        return state in self._entries

    def key(self, state: Any) -> Key:
        return self._entries[state][0]

    def put(self, state: Any, key: Key) -> None:
        entry = self._entries[state] = (key, next(self._serials), state)
        heappush(self._heap, entry)
        # Replaced entries stay in the heap, and would pile up over a long drive.
        if len(self._heap) > 4 * len(self._entries):
            self._heap = list(self._entries.values())
            heapify(self._heap)

    def discard(self, state: Any) -> None:
        self._entries.pop(state, None)

    def first(self) -> tuple[Key, Any]:
        while self._entries.get(self._heap[0][2]) is not self._heap[0]:
            heappop(self._heap)
        key, _, state = self._heap[0]
        return key, state

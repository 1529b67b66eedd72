"""Fredman and Tarjan's heap: push and decrease-key in O(1), pop in O(log n), amortised."""

from typing import Any


class Entry:
    """A key in the heap, and the root of a tree of keys that are no smaller."""

    __slots__ = ("children", "has_lost_a_child", "key", "parent")

    def __init__(self, key: Any) -> None:
        self.key = key
        self.parent: Entry | None = None
        # A dict is an ordered set with O(1) removal, which is all that the paper's rings are for.
        self.children: dict[Entry, None] = {}
        self.has_lost_a_child = False


class FibonacciHeap:
    def __init__(self) -> None:
        self._roots: list[Entry] = []
        self._least: Entry | None = None

    def __bool__(self) -> bool:
        return self._least is not None

    def push(self, key: Any) -> Entry:
        """Add `key`. Returns the handle that `decrease_key` takes."""
        entry = Entry(key)
        self._plant(entry)
        return entry

    def peek(self) -> Any:
        assert self._least is not None
        return self._least.key

    def pop(self) -> Any:
        least = self._least
        assert least is not None
        trees = [root for root in self._roots if root is not least]
        trees += least.children
        self._roots, self._least = [], None
        for tree in _consolidate(trees):
            self._plant(tree)
        return least.key

    def decrease_key(self, entry: Entry, key: Any) -> None:
        if entry.key < key:
            raise ValueError(f"{key!r} is greater than the entry's key, {entry.key!r}.")
        entry.key = key
        if entry.parent is None:
            if key < self.peek():
                self._least = entry
        elif key < entry.parent.key:
            self._cut(entry)

    def _plant(self, entry: Entry) -> None:
        entry.parent, entry.has_lost_a_child = None, False
        self._roots.append(entry)
        if self._least is None or entry.key < self._least.key:
            self._least = entry

    def _cut(self, entry: Entry) -> None:
        """Make `entry` a root. A parent that loses a second child follows, so trees stay bushy."""
        while (parent := entry.parent) is not None:
            del parent.children[entry]
            self._plant(entry)
            if not parent.has_lost_a_child:
                parent.has_lost_a_child = True
                return
            entry = parent


def _consolidate(trees: list[Entry]) -> list[Entry]:
    """Link trees until no two roots have the same number of children."""
    by_degree: dict[int, Entry] = {}
    for tree in trees:
        while (other := by_degree.pop(len(tree.children), None)) is not None:
            if other.key < tree.key:
                tree, other = other, tree
            tree.children[other] = None
            other.parent, other.has_lost_a_child = tree, False
        by_degree[len(tree.children)] = tree
    return list(by_degree.values())

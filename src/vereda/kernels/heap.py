"""A binary heap in an array. The least key comes first, and among equals the highest `order`."""

from typing import Any

from vereda.kernels.arrays import Array, record, unsigned

ENTRY = record(key="f8", node="u4", order="u4")


def precedes(key: float, order: int, other: Any) -> Any:
    # `|` and `&` where `or` and `and` would branch: the outcome is as good as random.
    return (key < other.key) | ((key == other.key) & (order > other.order))


def heap_push(heap: Array, size: int, key: float, node: int, order: int) -> None:
    """Add to a heap that holds `size` entries."""
    hole = size
    while hole > 0:
        above = (hole - 1) >> 1
        if not precedes(key, order, heap[unsigned(above)]):
            break
        heap[unsigned(hole)] = heap[unsigned(above)]
        hole = above
    entry = heap[unsigned(hole)]
    entry.key, entry.node, entry.order = key, node, order


def heap_drop_first(heap: Array, size: int) -> None:
    """Remove `heap[0]` from a heap that holds `size` entries."""
    last = size - 1
    hole, child = 0, 1
    # The last entry usually belongs near the bottom, so go there without comparing with it.
    while child < last:
        right = heap[unsigned(child + 1)]
        child += precedes(right.key, right.order, heap[unsigned(child)]) & (child + 1 < last)
        heap[unsigned(hole)] = heap[unsigned(child)]
        hole, child = child, 2 * child + 1
    moved = heap[unsigned(last)]
    heap_push(heap, hole, moved.key, moved.node, moved.order)

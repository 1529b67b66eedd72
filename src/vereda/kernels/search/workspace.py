"""The memory of one running search. It is reused, so a short search stays cheap on a huge map."""

import functools
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from vereda.kernels.arrays import END, Array, record, resized
from vereda.kernels.search.open_list import OpenList, new_open_list, with_room

# A node's `mark` holds, from the lowest bit: whether it is closed, four bits that say by which
# move it was reached, and the stamp of the last search to reach it.
CLOSED = 1
NO_MOVE = 8
STAMP_STEP = 32
LAST_STAMP = 2**32 - STAMP_STEP

NODE = record(g="f8", parent="u4", mark="u4")  # a start is its own parent
SUCCESSOR = record(g="f8", node="u4", parent="u4", move="u4")
EVENT = record(g="f8", h="f8", f="f8", node="u4", parent="u4", kind="u1", backward="u1")

FRONT = record(stamp="i8", node="i8", key="f8")
"""The stamp of a tree's search, and the last node that it expanded."""

TALLY = record(
    phase="i8",
    expanded="i8",
    generated="i8",
    events="i8",
    was_cut="i8",
    goals="i8",
    goals_closed="i8",
    length="i8",
    cost="f8",
)
"""The counters cover one call of a kernel. `length` and `cost` are those of the path."""

_BUFFERS = ("offers", "events", "goals", "goal_slots", "chain", "path")
WANTED = record(nodes="i8", queue="i8", **dict.fromkeys(_BUFFERS, "i8"))
"""The room that a kernel needs before it can go on. For the queue, that is free room."""

_FIRST_CAPACITY = 2048
_MOST_SHARED_NODES = 1 << 17
_MOST_IDLE = 64


class Tree(NamedTuple):
    """The nodes that a search has reached from one end, and those of them that wait."""

    nodes: Array
    queue: OpenList
    front: Array
    is_backward: bool

    def grown(self, wanted: Any) -> "Tree":
        nodes, queue = resized(self.nodes, wanted.nodes), with_room(self.queue, wanted.queue)
        return self._replace(nodes=nodes, queue=queue)

    def has_reached(self, nodes: Any) -> Any:
        return self.nodes["mark"][nodes] >= self.front["stamp"][0]

    def costs(self, nodes: Any) -> Array:
        """The last search's g for these nodes; `inf` where it did not come."""
        return np.where(self.has_reached(nodes), self.nodes["g"][nodes], np.inf)


class Workspace(NamedTuple):
    """Kernels cannot allocate. One that lacks room says so in `wanted`, and is called again.

    Attributes:
        offers: the successors of the node being expanded.
        goals, goal_slots: the nodes at which the search may end, and for a node its place there.
        scratch, bounds: for targets to work out their estimates in.
        chain: the nodes of the path.
        path: the same in the domain's terms, a row for each point.
        extra: what one kind of solver needs besides. It has `grown` too, unless it is empty.
    """

    tree: Tree
    tally: Array
    wanted: Array
    offers: Array
    events: Array
    goals: Array
    goal_slots: Array
    scratch: Array
    bounds: Array
    chain: Array
    path: Array
    extra: Any

    def grown(self) -> "Workspace":
        wanted = self.wanted[0]
        buffers = {name: resized(getattr(self, name), wanted[name]) for name in _BUFFERS}
        extra = self.extra and self.extra.grown(wanted)
        return self._replace(tree=self.tree.grown(wanted), extra=extra, **buffers)


def new_tree(node_count: int, is_backward: bool = False) -> Tree:
    queue = new_open_list(_FIRST_CAPACITY)
    return Tree(np.zeros(node_count, NODE), queue, np.zeros(1, FRONT), is_backward)


class Pool:
    """Lends each search a workspace of its own, so that threads can share a map.

    Args:
        columns: of a path's rows.
        new_extra: makes a workspace's `extra`, given the count of nodes.
    """

    def __init__(
        self, node_count: int, columns: int = 1, new_extra: Callable[[int], Any] | None = None
    ) -> None:
        self._node_count, self._columns, self._new_extra = node_count, columns, new_extra
        self._idle: deque[Workspace] = deque(maxlen=_MOST_IDLE)
        self.give_back = self._idle.append

    def borrow(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(
                new_tree(self._node_count),
                np.zeros(1, TALLY),
                np.zeros(1, WANTED),
                offers=np.empty(16, SUCCESSOR),
                events=np.empty(0, EVENT),
                goals=np.empty(16, END),
                goal_slots=np.empty(0, np.uint32),
                scratch=np.empty((2, 32, 5)),
                bounds=np.empty(32, np.int32),
                chain=np.empty(256, np.int64),
                path=np.empty((512, self._columns), np.int64),
                extra=self._new_extra(self._node_count) if self._new_extra else (),
            )


class Lease:
    """Gives a workspace back to its pool when it is itself dropped."""

    _held: tuple[Pool, Any] | None = None

    def hold(self, pool: Pool, workspace: Workspace | None) -> None:
        self._held = pool, workspace

    def __del__(self) -> None:
        if self._held is not None:
            self._held[0].give_back(self._held[1])


def pool_for(node_count: int, columns: int, new_extra: Callable[[int], Any] | None) -> Pool:
    """Small maps share their pools, because making a workspace costs more than searching them."""
    if node_count > _MOST_SHARED_NODES:
        return Pool(node_count, columns, new_extra)
    return _shared_pool(1 << node_count.bit_length(), columns, new_extra)


_shared_pool = functools.cache(Pool)


def move_into(node: Any) -> Any:
    return (node.mark >> 1) & 15


def stamp_of(node: Any) -> Any:
    return node.mark & -STAMP_STEP


def set_successor(successor: Any, node: int, parent: int, g: float, move: int) -> None:
    successor.node, successor.parent, successor.g, successor.move = node, parent, g, move


def improves(node: Any, stamp: int, g: float) -> Any:
    """A space that counts only such successors spares the loop a branch that it cannot predict."""
    return (node.mark < stamp) | (g < node.g)

"""The memory of one running search. It is reused, so a short search stays cheap on a huge map."""

from typing import Any, NamedTuple

import numpy as np

from vereda.kernels.arrays import Array, record
from vereda.kernels.jit import inline
from vereda.kernels.open_list import OpenList, enlarged, new_open_list

# A node's `mark` holds, from the lowest bit: whether it is closed, four bits that say by which
# move it was reached, and the stamp of the last search to reach it.
CLOSED = 1
NO_MOVE = 8
STAMP_STEP = 32
LAST_STAMP = 2**32 - STAMP_STEP

NODE = record(g="f8", parent="u4", mark="u4")  # a start is its own parent
SUCCESSOR = record(g="f8", node="u4", parent="u4", move="u4")
EVENT = record(g="f8", h="f8", f="f8", node="u4", parent="u4", step="u4", kind="u4")
TALLY = record(
    stamp="i8", expanded="i8", generated="i8", events="i8", end="i8", key="f8", was_cut="i8"
)

_FIRST_CAPACITY = 2048


class Memory(NamedTuple):
    nodes: Array
    tally: Array
    offers: Array
    events: Array
    queue: OpenList


class Workspace:
    """Owns a `Memory`, and replaces the parts that a search outgrows."""

    def __init__(self, node_count: int) -> None:
        self.output = np.empty((384, 2), np.int64)  # for a domain's kernel to write its path to
        self.memory = Memory(
            np.zeros(node_count, NODE),
            np.zeros(1, TALLY),
            np.empty(0, SUCCESSOR),
            np.empty(0, EVENT),
            new_open_list(_FIRST_CAPACITY),
        )

    def fit(self, fan_out: int, starts: int = 1, traces: bool = False) -> None:
        """Make room for a search in which no node has more than `fan_out` successors."""
        memory = self.memory
        if len(memory.offers) < fan_out:
            self.memory = self.memory._replace(offers=np.empty(fan_out, SUCCESSOR))
        if len(memory.queue.heap) < starts:
            self.memory = self.memory._replace(queue=new_open_list(starts))
        events = 8 * _FIRST_CAPACITY + starts + len(self.memory.offers)
        if traces and len(memory.events) < events:
            self.memory = self.memory._replace(events=np.empty(events, EVENT))

    def grow_if_full(self) -> None:
        queue = self.memory.queue
        needed = int(queue.ledger["size"][0]) + len(self.memory.offers)
        if needed > len(queue.heap):
            self.memory = self.memory._replace(queue=enlarged(queue, 2 * needed))

    def was_reached(self, nodes: Any = slice(None)) -> Any:
        return self.memory.nodes["mark"][nodes] >= self.memory.tally["stamp"][0]

    def costs(self, nodes: Any = slice(None)) -> Array:
        """The last search's g for these nodes; `inf` where it did not come."""
        return np.where(self.was_reached(nodes), self.memory.nodes["g"][nodes], np.inf)


class WorkspacePool:
    """Lends each search a workspace of its own, so that threads can share a map."""

    def __init__(self, node_count: int) -> None:
        self._node_count = node_count
        self._idle: list[Workspace] = []
        self.give_back = self._idle.append

    def borrow(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(self._node_count)


@inline
def move_into(node: Any) -> Any:
    return (node.mark >> 1) & 15


@inline
def set_successor(successor: Any, node: int, parent: int, g: float, move: int) -> None:
    successor.node, successor.parent, successor.g, successor.move = node, parent, g, move


@inline
def stamp_of(node: Any) -> Any:
    return node.mark & -STAMP_STEP


@inline
def improves(node: Any, stamp: int, g: float) -> Any:
    """A space that counts only such successors spares the loop a branch that it cannot predict."""
    return (node.mark < stamp) | (g < node.g)

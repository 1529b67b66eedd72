"""Nodes for states that are met as a search goes, where they cannot be numbered in advance.

A state is a key: a tuple of integers. The table gives each a node, and a row of payload in which a
space keeps what else it knows of it. The table is a workspace's `extra`, and grows with it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from vereda.kernels import kernel
from vereda.kernels.arrays import Array, resized, signed, unsigned
from vereda.kernels.search.workspace import Pool, Workspace

_FIRST_CAPACITY = 1024
_MULTIPLIER = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio, which scatters runs of integers


class StateTable(NamedTuple):
    """
    Attributes:
        keys, payload: a row for each node.
        slots: a hash table of nodes plus one, at most half full. Zero is an empty slot.
        used: how many nodes there are.
    """

    keys: Array
    payload: Array
    slots: Array
    used: Array

    def node_of(self, key: Any) -> int:
        """The node of this key, which is a new one if the key is."""
        mask, slot = len(self.slots) - 1, _hash(key)
        while True:
            slot &= mask
            node = signed(self.slots[unsigned(slot)]) - 1
            if node < 0:
                node = self.used[0]
                self.slots[unsigned(slot)] = self.used[0] = node + 1
                for word in range(len(key)):
                    self.keys[unsigned(node), word] = key[word]
                return int(node)
            differs = 0
            for word in range(len(key)):
                differs |= self.keys[unsigned(node), word] ^ key[word]
            if not differs:
                return int(node)
            slot += 1

    def clear(self) -> None:
        """Takes time for the nodes that there are, and none for the room that they have."""
        mask = len(self.slots) - 1
        for node in range(self.used[0]):
            slot = _hash(self.keys[node]) & mask
            while self.slots[slot]:
                self.slots[slot], slot = 0, (slot + 1) & mask
        self.used[0] = 0

    def grown(self, wanted: Any) -> "StateTable":
        keys = resized(self.keys, wanted.nodes)
        if keys is self.keys:
            return self
        slots = np.zeros(1 << (2 * len(keys) - 1).bit_length(), np.uint32)
        _fill_slots(slots, keys[: self.used[0]])
        return StateTable(keys, resized(self.payload, wanted.nodes), slots, self.used)


def has_room_for_states(workspace: Workspace, count: int) -> bool:
    table = workspace.extra
    workspace.wanted[0].nodes = table.used[0] + count
    return bool(table.used[0] + count <= len(table.keys))


def pool_of_tables(key_words: int, payload: Any = np.uint8, payload_columns: int = 0) -> Pool:
    """Workspaces with a table each. A path's rows are as wide as a key."""
    return Pool(_FIRST_CAPACITY, key_words, _table_maker(key_words, payload, payload_columns))


def _table_maker(key_words: int, payload: Any, columns: int) -> Callable[[int], StateTable]:
    return lambda capacity: StateTable(
        np.empty((capacity, key_words), np.int64),
        np.empty((capacity, columns), payload),
        np.zeros(2 * capacity, np.uint32),
        np.zeros(1, np.int64),
    )


def _hash(key: Any) -> int:
    mixed = unsigned(0)
    for word in range(len(key)):
        mixed = (mixed ^ unsigned(key[word])) * unsigned(_MULTIPLIER)
        mixed ^= mixed >> unsigned(32)
    return int(signed((mixed * unsigned(_MULTIPLIER)) >> unsigned(32)))


@kernel
def _fill_slots(slots: Array, keys: Array) -> None:
    mask = len(slots) - 1
    for node in range(len(keys)):
        slot = _hash(keys[node]) & mask
        while slots[unsigned(slot)]:
            slot = (slot + 1) & mask
        slots[unsigned(slot)] = node + 1

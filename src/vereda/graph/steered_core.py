"""A hierarchy's core that is too large for a table, and too densely joined to contract further.

The shared loop searches it from the forward climb's gates, steered by landmarks. Its nodes are
ranks less `edges.core`, and one more: a sink that the backward climb's gates lead to.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from vereda.graph.climb import BACKWARD, FORWARD, Climb, Edges, span
from vereda.graph.saved_landmarks import landmarks_from_arrays, landmarks_to_arrays
from vereda.graph.searchable import Searchable
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.best_first import FOUND, PAUSED, Policy, Target, reset, search
from vereda.kernels.intrinsics import prefetch
from vereda.kernels.jit import inline, inline_methods
from vereda.kernels.landmarks import Landmarks, LandmarkTarget, add_end, clear_ends
from vereda.kernels.targets import AllOf
from vereda.kernels.workspace import NO_MOVE, Memory, Workspace, improves, set_successor, stamp_of
from vereda.storage.checks import require, stored

_NO_PAUSE = 1 << 62


@inline_methods
class _CoreSpace(NamedTuple):
    edges: Edges
    labels: Array
    stamp: int

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        edges, g = self.edges, nodes[unsigned(node)].g
        first, last = span(edges, edges.core + node, FORWARD)
        count, stamp = 0, stamp_of(nodes[unsigned(node)])
        for edge in range(first, last):
            head, reached = edges.heads[edge] - edges.core, g + edges.costs[edge]
            set_successor(out[unsigned(count)], head, node, reached, NO_MOVE)
            count += improves(nodes[unsigned(head)], stamp, reached)
        way_down = self.labels[unsigned(edges.core + node), BACKWARD]
        if way_down.mark == self.stamp:
            set_successor(out[count], len(nodes) - 1, node, g + way_down.g, NO_MOVE)
            count += 1
        return count

    def fetch_around(self, node: int, nodes: Array, target: Target) -> None:
        edges = self.edges
        first = edges.first[unsigned(edges.lists * (edges.core + node))]
        prefetch(edges.heads, first)
        prefetch(edges.costs, first)
        prefetch(edges.costs, first + 8)
        prefetch(self.labels, 2 * (edges.core + node))

    def place(self, node: int) -> int:
        return node


@inline_methods
class SteeredCore(NamedTuple):
    landmarks: Landmarks
    key_span: float

    @classmethod
    def build(cls, graph: Searchable) -> "SteeredCore":
        return cls(graph.landmarks, graph.key_span)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], size: int) -> "SteeredCore":
        key_span = float(stored(arrays, "core.key_span", "f8", 1)[0])
        require(1e-100 <= key_span <= 1e300, "hierarchy")
        return cls(landmarks_from_arrays(arrays, size + 1), key_span)

    def to_arrays(self) -> dict[str, Array]:
        return landmarks_to_arrays(self.landmarks) | {"core.key_span": np.array([self.key_span])}

    def new_memory(self, edges: Edges, capacity: int) -> tuple[Memory, Array]:
        degree = int(np.diff(edges.first[edges.lists * edges.core :]).max(initial=0))
        fan_out, workspace = max(capacity, degree + 1), Workspace(len(self.landmarks.table))
        workspace.fit(fan_out, 4 * fan_out)
        return workspace.memory, np.empty(2 * self.landmarks.number, np.int32)

    def cross(self, edges: Edges, climb: Climb, memory: Any) -> None:
        tally, (searching, ends) = climb.tally[0], memory
        if climb.sides[FORWARD].gates == 0 or climb.sides[BACKWARD].gates == 0:
            return
        clear_ends(self.landmarks, ends)
        for gate in climb.gates[BACKWARD, : climb.sides[BACKWARD].gates]:
            add_end(self.landmarks, ends, gate - edges.core, climb.labels[gate, BACKWARD].g)
        sink = len(searching.nodes) - 1
        if (
            _enter(edges, self, climb, searching, LandmarkTarget(self.landmarks, ends, sink))
            == FOUND
        ):
            arrival = searching.nodes[sink]
            tally.cost, tally.entry, tally.peak = arrival.g, edges.core, edges.core + arrival.parent

    def before(self, memory: Any, entry: int, node: int) -> Any:
        return signed(memory[0].nodes[node].parent)

    def sweep(self, edges: Edges, climb: Climb, memory: Any, costs: Array) -> None:
        searching, nowhere = memory[0], climb.gates[FORWARD, :0]
        _enter(edges, self, climb, searching, AllOf(nowhere, nowhere))
        for node in range(len(costs)):
            is_reached = searching.nodes[node].mark >= searching.tally[0].stamp
            costs[node] = searching.nodes[node].g if is_reached else np.inf


@inline
def _enter(edges: Edges, core: SteeredCore, climb: Climb, memory: Memory, target: Any) -> int:
    """Search the core from the forward gates, and return the loop's outcome."""
    tally, gate_count = climb.tally[0], climb.sides[FORWARD].gates
    policy = Policy(core.key_span, 1.0, 1.0, tally.cost, 1.0, True, False)
    reset(memory, policy)
    for index in range(gate_count):
        gate = signed(climb.gates[FORWARD, index])
        node = gate - edges.core
        set_successor(memory.offers[index], node, node, climb.labels[gate, FORWARD].g, NO_MOVE)
    space = _CoreSpace(edges, climb.labels, tally.stamp)
    outcome = search(space, target, memory, policy, memory.offers, gate_count, _NO_PAUSE)
    tally.expanded += memory.tally[0].expanded
    tally.generated += memory.tally[0].generated
    tally.is_full |= outcome == PAUSED
    return outcome

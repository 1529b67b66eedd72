"""Crossing a hierarchy's core: the densely joined nodes that it would not pay to take out.

The shared loop searches it from the forward climb's gates, steered by landmarks. Its nodes are
ranks less `edges.core`, and one more: a sink that the backward climb's gates lead to.
"""

from typing import Any, NamedTuple

from vereda.graph.climb import BACKWARD, FORWARD, Climb, Edges, span
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.best_first import FOUND, PAUSED, Policy, Target, reset, search
from vereda.kernels.intrinsics import prefetch
from vereda.kernels.jit import inline, inline_methods
from vereda.kernels.landmarks import Landmarks, LandmarkTarget, add_end, clear_ends
from vereda.kernels.workspace import NO_MOVE, STAMP_STEP, Memory, set_successor

_NO_PAUSE = 1 << 62


class Core(NamedTuple):
    landmarks: Landmarks
    key_span: float


@inline_methods
class _CoreSpace(NamedTuple):
    edges: Edges
    labels: Array
    stamp: int

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        edges, g = self.edges, nodes[unsigned(node)].g
        first, last = span(edges, edges.core + node, FORWARD)
        count, stamp = 0, nodes[unsigned(node)].mark & -STAMP_STEP
        for edge in range(first, last):
            head, reached = edges.heads[edge] - edges.core, g + edges.costs[edge]
            set_successor(out[unsigned(count)], head, node, reached, NO_MOVE)
            # Most of a core's many edges improve nothing. Dropping them here takes no branch.
            count += (nodes[unsigned(head)].mark < stamp) | (reached < nodes[unsigned(head)].g)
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


@inline
def cross(edges: Edges, core: Core, climb: Climb, memory: Memory, ends: Array) -> bool:
    """Look for a path cheaper than the climb's own. If there is one, the tally gets its cost."""
    tally = climb.tally[0]
    if climb.sides[FORWARD].gates == 0 or climb.sides[BACKWARD].gates == 0:
        return False
    clear_ends(ends)
    for index in range(climb.sides[BACKWARD].gates):
        gate = climb.gates[BACKWARD, index]
        add_end(core.landmarks, ends, gate - edges.core, climb.labels[gate, BACKWARD].g)
    sink = len(memory.nodes) - 1
    if enter(edges, core, climb, memory, LandmarkTarget(core.landmarks, ends, sink)) != FOUND:
        return False
    tally.cost, tally.peak = memory.nodes[sink].g, edges.core + memory.nodes[sink].parent
    return True


@inline
def enter(edges: Edges, core: Core, climb: Climb, memory: Memory, target: Any) -> int:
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

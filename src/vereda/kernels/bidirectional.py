"""Two runs of the best-first loop, one from each end, taking turns.

Each steers by half the difference of the two heuristics. That makes both searches Dijkstra's on
the same reweighted graph, so they may stop once their keys add up to the best joined path.
"""

from typing import NamedTuple

from vereda.kernels.arrays import Array, record
from vereda.kernels.best_first import EXHAUSTED, FOUND, PAUSED, Policy, Space, Target, search
from vereda.kernels.jit import inline, inline_methods, kernel
from vereda.kernels.workspace import Memory

MEETING = record(cost="f8", node="i8")


@inline_methods
class Balanced(NamedTuple):
    """`lift` keeps estimates from going negative; the two sides' keys sum to twice it too much."""

    ahead: Target
    behind: Target
    lift: float

    def estimate(self, place: int) -> float:
        return 0.5 * (self.ahead.estimate(place) - self.behind.estimate(place)) + self.lift

    def fetch(self, place: int) -> None:
        pass

    def is_reached(self, place: int) -> bool:
        return False


class Side(NamedTuple):
    space: Space
    target: Balanced
    memory: Memory


@kernel
def take_turns(
    forward: Side, backward: Side, policy: Policy, meetings: Array, cost_limit: float, until: int
) -> int:
    """FOUND means that nothing cheaper than the best meeting, or within the limit, is left."""
    ahead, behind, meeting = forward.memory.tally[0], backward.memory.tally[0], meetings[0]
    while ahead.expanded + behind.expanded < until:
        expanded = ahead.expanded + behind.expanded
        if ahead.expanded <= behind.expanded:
            outcome = _expand_one(forward, backward.memory, policy, meetings)
        else:
            outcome = _expand_one(backward, forward.memory, policy, meetings)
        least_left = ahead.key + behind.key - 2 * forward.target.lift
        if outcome == EXHAUSTED:
            return EXHAUSTED
        if least_left >= meeting.cost or least_left > cost_limit:
            return FOUND
        if ahead.expanded + behind.expanded == expanded:
            break  # a buffer is full
    return PAUSED


@inline
def _expand_one(side: Side, other: Memory, policy: Policy, meetings: Array) -> int:
    memory, tally = side.memory, side.memory.tally[0]
    expanded = tally.expanded
    outcome = search(side.space, side.target, memory, policy, memory.offers, 0, expanded + 1)
    if tally.expanded > expanded and other.nodes[tally.end].mark >= other.tally[0].stamp:
        cost = memory.nodes[tally.end].g + other.nodes[tally.end].g
        if cost < meetings[0].cost:
            meetings[0].cost, meetings[0].node = cost, tally.end
    return outcome

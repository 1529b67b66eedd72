"""D* Lite: a search from the goal that is repaired, not redone, when costs change.

`g` is a node's cost to the goal as last expanded, and `promised` (rhs in the literature) what its
successors' g now say that it is. A node waits in the open list while the two differ.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from vereda.kernels.arrays import Array, record, resized, signed
from vereda.kernels.search import open_list
from vereda.kernels.search.best_first import EXPANDED, Policy, has_event_room, next_event
from vereda.kernels.search.open_list import OpenList
from vereda.kernels.search.query import (
    EXHAUSTED,
    FOUND,
    NEEDS_ROOM,
    NEW,
    PAUSED,
    SEARCHING,
    Goals,
    Query,
)
from vereda.kernels.search.workspace import SUCCESSOR, Workspace

_NODE = record(g="f8", promised="f8", key="f8", next="u4", stamp="u4")
_JOURNEY = record(stamp="i8", agent="i8", travelled="f8")
"""`travelled` sums the estimates between the agent's stops, which keeps old keys low."""

# Nodes whose cost rose go just before the others of equal key, with room for rounding. All other
# ties may then fall as in A*, which spares the search a flood of equally good cells.
_RISEN_FIRST = 1 - 1e-9
_NOT_WAITING = -1.0


class Knowledge(NamedTuple):
    """A workspace's `extra`, which one agent keeps from plan to plan."""

    nodes: Array
    journey: Array
    predecessors: Array

    def grown(self, wanted: Any) -> "Knowledge":
        return self._replace(predecessors=resized(self.predecessors, wanted.offers))


def new_knowledge(node_count: int) -> Knowledge:
    return Knowledge(np.zeros(node_count, _NODE), np.zeros(1, _JOURNEY), np.empty(0, SUCCESSOR))


class DStarLite(NamedTuple):
    """The solver, for one plan. Its query has one start, the agent, and one goal.

    Attributes:
        forward, backward: spaces with a `steps` method.
        changed: the nodes whose steps may have changed since the last plan.
        has_new_aim: whether the estimates have changed too.
    """

    forward: Any
    backward: Any
    aim: Any
    chart: Any
    policy: Policy
    changed: Array
    has_new_aim: bool

    def solve(self, workspace: Workspace, query: Query, until: int) -> int:
        tally, knowledge, starts = workspace.tally[0], workspace.extra, query.starts
        origin = Goals(
            starts, 0.0, starts, workspace.goal_slots, workspace.scratch[0], workspace.bounds
        )
        repair = _Repair(
            self.forward,
            self.aim.toward(origin, workspace),
            query.goals[0].node,
            knowledge.nodes,
            workspace.tree.queue,
            workspace.offers,
            knowledge.journey,
            workspace.tally,
        )
        agent, journey = starts[0].node, knowledge.journey[0]
        if tally.phase == NEW:
            workspace.wanted[0].offers = self.policy.fan_out
            has_offers = self.policy.fan_out <= min(
                len(workspace.offers), len(knowledge.predecessors)
            )
            if not (
                has_offers and _make_room(repair, workspace, self.policy, len(self.changed) + 1)
            ):
                return NEEDS_ROOM
            if journey.stamp == 0:
                _start_afresh(repair, self.policy)
            elif self.has_new_aim:
                _rekey(repair, workspace.chain, self.policy)
            else:
                journey.travelled += repair.toward_agent.estimate(journey.agent)
            journey.agent = agent
            for node in self.changed:
                _reconsider(repair, node)
            tally.phase = SEARCHING
        tally.goals = 0
        outcome = self.chart.list_goals(workspace, query)
        while outcome == PAUSED:
            outcome = _spread(repair, self, workspace, query, until)
            if outcome != FOUND:
                break
            if _known(repair, agent).promised == math.inf:
                return EXHAUSTED
            length = workspace.wanted[0].chain = _follow(repair, agent, workspace.chain)
            if length > len(workspace.chain):
                return NEEDS_ROOM
            if length:
                return int(self.chart.write_path(workspace, query, workspace.chain[:length]))
            # Steps too cheap to register beside a huge cost can prop each other up in a circle.
            _start_afresh(repair, self.policy)
            outcome = PAUSED
        return int(outcome)


class _Repair(NamedTuple):
    forward: Any
    toward_agent: Any
    goal: int
    nodes: Array
    queue: OpenList
    successors: Array
    journey: Array
    tally: Array


def _spread(
    repair: _Repair, solver: DStarLite, workspace: Workspace, query: Query, until: int
) -> int:
    """Expand until the agent's path is sure."""
    queue, tally, behind = repair.queue, repair.tally[0], workspace.extra.predecessors
    agent, journey = _known(repair, query.starts[0].node), repair.journey[0]
    while open_list.size(queue):
        if tally.expanded >= until:
            return PAUSED
        if not _make_room(repair, workspace, solver.policy, solver.policy.fan_out + 1):
            return NEEDS_ROOM
        if query.traces and not has_event_room(workspace, 1):
            return NEEDS_ROOM
        if open_list.size(queue) == 0:
            break
        current, key = open_list.pop(queue)
        here = repair.nodes[current]
        if key != here.key:
            continue  # an entry from before its key changed
        if key >= agent.promised + journey.travelled and agent.promised <= agent.g:
            open_list.push(queue, key, current)
            break
        here.key = _NOT_WAITING
        if key < _key(repair, current):
            _requeue(repair, current)  # the agent has moved since
            continue
        tally.expanded += 1
        if query.traces:
            event, g = next_event(workspace), min(here.g, here.promised)
            event.kind, event.node, event.parent, event.backward = EXPANDED, current, here.next, 1
            event.g, event.h = g, repair.toward_agent.estimate(current)
            event.f = g + event.h
        has_risen = here.g < here.promised
        here.g = math.inf if has_risen else here.promised
        _requeue(repair, current)
        for index in range(solver.backward.steps(current, here.g, behind)):
            step = behind[index]
            before = _known(repair, step.node)
            if has_risen and before.next == current:
                _reconsider(repair, step.node)
            elif step.g < before.promised:
                before.promised, before.next = step.g, current
                _requeue(repair, step.node)
    return FOUND


def _start_afresh(repair: _Repair, policy: Policy) -> None:
    repair.journey[0].stamp += 1
    repair.journey[0].travelled = 0.0
    open_list.clear(repair.queue, policy.key_span)
    _reconsider(repair, repair.goal)


def _make_room(repair: _Repair, workspace: Workspace, policy: Policy, entries: int) -> bool:
    """Stale entries pile up over a long drive, so a full queue first drops those."""
    wanted, queue = workspace.wanted[0], repair.queue
    if len(workspace.chain) < len(queue.heap):
        wanted.chain = len(queue.heap)
        return False
    if open_list.has_room(queue, entries):
        return True
    _rekey(repair, workspace.chain, policy)
    wanted.queue = 3 * open_list.size(queue) + 4 * entries
    return bool(open_list.has_room(queue, wanted.queue))


def _rekey(repair: _Repair, waiting: Array, policy: Policy) -> None:
    count = 0
    while open_list.size(repair.queue):
        node, key = open_list.pop(repair.queue)
        if key == repair.nodes[node].key:
            repair.nodes[node].key = _NOT_WAITING
            waiting[count] = node
            count += 1
    open_list.clear(repair.queue, policy.key_span)
    repair.journey[0].travelled = 0.0
    for index in range(count):
        _requeue(repair, waiting[index])


def _follow(repair: _Repair, node: int, chain: Array) -> int:
    """Write the path as far as `chain` allows. Returns its length, or 0 if it runs in a circle."""
    for length in range(len(repair.nodes)):
        if length < len(chain):
            chain[length] = node
        if node == repair.goal:
            return length + 1
        node = signed(repair.nodes[node].next)
    return 0


def _known(repair: _Repair, node: int) -> Any:
    """The node's record. They begin as zeros, so that a planner touches only what it searches."""
    state, stamp = repair.nodes[node], repair.journey[0].stamp
    if state.stamp != stamp:
        state.g, state.promised, state.key, state.stamp = math.inf, math.inf, _NOT_WAITING, stamp
    return state


def _reconsider(repair: _Repair, node: int) -> None:
    state = _known(repair, node)
    state.promised, state.next = 0.0 if node == repair.goal else math.inf, node
    for index in range(repair.forward.steps(node, 0.0, repair.successors)):
        step = repair.successors[index]
        through = _known(repair, step.node).g + step.g
        if through < state.promised:
            state.promised, state.next = through, step.node
    _requeue(repair, node)


def _key(repair: _Repair, node: int) -> Any:
    state, travelled = repair.nodes[node], repair.journey[0].travelled
    key = min(state.g, state.promised) + repair.toward_agent.estimate(node) + travelled
    return key * _RISEN_FIRST if state.g < state.promised else key


def _requeue(repair: _Repair, node: int) -> None:
    state = repair.nodes[node]
    key = _NOT_WAITING if state.g == state.promised else _key(repair, node)
    if key != state.key and key != _NOT_WAITING:
        open_list.push(repair.queue, key, node)
        repair.tally[0].generated += 1
    state.key = key

"""D* Lite: a search from the goal that is repaired, not redone, when costs change.

`g` is a node's cost to the goal as last expanded, and `promised` (rhs in the literature) what its
successors' g now say that it is. A node waits in the open list while the two differ.
"""

import math
from typing import Any, NamedTuple

from vereda.kernels import open_list
from vereda.kernels.arrays import Array, record
from vereda.kernels.best_first import FOUND, PAUSED, Target
from vereda.kernels.jit import inline, kernel
from vereda.kernels.open_list import OpenList

PLAN_NODE = record(g="f8", promised="f8", key="f8", next="u4", is_known="u4")
REPAIR = record(expanded="i8", generated="i8", logged="i8")

# Nodes whose cost rose go just before the others of equal key, with room for rounding. All other
# ties may then fall as in A*, which spares the search a flood of equally good cells.
_RISEN_FIRST = 1 - 1e-9
_NOT_WAITING = -1.0


class Planner(NamedTuple):
    """
    Attributes:
        forward, backward: spaces with a `steps` method.
        toward_agent: estimates the cost from the agent to a node.
        travelled: the sum of the estimates between the agent's stops, which keeps old keys low.
        log: the expanded nodes, if it has room for any.
    """

    forward: Any
    backward: Any
    toward_agent: Target
    agent: int
    goal: int
    travelled: float
    nodes: Array
    queue: OpenList
    ahead: Array
    behind: Array
    repair: Array
    log: Array


@kernel
def advance(planner: Planner, changed: Array, until: int) -> int:
    """Take in the nodes whose steps changed, and repair until the agent's path is sure."""
    nodes, queue, repair = planner.nodes, planner.queue, planner.repair[0]
    for node in changed:
        _reconsider(planner, node)
    agent = _known(nodes, planner.agent)
    while open_list.size(queue):
        is_log_full = len(planner.log) > 0 and repair.logged == len(planner.log)
        has_room = open_list.has_room(queue, len(planner.behind) + 1)
        if repair.expanded >= until or is_log_full or not has_room:
            return PAUSED
        current, key = open_list.pop(queue)
        here = nodes[current]
        if key != here.key:
            continue  # an entry from before its key changed
        if key >= agent.promised + planner.travelled and agent.promised <= agent.g:
            open_list.push(queue, key, current)
            return FOUND
        here.key = _NOT_WAITING
        if key < _key(planner, current):
            _requeue(planner, current)  # the agent has moved since
            continue
        repair.expanded += 1
        if len(planner.log):
            planner.log[repair.logged] = current
            repair.logged += 1
        has_risen = here.g < here.promised
        here.g = math.inf if has_risen else here.promised
        _requeue(planner, current)
        for index in range(planner.backward.steps(current, here.g, planner.behind)):
            step = planner.behind[index]
            before = _known(nodes, step.node)
            if has_risen and before.next == current:
                _reconsider(planner, step.node)
            elif step.g < before.promised:
                before.promised, before.next = step.g, current
                _requeue(planner, step.node)
    return FOUND


@kernel
def rekey(planner: Planner, key_span: float, waiting: Array) -> None:
    """Fill the open list anew, without its stale entries. `waiting` is room for its nodes."""
    count = 0
    while open_list.size(planner.queue):
        node, key = open_list.pop(planner.queue)
        if key == planner.nodes[node].key:
            planner.nodes[node].key = _NOT_WAITING
            waiting[count] = node
            count += 1
    open_list.clear(planner.queue, key_span)
    for index in range(count):
        _requeue(planner, waiting[index])


@kernel
def follow(nodes: Array, start: int, goal: int, out: Array) -> int:
    """Write the path as far as `out` allows. Returns its length, or 0 if it runs in a circle."""
    node = start
    for length in range(len(nodes)):
        if length < len(out):
            out[length] = node
        if node == goal:
            return length + 1
        node = nodes[node].next
    return 0


@inline
def _known(nodes: Array, node: int) -> Any:
    """The node's record. They begin as zeros, so that a planner touches only what it searches."""
    state = nodes[node]
    if not state.is_known:
        state.g, state.promised, state.key, state.is_known = math.inf, math.inf, _NOT_WAITING, 1
    return state


@inline
def _reconsider(planner: Planner, node: int) -> None:
    state = _known(planner.nodes, node)
    state.promised, state.next = 0.0 if node == planner.goal else math.inf, node
    for index in range(planner.forward.steps(node, 0.0, planner.ahead)):
        step = planner.ahead[index]
        through = _known(planner.nodes, step.node).g + step.g
        if through < state.promised:
            state.promised, state.next = through, step.node
    _requeue(planner, node)


@inline
def _key(planner: Planner, node: int) -> Any:
    state = planner.nodes[node]
    key = min(state.g, state.promised) + planner.toward_agent.estimate(node) + planner.travelled
    return key * _RISEN_FIRST if state.g < state.promised else key


@inline
def _requeue(planner: Planner, node: int) -> None:
    state = planner.nodes[node]
    key = _NOT_WAITING if state.g == state.promised else _key(planner, node)
    if key != state.key and key != _NOT_WAITING:
        open_list.push(planner.queue, key, node)
        planner.repair[0].generated += 1
    state.key = key

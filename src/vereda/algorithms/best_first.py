"""A*, weighted A* and Dijkstra's algorithm: one loop that differs only in its priority."""

from math import inf
from typing import Any

from vereda.algorithms.callables import NOT_A_NUMBER, Adjacency, checked_cost, checked_estimate
from vereda.algorithms.node import STATE, F, G, H, Node
from vereda.algorithms.queues.open_list import in_order, open_list, suited_to_its_size
from vereda.algorithms.rounding import LARGE, STEP_NOISE, SUM_NOISE, plus_estimate
from vereda.algorithms.search import Loop, PythonSearch
from vereda.core.trace import EventKind

_JUST_BELOW, _JUST_ABOVE = 1 - STEP_NOISE, 1 + STEP_NOISE


class BestFirst(PythonSearch):
    """Expands the open state of least f.

    For A* f is g + h, for weighted A* g + w * h, and for Dijkstra g. Among equals it takes the one
    opened last, so it presses on along one path of many that tie.
    """

    _next: Node | None = None  # Off the open list, but paused before its expansion.

    def _loop(self) -> Loop:
        self._open = queue, push, _ = open_list(self.options.queue)
        if node := self._checked_node(self.problem.start, 0, None):
            self._best[node[STATE]] = node
            push(queue, (node[F], 0, node))
            self.generated = 1
            self._emit(EventKind.OPENED, node)
        return self._expand_until_goal()

    def _expand_until_goal(self) -> Loop:
        # The time goes here, so it works on locals, and checks only values that look unusual.
        best, (queue, push, pop), order = self._best, self._open, -self.generated
        successors, heuristic, is_goal = self.problem.successors, self._heuristic, self._is_goal
        weight, is_traced = self._weight, self._listener is not None
        is_weighted = weight != 1
        usual_limit = self._cost_limit if self._cost_limit < LARGE else float(LARGE)
        graph = label = None
        steps: Any
        if type(successors) is Adjacency:
            graph, label = successors.neighbours, successors.label

        while queue:
            f, g, h, state, parent = node = pop(queue)[2]
            if best[state] is not node:
                continue  # A cheaper way to this state has been found since.
            while self.expanded >= self._pause_at:
                self._next, self.generated = node, -order
                yield
                self._next = None
                queue, push, pop = self._open = suited_to_its_size(self._open)
            self.expanded += 1
            if is_traced:
                self._emit(EventKind.EXPANDED, node)
            if is_goal(state):
                break

            own_f = 0 if heuristic is None else g + (weight * h if is_weighted else h)
            may_tie = type(own_f) is float
            if may_tie:  # An f between these is this state's but for rounding.
                least_tie, greatest_tie = own_f * _JUST_BELOW, own_f * _JUST_ABOVE
            try:
                if graph is not None:
                    steps = graph[state].items()
                else:  # The start's get the full checks, which catch a wrong form at once.
                    steps = successors(state) if parent else self._steps(state)
                for child, cost in steps:
                    if graph is not None:
                        cost = cost.get(label, 1)
                    if not (
                        cost >= 0.0 if type(cost) is float else type(cost) is int and cost >= 0
                    ):
                        cost = inf if cost is None and graph is not None else checked_cost(cost)
                    child_g = g + cost
                    known = best.get(child)
                    if known is None:
                        child_h = 0 if heuristic is None else heuristic(child)
                        if type(child_h) is not float and type(child_h) is not int:
                            child_h = checked_estimate(child_h, child)
                    elif child_g >= known[G] or not _is_a_gain(child_g, known, f):
                        continue
                    else:
                        child_h = known[H]

                    child_f = child_g + (weight * child_h if is_weighted else child_h)
                    is_plain = type(child_g) is float or type(child_g) is int
                    if is_plain and child_g <= child_f and child_f <= usual_limit:
                        if may_tie and least_tie < child_f < greatest_tie:
                            child_f = f
                        opened = (child_f, child_g, child_h, child, node)
                    elif not (opened := self._checked_node(child, g + checked_cost(cost), node)):
                        continue
                    if known and known[F] < opened[F]:
                        opened = (known[F], *opened[1:])  # Rounding must not raise a key.

                    best[child], order = opened, order - 1
                    push(queue, (opened[F], order, opened))
                    if is_traced:
                        self._emit(EventKind.IMPROVED if known else EventKind.OPENED, opened)
            except NOT_A_NUMBER:
                self._blame_bad_values(state)
                raise
        else:
            node = None
        self.generated = -order
        return node

    def _checked_node(self, state: Any, g: float, parent: Node | None) -> Any:
        """None if no path through it is wanted."""
        h = self._estimate(state)
        if self._is_hopeless(g, h):
            return None
        return plus_estimate(g, self._weight * h), g, h, state, parent

    def _open_nodes(self) -> list[Node]:
        waiting = [node for node in in_order(self._open[0]) if self._best[node[STATE]] is node]
        return [self._next, *waiting] if self._next else waiting


def _is_a_gain(g: float, known: Node, least_f: float) -> bool:
    """A state whose f has come up may have been expanded, so then more must be at stake."""
    gain = known[G] - g  # as `is_cheaper`, whose two calls are too slow where most steps tie
    if type(gain) is not float or gain > 0.5:
        return True
    return gain > g * (SUM_NOISE if known[F] <= least_f else STEP_NOISE)

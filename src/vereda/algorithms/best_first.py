"""A*, weighted A*, Dijkstra and greedy search: one loop that differs only in its priority."""

import math
from collections.abc import Mapping
from typing import Any

from vereda.algorithms.callables import NOT_A_NUMBER, bad_step, blame_steps, checked_estimate
from vereda.algorithms.node import STATE, F, G, H, Node
from vereda.algorithms.open_list import open_list
from vereda.algorithms.rounding import STEP_NOISE, is_cheaper
from vereda.algorithms.search import Loop, Search
from vereda.core.options import SearchOptions
from vereda.core.problem import Problem
from vereda.core.trace import EventKind


class BestFirst(Search):
    """Expands the open state of least f.

    | Algorithm   | f         | Among equal f                 |
    |-------------|-----------|-------------------------------|
    | A*          | g + h     | least h, then the last opened |
    | weighted A* | g + w * h | the same                      |
    | Dijkstra    | g         | the last opened               |
    | greedy      | h         | least g, then the last opened |
    """

    def __init__(self, problem: Problem, options: SearchOptions) -> None:
        super().__init__(problem, options)
        self._weight = options.factor
        self._is_greedy = options.algorithm == "greedy"
        self._best: dict[Any, Node] = {}
        self._closed: set[Any] = set()
        self._open = open_list(options.queue)
        if self._is_greedy:
            # Its heuristic only ranks states: it may have any sign and scale, and proves nothing.
            self._bound = self._overestimate = math.inf
            if (rank := problem.heuristic) is not None:
                self._estimate = lambda state: checked_estimate(rank(state), state)

    def _loop(self) -> Loop:
        h = self._estimate(self.problem.start)
        if not self._is_hopeless(0.0, h):
            start = (self._weight * h, h, 0, 0.0, h, self.problem.start, None)
            self._best[self.problem.start] = start
            self._open.push(start)
            self.generated = 1
            self._emit(EventKind.OPENED, start)
        return (yield from self._expand_until_goal())

    def _expand_until_goal(self) -> Loop:
        # Locals, because this loop is where the time goes.
        best, closed, (heap, push, pop, _) = self._best, self._closed, self._open
        successors, estimate, is_goal = self.problem.successors, self._estimate, self._is_goal
        weight, is_greedy, inf = self._weight, self._is_greedy, math.inf
        is_traced, is_limited = self._listener is not None, self._cost_limit < inf
        reopens = is_limited or not is_greedy

        while heap:
            node = pop()
            f, _tie, _serial, g, h, state, parent = node
            if best[state] is not node:
                continue  # A cheaper way to this state has been found since.
            while self.expanded >= self._pause_at:
                yield
            self.expanded += 1
            closed.add(state)
            if is_traced:
                self._emit(EventKind.EXPANDED, node)
            if is_goal(state):
                return node

            level = g + weight * h
            noise = level * STEP_NOISE
            try:
                # The start's steps get the full checks; the rest, those that cost next to nothing.
                for child, cost in successors(state) if parent else self._steps(state):
                    if not cost >= 0.0:
                        raise bad_step("successors", state, (child, cost))
                    child_g = g + (cost if type(cost) is float else float(cost))
                    known = best.get(child)
                    if known is None:
                        child_h = estimate(child)
                    elif child_g >= known[G]:
                        continue
                    elif child not in closed or (reopens and is_cheaper(child_g, known[G])):
                        child_h = known[H]
                    else:
                        continue

                    child_f, tie = child_g + weight * child_h, child_h
                    if (is_limited or child_f == inf) and self._is_hopeless(child_g, child_h):
                        continue
                    if is_greedy:
                        child_f, tie = child_h, child_g
                    elif -noise <= child_f - level <= noise:
                        child_f = f  # Equal but for rounding, so let the tie-break decide.
                    if known is not None:
                        closed.discard(child)
                        if known[F] < child_f:
                            child_f = known[F]  # Nor may rounding raise a key.

                    self.generated += 1
                    opened = (child_f, tie, -self.generated, child_g, child_h, child, node)
                    best[child] = opened
                    push(opened)
                    if is_traced:
                        self._emit(EventKind.IMPROVED if known else EventKind.OPENED, opened)
            except NOT_A_NUMBER:
                blame_steps(successors, state)
                raise
        return None

    def _nodes(self) -> Mapping[Any, Node]:
        return self._best

    def _open_nodes(self) -> list[Node]:
        return sorted(node for node in self._best.values() if node[STATE] not in self._closed)

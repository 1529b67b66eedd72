"""A*, weighted A*, Dijkstra and greedy search: one loop that differs only in its priority."""

from collections.abc import Mapping
from math import fabs, inf
from operator import itemgetter
from typing import Any

from vereda.algorithms.callables import NOT_A_NUMBER, checked_estimate
from vereda.algorithms.node import STATE, F, G, H, Node
from vereda.algorithms.open_list import BY_F, open_list
from vereda.algorithms.rounding import JUST_ABOVE, JUST_BELOW, is_cheaper
from vereda.algorithms.search import Loop, Search
from vereda.core.errors import InputError
from vereda.core.options import SearchOptions
from vereda.core.problem import Problem
from vereda.core.trace import EventKind


class BestFirst(Search):
    """Expands the open state of least f.

    For A* f is g + h, for weighted A* g + w * h, for Dijkstra g, and for greedy search h.
    Among equals it takes the one opened last, so it presses on along one path of many that tie.
    Greedy search first prefers the least g, or it could follow an endless plateau for ever.
    """

    def __init__(self, problem: Problem, options: SearchOptions) -> None:
        super().__init__(problem, options)
        self._weight = options.factor
        self._is_greedy = options.algorithm == "greedy"
        self._best: dict[Any, Node] = {}
        self._closed: set[Any] = set()
        self._open = open_list(options.queue, itemgetter(H, G) if self._is_greedy else BY_F)
        self._next: Node | None = None  # Off the open list, but paused before its expansion.
        if self._is_greedy:
            # Its heuristic only ranks states: it may have any sign and scale, and proves nothing.
            self._bound = self._overestimate = inf
            if (rank := problem.heuristic) is not None:
                self._estimate = lambda state: checked_estimate(rank(state), state)

    def _loop(self) -> Loop:
        h = self._estimate(self.problem.start)
        if not self._is_hopeless(0.0, h):
            start = (self._weight * h, 0.0, h, self.problem.start, None)
            self._best[self.problem.start] = start
            self._open.push(start)
            self.generated = 1
            self._emit(EventKind.OPENED, start)
        return (yield from self._expand_until_goal())

    def _expand_until_goal(self) -> Loop:
        # The time goes here, so it works on locals, and checks the caller's values in line.
        best, closed, heap = self._best, self._closed, self._open.heap
        push, pop = self._open.push, self._open.pop
        successors, heuristic = self.problem.successors, self.problem.heuristic
        is_goal, weight, is_greedy = self._is_goal, self._weight, self._is_greedy
        is_traced, is_limited = self._listener is not None, self._cost_limit < inf
        reopens = is_limited or not is_greedy

        while heap:
            node = pop()
            f, g, h, state, parent = node
            if best[state] is not node:
                continue  # A cheaper way to this state has been found since.
            while self.expanded >= self._pause_at:
                self._next = node
                yield
                self._next = None
            self.expanded += 1
            closed.add(state)
            if is_traced:
                self._emit(EventKind.EXPANDED, node)
            if is_goal(state):
                return node

            level = g + weight * h
            just_below, just_above = level * JUST_BELOW, level * JUST_ABOVE
            try:
                # Steps from the start get the full checks, which catch a wrong form at once.
                for child, cost in successors(state) if parent else self._steps(state):
                    if not cost >= 0.0:
                        raise ValueError(f"A step costs {cost}.")
                    child_g = g + fabs(cost)  # Like float(), but quicker.
                    known = best.get(child)
                    if known is None:
                        child_h = 0.0 if heuristic is None else heuristic(child)
                        child_h = fabs(child_h) if 0.0 <= child_h < inf else self._estimate(child)
                    elif child_g >= known[G] * JUST_BELOW:
                        continue
                    elif child not in closed:
                        child_h = known[H]
                    elif reopens and is_cheaper(child_g, known[G]):
                        child_h = known[H]
                        closed.remove(child)
                    else:
                        continue

                    child_f = child_g + weight * child_h
                    if (is_limited or child_f == inf) and self._is_hopeless(child_g, child_h):
                        continue
                    if is_greedy:
                        child_f = child_h
                    elif child_f <= just_above and child_f >= just_below:
                        child_f = f  # Equal but for rounding, so let the tie-break decide.
                    if known and known[F] < child_f:
                        child_f = known[F]  # Nor may rounding raise a key.

                    best[child] = opened = (child_f, child_g, child_h, child, node)
                    push(opened)
                    self.generated += 1
                    if is_traced:
                        self._emit(EventKind.IMPROVED if known else EventKind.OPENED, opened)
            except NOT_A_NUMBER:
                self._blame_bad_values(state)
                raise
        return None

    def _blame_bad_values(self, state: Any) -> None:
        """Go over the last expansion with full checks, for an InputError that names the fault."""
        try:
            for child, _ in self._steps(state):
                self._estimate(child)
        except InputError as error:
            raise error from None
        except NOT_A_NUMBER:
            return  # A fault inside the caller's function: its own traceback says the most.

    def _nodes(self) -> Mapping[Any, Node]:
        return self._best

    def _open_nodes(self) -> list[Node]:
        waiting = [node for node in self._open.in_order() if self._best[node[STATE]] is node]
        return [self._next, *waiting] if self._next else waiting

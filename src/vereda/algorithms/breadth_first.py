"""Breadth-first search: the fewest steps, whatever they cost."""

import math
from collections import deque
from typing import Any

from vereda.algorithms.node import STATE, G, Node
from vereda.algorithms.rounding import is_cheaper
from vereda.algorithms.search import Loop, PythonSearch
from vereda.core.trace import EventKind


class BreadthFirst(PythonSearch):
    """Expands states in the order it met them. A node's f is its number of steps.

    By the time it takes a goal at depth d, it has seen the first d steps of every path.
    If those all cost the same, no path is cheaper; otherwise it promises nothing.
    """

    def _loop(self) -> Loop:
        self._queue: deque[Node] = deque()
        self._enqueue(0, 0, self.problem.start, None)
        usual_cost = None
        while self._queue:
            while self.expanded >= self._pause_at:
                yield
            node = self._queue.popleft()
            depth, g, _h, state, _parent = node
            self.expanded += 1
            self._emit(EventKind.EXPANDED, node)
            if self._is_goal(state):
                return node
            for child, cost in self._steps(state):
                if usual_cost is None:
                    usual_cost = cost
                elif cost != usual_cost:
                    self._bound = math.inf
                if self._is_worth_a_visit(child, g + cost):
                    self._enqueue(depth + 1, g + cost, child, node)
        return None

    def _is_worth_a_visit(self, state: Any, g: float) -> bool:
        known = self._best.get(state)
        # Under max_cost, a longer but cheaper way may be the only one that fits.
        if known is None or (self._cost_limit < math.inf and is_cheaper(g, known[G])):
            return not self._is_hopeless(g, 0)
        return False

    def _enqueue(self, depth: float, g: float, state: Any, parent: Node | None) -> None:
        self.generated += 1
        node = (depth, g, 0, state, parent)
        self._emit(EventKind.IMPROVED if state in self._best else EventKind.OPENED, node)
        self._best[state] = node
        self._queue.append(node)

    def _open_nodes(self) -> list[Node]:
        return [node for node in self._queue if self._best[node[STATE]] is node]

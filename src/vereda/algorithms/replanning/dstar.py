"""The original D*, by Stentz, on directed graphs."""

from collections.abc import Iterable
from typing import Any

from vereda.algorithms.queues.keyed_queue import KeyedQueue
from vereda.algorithms.replanning.exact_costs import INFINITE, plus
from vereda.algorithms.replanning.replanner import IncrementalSearch
from vereda.core.trace import EventKind


class DStar(IncrementalSearch):
    """Dijkstra's algorithm from the goal, which also spreads the news of a cost that has risen.

    Each state points to the next on its way to the goal. An open state's key is the least cost
    that it has had since it was opened. One that costs more than its key is a RAISE state: it
    passes the rise on to the states that point to it. The others are LOWER states: their cost is
    optimal, and they offer it to their predecessors. It takes no heuristic.
    """

    name = "dstar"

    def _restart(self) -> None:
        self._cost: dict[Any, int] = {}  # The paper's h.
        self._next: dict[Any, Any] = {}
        self._queue: KeyedQueue[int] = KeyedQueue()
        self._insert(self._goal, 0)

    def _catch_up(self, changed: Iterable[tuple[Any, Any]]) -> None:
        for origin, to in changed:
            if to not in self._cost:
                continue
            if self._points_to(origin, to):
                # An edge that is gone is no longer among the predecessors, so tell its origin here.
                step = self._steps_into(to).get(origin, INFINITE)
                self._insert(origin, plus(step, self._cost[to]))
            if to not in self._queue:
                self._insert(to, self._cost[to])

    def _least_pending(self) -> int | None:
        least = self._queue.first()[0] if self._queue else INFINITE
        return least if least < INFINITE and least <= self._cost_to_goal(self._start) else None

    def _expand(self) -> None:
        key, state = self._queue.first()
        self._queue.discard(state)
        self._emit(EventKind.EXPANDED, state, self._cost[state], 0, key, self._next.get(state))
        if key < self._cost[state]:
            self._reroute(state, key)
        if key < self._cost[state]:
            self._spread_rise(state, key)
        else:
            self._spread_optimum(state)

    def _reroute(self, state: Any, key: int) -> None:
        """Take a better way through a successor whose cost is known to be optimal."""
        for to, step in self._steps_from(state):
            if self._cost_to_goal(to) <= key and step + self._cost[to] < self._cost[state]:
                self._next[state], self._cost[state] = to, step + self._cost[to]

    def _spread_optimum(self, state: Any) -> None:
        for origin, step in self._steps_into(state).items():
            offer, cost = step + self._cost[state], self._cost_to_goal(origin)
            if offer < cost or (offer != cost and self._points_to(origin, state)):
                self._next[origin] = state
                self._insert(origin, offer)

    def _spread_rise(self, state: Any, key: int) -> None:
        cost = self._cost[state]
        for origin, step in self._steps_into(state).items():
            offer = plus(step, cost)
            if self._points_to(origin, state):
                if offer != self._cost[origin]:
                    self._insert(origin, offer)
            elif offer < self._cost_to_goal(origin) and state not in self._queue:
                self._insert(state, cost)  # To make the offer once its own cost is certain.
        for to, step in self._steps_from(state):
            if key < self._cost_to_goal(to) < cost - step and to not in self._queue:
                self._insert(to, self._cost[to])  # Likewise, to make its offer to this state.

    def _insert(self, state: Any, cost: int) -> None:
        is_open = state in self._queue
        key = min(cost, self._queue.key(state) if is_open else self._cost_to_goal(state))
        self._cost[state] = cost
        self._queue.put(state, key)
        kind = EventKind.IMPROVED if is_open else EventKind.OPENED
        self._emit(kind, state, cost, 0, key, self._next.get(state))

    def _points_to(self, origin: Any, to: Any) -> bool:
        return origin in self._next and self._next[origin] == to

    def _cost_to_goal(self, state: Any) -> int:
        return self._cost.get(state, INFINITE)

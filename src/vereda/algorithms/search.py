"""What the algorithms share: stepping, budgets, tracing, inspection and the result."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from time import perf_counter
from typing import Any, TypeAlias

from vereda.algorithms.callables import (
    blame_missing_costs,
    checked_steps,
    goal_test,
    lower_bound,
    require_hashable,
    show,
)
from vereda.algorithms.node import PARENT, STATE, F, G, H, Node, path_of
from vereda.core.catalogue import CATALOGUE
from vereda.core.checks import whole_number
from vereda.core.errors import InputError
from vereda.core.options import COST_TOLERANCE, SearchOptions
from vereda.core.problem import Problem
from vereda.core.progress import report
from vereda.core.result import Result, Status
from vereda.core.trace import Event, EventKind, Listener

Loop: TypeAlias = Generator[None, None, Node | None]
"""An algorithm. It yields to pause, and returns the goal's node, or None if it found no path."""

EXPANSIONS_PER_REPORT = 100_000


class Search(ABC):
    """A search that can be advanced, inspected and resumed.

    An algorithm is a subclass whose `_loop` yields before an expansion whenever `expanded` has
    reached `_pause_at`. That one comparison gives stepping, budgets and progress.

    Attributes:
        result: None until the search has ended.
        expanded: states taken from the open list so far.
        generated: states put on it so far.
    """

    def __init__(self, problem: Problem, options: SearchOptions) -> None:
        self.problem = problem
        self.options = options
        self.result: Result | None = None
        self.expanded = 0
        self.generated = 0
        self._is_goal = goal_test(problem)
        self._estimate = lower_bound(problem.heuristic, self._is_goal)
        self._overestimate = (problem.overestimate or 1.0) if self._is_informed else 1.0
        self._bound = options.factor * self._overestimate if self._is_informed else 1.0
        self._cost_limit = options.cost_limit
        self._cut_off_by: str | None = None
        self._events: list[Event] | None = [] if options.trace is True else None
        self._listener: Listener | None = options.trace if callable(options.trace) else None
        if self._events is not None:
            self._listener = self._events.append
        self._seconds = 0.0
        self._pause_at = 0
        self._running: Loop | None = None
        self._is_broken = False

    @abstractmethod
    def _loop(self) -> Loop: ...

    @abstractmethod
    def _nodes(self) -> Mapping[Any, Node]:
        """The best node held for each state."""

    @abstractmethod
    def _open_nodes(self) -> list[Node]:
        """The nodes that wait to be expanded, next first."""

    def run(self) -> Result:
        """Search to the end."""
        has_reported = False
        while (result := self.step(EXPANSIONS_PER_REPORT)) is None:
            report("Searching", self.expanded)
            has_reported = True
        if has_reported:
            report("Searching", self.expanded, self.expanded)
        return result

    def step(self, expansions: int = 1) -> Result | None:
        """Expand up to this many states. Returns the result once the search has ended."""
        target = self.expanded + whole_number("expansions", expansions)
        budget, time_limit = self.options.max_expansions, self.options.time_limit
        if budget is not None:
            target = min(target, budget)
        while self.result is None:
            if time_limit is None:
                self._advance_to(target)
            elif self._seconds < time_limit:
                # One expansion may take any time, so look at the clock after each.
                self._advance_to(min(target, self.expanded + 1))
            else:
                self._stop("time_limit")
            if self.expanded >= target:
                break
        if self.result is None and self.expanded == budget:
            self._stop("max_expansions")
        return self.result

    @property
    def open(self) -> list[Any]:
        """The states that wait to be expanded, next first."""
        self._begin()
        return list(dict.fromkeys(node[STATE] for node in self._open_nodes()))

    @property
    def closed(self) -> set[Any]:
        """The states that were expanded, are still held, and are not open again."""
        waiting = set(self.open)
        return self._nodes().keys() - waiting

    def g(self, state: Any) -> float:
        """The cost of the best path held from the start to `state`; `inf` if there is none."""
        node = self._node(state)
        return math.inf if node is None else node[G]

    def h(self, state: Any) -> float:
        """The estimate from `state` to the goal."""
        node = self._node(state)
        return self._estimate(state) if node is None else node[H]

    def f(self, state: Any) -> float:
        """The priority of `state`; `inf` if it is not held."""
        node = self._node(state)
        return math.inf if node is None else node[F]

    def path_to(self, state: Any) -> list[Any]:
        """The path that costs `g(state)`; empty if there is none."""
        node = self._node(state)
        return [] if node is None else path_of(node)

    def __repr__(self) -> str:
        progress = "paused" if self.result is None else self.result.status
        return f"<{self.options.algorithm} search from {show(self.problem.start)}: {progress}>"

    def _node(self, state: Any) -> Node | None:
        require_hashable("The state", state)
        self._begin()
        return self._nodes().get(state)

    def _begin(self) -> None:
        if self._running is None:
            self.step(0)

    def _advance_to(self, expanded: int) -> None:
        if self._is_broken:
            raise InputError("An exception interrupted this search. Start a new one.")
        self._running = self._running or self._loop()
        self._pause_at = expanded
        self._is_broken = True
        began = perf_counter()
        try:
            next(self._running)
        except StopIteration as end:
            self._seconds += perf_counter() - began
            goal = end.value
            self.result = self._found(goal) if goal else self._without_path(self._cut_off_by)
        except (TypeError, LookupError) as error:
            blame_missing_costs(self.problem, error)
            raise
        else:
            self._seconds += perf_counter() - began
        self._is_broken = False

    def _stop(self, reason: str) -> None:
        self.result = self._without_path(reason)
        if self._running is not None:
            self._running.close()  # A paused loop holds its search, and so all its memory.

    def _steps(self, state: Any) -> Iterator[tuple[Any, float]]:
        return checked_steps(self.problem.successors, state)

    def _least_cost(self, g: float, h: float) -> float:
        """No path to a goal through a node with this g and h costs less."""
        return g + h / self._overestimate if self._overestimate < math.inf else g

    def _is_hopeless(self, g: float, h: float) -> bool:
        """Whether a node is a dead end, or too dear for `max_cost`."""
        if g == math.inf or (h == math.inf and self._overestimate < math.inf):
            return True
        if self._least_cost(g, h) > self._cost_limit:
            self._cut_off_by = self._cut_off_by or "max_cost"
            return True
        return False

    def _emit(self, kind: EventKind, node: Node, backward: bool = False) -> None:
        if self._listener is not None:
            parent = None if node[PARENT] is None else node[PARENT][STATE]
            self._listener(Event(kind, node[STATE], node[G], node[H], node[F], parent, backward))

    @property
    def _is_informed(self) -> bool:
        return self.problem.heuristic is not None or self.problem.reverse_heuristic is not None

    @property
    def _assumes(self) -> str | None:
        is_callers_own = self.problem.overestimate is None or self.options.reverse_heuristic
        needs = CATALOGUE[self.options.algorithm].needs
        return needs if self._is_informed and is_callers_own else None

    def _found(self, goal: Node) -> Result:
        # An estimate above zero at the goal disproves what the guarantee assumes.
        is_disproved = self._assumes and goal[H] > goal[G] * COST_TOLERANCE
        bound = math.inf if is_disproved else self._bound
        return self._result(Status.FOUND, path_of(goal), goal[G], bound, None)

    def _without_path(self, reason: str | None) -> Result:
        status = Status.UNREACHABLE if reason is None else Status.STOPPED
        return self._result(status, [], math.inf, self._bound, reason)

    def _result(
        self, status: Status, path: list[Any], cost: float, bound: float, reason: str | None
    ) -> Result:
        return Result(
            status,
            path,
            cost,
            self.options.algorithm,
            expanded=self.expanded,
            generated=self.generated,
            seconds=self._seconds,
            bound=bound,
            assumes=self._assumes,
            reason=reason,
            trace=None if self._events is None else self._events.copy(),
        )

"""Driving the compiled loop from Python, a slice at a time.

Returning to Python between slices is what gives Ctrl-C, time limits, per-frame search and
streamed traces.
"""

import math
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from vereda.core.options import SearchOptions
from vereda.kernels.arrays import Array
from vereda.kernels.best_first import EXHAUSTED, FOUND, PAUSED, Policy, advance, trace_back
from vereda.kernels.bidirectional import MEETING, Balanced, Side, take_turns
from vereda.kernels.targets import AllOf
from vereda.kernels.workspace import NO_MOVE, SUCCESSOR, Workspace

SLICE = 1 << 16
_TIMED_SLICE = 256
_NO_STARTS = np.empty(0, SUCCESSOR)

Starts = Mapping[int, float]
"""The nodes that a search sets out from, each with the cost already paid."""

EventSink = Callable[[Array, Array], object]
"""Takes EVENT records, and for each whether it is from the backward search."""


def policy_for(
    options: SearchOptions, key_span: float, overestimate: float = 1.0, reopens: bool = False
) -> Policy:
    is_greedy = options.algorithm == "greedy"
    return Policy(
        key_span,
        0.0 if is_greedy else 1.0,
        options.factor,
        math.inf if options.algorithm == "bfs" else options.cost_limit,
        1 / overestimate,
        reopens and not is_greedy,
        options.is_traced,
    )


class Run:
    """One search in a workspace. Creating it compiles the loop, if that is still to do."""

    def __init__(
        self,
        space: Any,
        target: Any,
        workspace: Workspace,
        policy: Policy,
        starts: Starts,
        fan_out: int,
    ) -> None:
        self.space, self.target, self.workspace, self.policy = space, target, workspace, policy
        workspace.fit(fan_out, len(starts), policy.traces)
        offers = np.array([(g, node, node, NO_MOVE) for node, g in starts.items()], SUCCESSOR)
        self.outcome = advance(space, target, workspace.memory, policy, offers, 0)
        self._tally = workspace.memory.tally[0]

    @property
    def expanded(self) -> int:
        return int(self._tally["expanded"])

    @property
    def generated(self) -> int:
        return int(self._tally["generated"])

    @property
    def was_cut(self) -> bool:
        """Whether `max_cost` kept the search from any node."""
        return bool(self._tally["was_cut"])

    @property
    def cost(self) -> float:
        return float(self.workspace.memory.nodes["g"][self._tally["end"]])

    def path(self) -> Array:
        return self.path_to(int(self._tally["end"]))

    def path_to(self, end: int) -> Array:
        nodes = self.workspace.memory.nodes
        reversed_path = np.empty(min(4096, len(nodes)), np.int64)
        length = trace_back(nodes, end, reversed_path)
        if length > len(reversed_path):
            reversed_path = np.empty(length, np.int64)
            trace_back(nodes, end, reversed_path)
        return reversed_path[length - 1 :: -1].copy()

    def advance(self, until: int) -> None:
        self.workspace.grow_if_full()
        memory = self.workspace.memory
        self.outcome = advance(self.space, self.target, memory, self.policy, _NO_STARTS, until)

    def take_events(self) -> tuple[Array, Array]:
        events = self.workspace.memory.events[: self._tally["events"]].copy()
        self._tally["events"] = 0
        return events, np.zeros(len(events), bool)


class BidirectionalRun:
    """Two runs that meet. The arguments come in pairs: forward, backward."""

    def __init__(
        self,
        spaces: tuple[Any, Any],
        targets: tuple[Any, Any],
        workspaces: tuple[Workspace, Workspace],
        policy: Policy,
        starts: tuple[Starts, Starts],
        fan_out: int,
        lift: float,
    ) -> None:
        self._cost_limit = policy.cost_limit
        self.policy = policy = policy._replace(cost_limit=math.inf)
        self._runs = [
            Run(spaces[i], Balanced(targets[i], targets[1 - i], lift), workspaces[i], policy,
                starts[i], fan_out)
            for i in (0, 1)
        ]  # fmt: skip
        self._meeting = np.array([(math.inf, -1)], MEETING)
        self.was_cut = False
        self.advance(0)

    @property
    def expanded(self) -> int:
        return sum(run.expanded for run in self._runs)

    @property
    def generated(self) -> int:
        return sum(run.generated for run in self._runs)

    @property
    def cost(self) -> float:
        return float(self._meeting["cost"][0])

    def path(self) -> Array:
        there, back = (run.path_to(int(self._meeting["node"][0])) for run in self._runs)
        return np.concatenate([there, back[-2::-1]])

    def advance(self, until: int) -> None:
        for run in self._runs:
            run.workspace.grow_if_full()
        forward, backward = (
            Side(run.space, run.target, run.workspace.memory) for run in self._runs
        )
        outcome = take_turns(forward, backward, self.policy, self._meeting, self._cost_limit, until)
        cost = self.cost
        if outcome == PAUSED:
            self.outcome = PAUSED
        elif cost < math.inf and cost <= self._cost_limit:
            self.outcome = FOUND
        else:
            self.outcome, self.was_cut = EXHAUSTED, bool(outcome == FOUND or cost < math.inf)

    def take_events(self) -> tuple[Array, Array]:
        ahead, behind = (run.take_events()[0] for run in self._runs)
        events = np.concatenate([ahead, behind])
        is_backward = np.arange(len(events)) >= len(ahead)
        order = np.argsort(events["step"], kind="stable")
        return events[order], is_backward[order]


def drive(
    run: Run | BidirectionalRun,
    until: float = math.inf,
    deadline: float = math.inf,
    sink: EventSink | None = None,
) -> None:
    """Advance until the run ends, has made `until` expansions, or the clock passes `deadline`."""
    # Slices start small, because an expansion can take a thousand times longer than is usual.
    size = _TIMED_SLICE if deadline < math.inf else 16 * _TIMED_SLICE
    while True:
        if sink is not None:
            sink(*run.take_events())
        began, expanded = time.perf_counter(), run.expanded
        if run.outcome != PAUSED or expanded >= until or began >= deadline:
            return
        run.advance(int(min(until, expanded + size)))
        now = time.perf_counter()
        if 8 * (now - began) < min(0.1, deadline - now):
            size = min(2 * size, SLICE)
        else:
            size = max(size // 2, 16)


def settle(
    space: Any,
    workspace: Workspace,
    policy: Policy,
    starts: Starts,
    fan_out: int,
    places: Any = (),
    sink: EventSink | None = None,
) -> None:
    """Run Dijkstra until `places` are settled, or to the end. The costs stay in the workspace."""
    target = AllOf(np.unique(np.asarray(places, np.int64)), np.zeros(1, np.int64))
    drive(Run(space, target, workspace, policy, starts, fan_out), sink=sink)

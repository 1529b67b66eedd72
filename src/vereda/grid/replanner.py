"""Keeping one agent's path up to date as it moves and the map changes."""

import math
from time import perf_counter
from typing import Any

import numpy as np

from vereda.core.checks import whole_number
from vereda.core.result import Status
from vereda.grid.goals import Goals
from vereda.grid.heuristics import ZERO, Metric
from vereda.grid.paths import outline
from vereda.grid.plan import target_for
from vereda.grid.query import Locator, require_open
from vereda.grid.regions import regions_of
from vereda.grid.result import GridResult
from vereda.grid.rules import Cell
from vereda.grid.trace import GridTrace
from vereda.kernels import dstar_lite
from vereda.kernels.arrays import Array
from vereda.kernels.best_first import EXPANDED, PAUSED
from vereda.kernels.open_list import enlarged, new_open_list
from vereda.kernels.runs import SLICE
from vereda.kernels.workspace import EVENT, SUCCESSOR

_NOTHING = np.empty(0, np.int64)


class Replanner:
    """D* Lite. It follows the grid's changes by itself, and repairs only what they affect.

    Attributes:
        position: the agent's cell.
    """

    def __init__(self, locator: Locator, start: Any, goal: Any) -> None:
        self._locator, self._layout = locator, locator.layout
        self.goal: Cell = locator.cell(goal, "goal")
        self.move_to(start)
        self._changes = self._layout.watch()
        self._repair = np.zeros(1, dstar_lite.REPAIR)
        self._forget()

    def move_to(self, cell: Any) -> None:
        """Put the agent on any open cell."""
        position = self._locator.cell(cell, "start")
        require_open(self._layout, [position])
        self.position = position

    def plan(self, trace: bool = False, *, max_expansions: int | None = None) -> GridResult:
        """A cheapest path from the agent to the goal. Its counters cover this repair alone.

        With `trace`, the result's trace holds the cells that the repair expanded. It stops
        on reaching `max_expansions`, and the next call carries on.
        """
        limit = math.inf
        if max_expansions is not None:
            limit = whole_number("max_expansions", max_expansions)
        layout = self._layout
        with layout.lock:
            require_open(layout, [self.position])
            began, events = perf_counter(), [np.empty(0, EVENT)]
            self._repair[0] = 0
            agent, goal = layout.index_of(self.position), layout.index_of(self.goal)
            regions = regions_of(layout.region_forest(), np.array([agent, goal]))
            chain, is_done = _NOTHING, True
            while layout.is_open[goal] and regions[0] == regions[1] and not len(chain):
                is_done = self._bring_up_to_date(events if trace else None, limit)
                if not is_done or self._nodes["promised"][agent] == math.inf:
                    break
                chain = self._follow(agent, goal)
            result = self._result(chain, None if is_done else "max_expansions")
        result.expanded, result.generated, _ = self._repair[0].tolist()
        result.seconds, result.frame = perf_counter() - began, self._locator.frame
        if trace:
            result.trace = GridTrace.from_kernel(layout, np.concatenate(events), True)
        return result

    def _result(self, chain: Array, reason: str | None) -> GridResult:
        if not len(chain):
            return GridResult.without_path("dstar_lite", reason)
        path, waypoints, cost = outline(self._layout, chain)
        result = GridResult(Status.FOUND, path, cost, "dstar_lite")
        result.waypoints = waypoints
        return result

    def _forget(self) -> None:
        self._nodes = np.zeros(len(self._layout.is_open), dstar_lite.PLAN_NODE)
        self._queue = new_open_list(1024)
        self._prices: Any = None
        self._metric: Metric = ZERO
        self._last_position: Cell = self.position
        self._is_new = True

    def _follow(self, agent: int, goal: int) -> Array:
        chain = np.empty(4096, np.int64)
        length = dstar_lite.follow(self._nodes, agent, goal, chain)
        if length > len(chain):
            chain = np.empty(length, np.int64)
            dstar_lite.follow(self._nodes, agent, goal, chain)
        if length == 0:
            self._forget()  # steps too cheap to register beside a huge cost can prop each other up
        return chain[:length]

    def _bring_up_to_date(self, events: list[Array] | None, limit: float) -> bool:
        """Whether the repair ended within `limit` expansions."""
        changed = self._take_changes()
        log = np.empty(SLICE, np.int64) if events is not None else _NOTHING
        try:
            while True:
                self._make_room(len(changed) + self._layout.prices.fan_out + 1)
                planner = self._planner(log)
                until = int(min(self._repair["expanded"][0] + SLICE, limit))
                outcome = dstar_lite.advance(planner, changed, until)
                changed = _NOTHING
                if events is not None:
                    events.append(self._events(planner, log[: self._repair["logged"][0]]))
                    self._repair["logged"] = 0
                if outcome != PAUSED or self._repair["expanded"][0] >= limit:
                    return outcome != PAUSED
        except KeyboardInterrupt:
            self._forget()  # some changes may be taken but not yet applied
            raise

    def _take_changes(self) -> Array:
        """Adjust the keys to the agent's move, and list the cells whose steps may have changed."""
        layout, prices = self._layout, self._layout.prices
        cells = self._changes.take()
        if prices is self._prices:
            self._travelled += self._metric.between(*self._last_position, *self.position)
        else:
            self._prices, self._metric = (
                prices,
                _shrunk(prices.metric, prices.overestimate(prices.metric)),
            )
            self._steps = np.empty((2, prices.fan_out), SUCCESSOR)
            self._rekey()
        self._last_position = self.position
        if self._is_new:
            self._is_new = False
            return np.array([layout.index_of(self.goal)])
        around = {cell + offset for offset in (0, *layout.offsets.tolist()) for cell in cells}
        touched = set(cells)
        around.update(entry for entry, exit_ in prices.portals if exit_ in touched)
        return np.array(sorted(around), np.int64)

    def _rekey(self) -> None:
        self._travelled = 0.0
        waiting = np.empty(len(self._queue.heap), np.int64)
        dstar_lite.rekey(self._planner(_NOTHING), self._prices.key_span, waiting)

    def _make_room(self, entries: int) -> None:
        capacity = len(self._queue.heap)
        if self._queue.ledger["size"][0] + entries > capacity:
            self._rekey()
            needed = 4 * int(self._queue.ledger["size"][0] + entries)
            self._queue = enlarged(self._queue, max(needed, capacity))

    def _planner(self, log: Array) -> dstar_lite.Planner:
        layout, prices = self._layout, self._prices
        agent = layout.index_of(self.position)
        target = target_for(layout, self._metric, Goals(_NOTHING, [self.position], 0), {})
        return dstar_lite.Planner(
            prices.space(),
            prices.space(backward=True),
            target,
            agent,
            layout.index_of(self.goal),
            self._travelled,
            self._nodes,
            self._queue,
            self._steps[0],
            self._steps[1],
            self._repair,
            log,
        )

    def _events(self, planner: dstar_lite.Planner, expanded: Array) -> Array:
        events = np.zeros(len(expanded), EVENT)
        events["kind"], events["node"] = EXPANDED, expanded
        events["parent"], events["g"] = self._nodes["next"][expanded], self._nodes["g"][expanded]
        events["h"] = [planner.toward_agent.estimate(cell) for cell in expanded.tolist()]
        events["f"] = events["g"] + events["h"]
        return events


def _shrunk(metric: Metric, factor: float) -> Metric:
    """Weak enough to hold through portals too."""
    flat_row, flat_col, steep_row, steep_col = (weight / factor for weight in metric[:4])
    return metric._replace(
        flat_row=flat_row, flat_col=flat_col, steep_row=steep_row, steep_col=steep_col
    )

"""Choosing the space, target and policy that answer a query, or refusing a wrong pairing."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from vereda.core.catalogue import CATALOGUE
from vereda.core.errors import InputError
from vereda.core.options import SearchOptions
from vereda.grid import any_angle, jumps
from vereda.grid.goals import Goals, within
from vereda.grid.heuristics import ZERO, Metric
from vereda.grid.layout import Layout
from vereda.grid.query import Query
from vereda.grid.spaces import Headings
from vereda.grid.targets import AnyCell, OneCell, boxes_around
from vereda.kernels.landmarks import Landmarks
from vereda.kernels.runs import BidirectionalRun, Run, policy_for
from vereda.kernels.targets import Greater
from vereda.kernels.workspace import Workspace


class Plan:
    """
    Attributes:
        algorithm: the one that will run.
        bound: what its answer will promise.
        shift: a node, shifted right by this many bits, is a cell's index.
    """

    def __init__(self, layout: Layout, query: Query, options: SearchOptions, goals: Goals) -> None:
        self._layout, self._query, self._options, self.goals = layout, query, options, goals
        self.algorithm = self._choose_algorithm()
        self.shift = 3 if query.turn_cost else 0
        self.pool = layout.heading_workspaces if query.turn_cost else layout.workspaces
        self.metric, self._overestimate = choose_metric(layout, self.algorithm, options.heuristic)
        self._refuse_wrong_pairings()
        self.bound = self._bound()

    def start(self, workspaces: list[Workspace]) -> Run | BidirectionalRun:
        """Begin the search, adding the workspaces that it borrows to `workspaces`."""
        layout, prices = self._layout, self._layout.prices
        starts = [layout.index_of(cell) for cell in self._query.starts]
        target: Any = target_for(layout, self.metric, self.goals, self._portals(prices.portals))
        index = layout.index if self._options.algorithm == "auto" else None
        uses_landmarks = False
        if isinstance(index, Landmarks) and len(self.goals.cells) == 1:
            target, uses_landmarks = Greater(target, index.toward(self.goals.cells, -1)), True
        reopens = uses_landmarks or self.algorithm == "theta"
        policy = policy_for(
            self._options,
            prices.key_span * (4 if uses_landmarks else 1),
            self._overestimate,
            reopens,
        )
        workspaces.append(self.pool.borrow())
        if self.algorithm == "bidirectional":
            workspaces.append(self.pool.borrow())
            origins = within(layout, self._query.starts, 0)
            back = target_for(layout, self.metric, origins, self._portals(prices.reversed_portals))
            return BidirectionalRun(
                (prices.space(), prices.space(backward=True)),
                (target, back),
                (workspaces[-2], workspaces[-1]),
                policy,
                (dict.fromkeys(starts, 0.0), dict.fromkeys(self.goals.cells.tolist(), 0.0)),
                prices.fan_out,
                target.estimate(starts[0]) / 2,
            )
        space, fan_out = self._space(), prices.fan_out
        if self.algorithm == "jps":
            policy = policy._replace(key_span=policy.key_span * jumps.KEY_SPAN_FACTOR)
            fan_out = jumps.FAN_OUT
        nodes = dict.fromkeys((start << self.shift for start in starts), 0.0)
        return Run(space, target, workspaces[-1], policy, nodes, fan_out)

    def _space(self) -> Any:
        layout, prices = self._layout, self._layout.prices
        if self.algorithm == "jps":
            return layout.jumps_toward(layout.index_of(self.goals.centres[0]))
        if self.algorithm == "theta":
            return any_angle.sight_on(layout)
        if self.algorithm == "bfs":
            return prices.counting_steps
        if self._query.turn_cost:
            return Headings(prices.cells, self._query.turn_cost)
        return prices.space()

    def _portals(self, portals: Mapping[tuple[int, int], float]) -> Mapping[tuple[int, int], float]:
        """Only the default heuristic takes portals into account."""
        return portals if self.metric is self._layout.prices.metric else {}

    def _choose_algorithm(self) -> str:
        asked, query = self._options.algorithm, self._query
        has_one_end = len(self.goals.centres) == 1 and self.goals.radius == 0
        if asked == "jps" and query.has_one_goal and not has_one_end:
            return "astar"  # on the way to the closest point
        if asked != "auto":
            return asked
        can_jump = has_one_end and not query.turn_cost and not self._layout.prices.obstacle_to_jumps
        return "jps" if can_jump else "astar"

    def _refuse_wrong_pairings(self) -> None:
        layout, query, need = self._layout, self._query, None
        if self.algorithm == "jps":
            need = layout.prices.obstacle_to_jumps
            if not query.has_one_goal:
                need = "a single goal, with no tolerance"
            if self._overestimate > 1:
                need = "a heuristic that never overestimates"
        if self.algorithm == "theta":
            any_angle.sight_on(layout)
            need = "a map without portals" if layout.portals else None
        if query.turn_cost and self.algorithm not in ("astar", "dijkstra", "greedy"):
            need = "turns to be free"
        if need is not None:
            title = CATALOGUE[self.algorithm].title
            raise InputError(f"{title} needs {need}. Use algorithm='astar', or leave it out.")
        if query.turn_cost and (layout.portals or layout.rules.stagger):
            raise InputError("turn_cost= needs square cells and a map without portals.")

    def _bound(self) -> float:
        if self.algorithm == "bfs":
            return 1.0 if self._layout.prices.are_steps_alike else math.inf
        is_unsure = self.algorithm == "bidirectional" and self._overestimate > 1
        if is_unsure or self.algorithm in ("greedy", "theta"):
            return math.inf
        return self._options.factor * self._overestimate


def choose_metric(layout: Layout, algorithm: str, heuristic: Any) -> tuple[Metric, float]:
    """The formula to steer by, and the greatest factor by which it can overestimate."""
    prices = layout.prices
    named = prices.named_metric(heuristic) if isinstance(heuristic, str) else None
    if algorithm == "theta":
        return any_angle.line_metric(layout), 1.0
    if "heuristic" not in CATALOGUE[algorithm].options:
        return ZERO, 1.0
    return (prices.metric, 1.0) if named is None else (named, prices.overestimate(named))


def target_for(
    layout: Layout, metric: Metric, goals: Goals, portals: Mapping[tuple[int, int], float]
) -> OneCell | AnyCell:
    if len(goals.centres) == 1 and goals.radius == 0 and not (portals or layout.rules.stagger):
        row, col = goals.centres[0]
        return OneCell(metric, layout.width, layout.index_of((row, col)), row + 1, col + 1)
    boxes = boxes_around(metric, goals.centres, goals.margin, [0.0] * len(goals.centres))
    target = AnyCell(metric, layout.width, goals.cells, np.array(boxes, float))
    if portals:
        # A path through portals walks to an entry, and at last from some exit to a goal.
        last_walk = min(target.estimate(exit_) for _, exit_ in portals)
        entries = [layout.cell_at(entry) for entry, _ in portals]
        boxes += boxes_around(metric, entries, 0, [cost + last_walk for cost in portals.values()])
    return target._replace(boxes=np.array(boxes, float))

"""Dijkstra's search for its own sake: the costs of many nodes, and no one path."""

from typing import Any, NamedTuple

from vereda.core.options import SearchOptions
from vereda.kernels.arrays import Array
from vereda.kernels.search.best_first import BestFirst, Policy
from vereda.kernels.search.driver import CompiledSearch
from vereda.kernels.search.parts import Nodes, Target, implements
from vereda.kernels.search.plans import Plan, Planner
from vereda.kernels.search.query import Ends, Goals
from vereda.kernels.search.workspace import Pool, Tree, Workspace


class _EveryGoal(NamedTuple):
    def toward(self, goals: Goals, workspace: Workspace) -> "_Remaining":
        return _Remaining(goals, workspace.tally)


@implements(Target)
class _Remaining(NamedTuple):
    goals: Goals
    tally: Array

    def is_reached(self, place: int) -> bool:
        if self.goals.find(place) < 0:
            return False
        self.tally[0].goals_closed += 1
        return bool(self.tally[0].goals_closed == len(self.goals.listed))


def plan_flood(space: Any, policy: Policy, pool: Pool) -> Plan:
    return Plan("dijkstra", BestFirst(space, _EveryGoal(), Nodes(), policy), pool)


class Flood(CompiledSearch):
    """It goes on until all `goals` are settled, and with none to its end. Its trace is records."""

    def __init__(
        self, planner: Planner, starts: Ends, goals: Ends, is_backward: bool, **keywords: Any
    ) -> None:
        options = SearchOptions(keywords)
        super().__init__(planner, starts, goals, options, planner.flood_plan(is_backward))
        self.keep()

    @property
    def tree(self) -> Tree:
        assert self.workspace is not None
        return self.workspace.tree

    def costs(self) -> Array:
        """By node; `inf` where it has not come."""
        return self.tree.costs(slice(self.planner.node_count))

    def parents(self) -> Array:
        """By node; garbage where it has not come."""
        return self.tree.nodes["parent"][: self.planner.node_count]

    def _trace(self, events: Array) -> Any:
        return events


def flood(planner: Planner, starts: Ends, is_backward: bool = False, **keywords: Any) -> Flood:
    """A flood that has run to its end, or to the `max_cost` among the keywords."""
    search = Flood(planner, starts, {}, is_backward, **keywords)
    search.run()
    return search

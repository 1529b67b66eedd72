"""Looking into a compiled search while it is paused."""

import math
from typing import Any

import numpy as np

from vereda.core.errors import InputError
from vereda.core.options import SearchOptions
from vereda.core.search import Search
from vereda.kernels.arrays import END, Array
from vereda.kernels.search.best_first import BestFirst
from vereda.kernels.search.plans import Plan
from vereda.kernels.search.query import NEW, Ends, Query, goals_of
from vereda.kernels.search.workspace import CLOSED, Tree, Workspace


class Inspectable(Search):
    """By default a state is its node. A domain's subclass says more in `_states` and `_nodes`."""

    planner: Any
    plan: Plan
    workspace: Workspace | None
    starts: Ends
    goals: Ends
    options: SearchOptions

    @property
    def open(self) -> list[Any]:
        nodes, estimate = self._held(is_closed=False).tolist(), self._target().estimate
        by_key = sorted(nodes, key=lambda node: self._key(node, estimate))
        return list(dict.fromkeys(self._states(np.array(by_key, np.int64))))

    @property
    def closed(self) -> set[Any]:
        return set(self._states(self._held(is_closed=True)))

    def g(self, state: Any) -> float:
        return float(self._tree().costs(self._best_node(state)))

    def h(self, state: Any) -> float:
        return float(self._target().estimate(self._place(self._best_node(state))))

    def f(self, state: Any) -> float:
        return self._key(self._best_node(state), self._target().estimate)

    def path_to(self, state: Any) -> list[Any]:
        tree, chain = self._tree(), [self._best_node(state)]
        if not tree.has_reached(chain[0]):
            return []
        while (parent := int(tree.nodes["parent"][chain[-1]])) != chain[-1]:
            chain.append(parent)
        return self._states(np.array(chain[::-1]))

    def _states(self, nodes: Array) -> list[Any]:
        states: list[Any] = nodes.tolist()
        return states

    def _nodes(self, state: Any) -> list[int]:
        """The nodes that stand for a state. There is at least one."""
        return [state]

    def _is_shown(self, nodes: Array) -> Array:
        """Which of these stand for a state at all."""
        return np.ones(len(nodes), bool)

    def _best_node(self, state: Any) -> int:
        nodes = self._nodes(state)
        return nodes[int(self._tree().costs(nodes).argmin())]

    def _held(self, is_closed: bool) -> Array:
        tree = self._tree()
        is_wanted = (tree.nodes["mark"] & CLOSED == CLOSED) == is_closed
        nodes = np.flatnonzero(tree.has_reached(slice(None)) & is_wanted)
        held: Array = nodes[self._is_shown(nodes)]
        return held

    def _key(self, node: int, estimate: Any) -> float:
        g, g_weight = float(self._tree().costs(node)), self.plan.solver.policy.g_weight
        if g == math.inf:
            return g
        return float(g_weight * g + self.options.weight * estimate(self._place(node)))

    def _place(self, node: int) -> int:
        return int(self.plan.solver.space.place(node))

    def _target(self) -> Any:
        self._tree()
        assert self.workspace is not None
        starts, goals = (np.array(list(ends.items()), END) for ends in (self.starts, self.goals))
        query = Query(starts, goals, 1.0, math.inf, self.options.tolerance, False)
        return self.plan.solver.aim.toward(goals_of(self.workspace, query), self.workspace)

    def _tree(self) -> Tree:
        if self.workspace is None:
            self.run(self.expanded)
        workspace = self.workspace
        is_inspectable = isinstance(self.plan.solver, BestFirst)
        if workspace is None or workspace.tally[0].phase == NEW or not is_inspectable:
            raise InputError(
                "There is nothing to inspect: this search is bidirectional, or was answered "
                "without searching. Use {trace:option} to watch it.",
                code="nothing_to_inspect",
            )
        return workspace.tree

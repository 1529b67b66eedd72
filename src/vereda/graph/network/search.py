"""One query on a network."""

from collections.abc import Sequence
from typing import Any

from vereda.core.result import Result
from vereda.core.trace import Event
from vereda.graph.network.network import Network
from vereda.kernels.arrays import Array
from vereda.kernels.search.driver import CompiledSearch


class NetworkSearch(CompiledSearch):
    """The sink is no state of the caller's, so it is left out of all that they see."""

    planner: Network

    def _is_shown(self, nodes: Array) -> Array:
        is_shown: Array = nodes != self.planner.sink
        return is_shown

    def _trace(self, events: Array) -> Sequence[Event]:
        return super()._trace(events[self._is_shown(events["node"])])

    def name_of(self, node: int) -> Any:
        """What the caller's heuristic and listener know a node by."""
        return node

    def adopt(self, found: Result, nodes: Array) -> Result:
        """Another search's result for this query, in the domain's terms."""
        own = self._new_result(nodes.reshape(-1, 1), float(found.cost))
        return type(own).like(found, own._path, own._context, cost=own.cost)

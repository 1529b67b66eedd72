"""What graphs and roads share: a network to search, its hierarchy, and its form in a saved file."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from vereda.core.options import SearchOptions
from vereda.core.result import Result
from vereda.graph.network.algorithms import NetworkOptions
from vereda.graph.network.network import Network
from vereda.graph.network.search import NetworkSearch
from vereda.graph.network.topology import Arcs
from vereda.kernels.arrays import Array
from vereda.kernels.search.plans import Index
from vereda.maps.base import Map
from vereda.storage.checks import is_partition, require, stored

if TYPE_CHECKING:
    from vereda.core.problem import Problem

_SCANS_PER_ARC = 2000  # roads need a tenth of this; it stops the work round a huge hub
_CORE_DEGREE = 40
_TABLE_BYTES_PER_NODE = 128
_UNSTEERED = NetworkOptions({"algorithm": "dijkstra"})


class NetworkMap(Map):
    _Options = NetworkOptions
    _planner: Network

    def __init__(self, network: Network) -> None:
        super().__init__()
        self._planner, self._lock = network, network.lock

    def _query(self, start: Any, goal: Any) -> NetworkSearch:
        """The ends of a search that will not run compiled."""
        search = self._search(start, goal, _UNSTEERED)
        assert isinstance(search, NetworkSearch)
        return search

    def _problem(self, start: Any, goal: Any, options: SearchOptions) -> "Problem":
        from vereda.graph.network.problem import problem_on

        return problem_on(self._query(start, goal), options.heuristic)

    def _find_in_python(self, start: Any, goal: Any, options: SearchOptions) -> Result:
        from vereda.graph.network.problem import find_in_python

        return find_in_python(self._query(start, goal), options)

    def _new_index(self) -> Index:
        from vereda.graph.hierarchy.contraction import Limits
        from vereda.graph.hierarchy.hierarchy import Hierarchy
        from vereda.graph.hierarchy.table_core import table_size_for

        forward, backward = self._planner.metric.forward, self._planner.metric.backward
        core_size = table_size_for(_TABLE_BYTES_PER_NODE * forward.node_count)
        limits = Limits(core_size, _CORE_DEGREE, _SCANS_PER_ARC * (len(forward.heads) + 30_000))
        return Hierarchy.build(forward, backward, limits)


def network_to_arrays(network: Network) -> dict[str, Array]:
    arrays = {f"arcs.{name}": array for name, array in network.metric.forward._asdict().items()}
    if network.points is not None:
        arrays["degrees" if network.geographic else "points"] = network.points
    return arrays | ({} if network.index is None else network.index.to_arrays())


def network_from_arrays(arrays: Mapping[str, Array]) -> Network:
    first, heads = (
        stored(arrays, "arcs.first", "u4", None),
        stored(arrays, "arcs.heads", "u4", None),
    )
    arcs = Arcs(first, heads, stored(arrays, "arcs.costs", "f8", len(heads)))
    require(is_partition(first, len(heads)) and (heads < arcs.node_count).all(), "graph")
    require(((arcs.costs >= 0) & (arcs.costs < math.inf)).all(), "graph")
    geographic, points = "degrees" in arrays, None
    if geographic or "points" in arrays:
        points = stored(arrays, "degrees" if geographic else "points", "f8", arcs.node_count, 2)
        require(np.isfinite(points).all(), "graph")
    network = Network.over(arcs, points, geographic)
    if "hierarchy.ranks" in arrays:
        from vereda.graph.hierarchy.hierarchy import Hierarchy

        network.use(Hierarchy.from_arrays(arrays, arcs.node_count))
    return network

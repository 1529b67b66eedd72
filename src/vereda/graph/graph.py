"""A graph with the caller's own node names."""

import math
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from vereda.core.errors import InputError
from vereda.core.lazy import lazy
from vereda.core.options import Heuristic, SearchOptions
from vereda.core.points import XY, LatLon
from vereda.core.result import Result
from vereda.graph.coordinates import Placement
from vereda.graph.edges import Edges, edges_from_list, edges_from_scipy
from vereda.graph.names import Names, names_from_arrays
from vereda.graph.network.metric import Metric
from vereda.graph.network.network import Network
from vereda.graph.network.search import NetworkSearch
from vereda.graph.network.topology import Topology
from vereda.graph.network_map import NetworkMap, network_from_arrays, network_to_arrays
from vereda.kernels.arrays import Array
from vereda.kernels.search.query import Ends

if TYPE_CHECKING:
    from vereda.algorithms.heuristic_report import HeuristicReport
    from vereda.core.problem import Problem
    from vereda.graph.networkx_edges import Weight


class _GraphSearch(NetworkSearch):
    graph: "Graph"

    def name_of(self, node: int) -> Any:
        return self.graph._names.array.item(node)

    def _new_result(self, rows: Array, cost: float) -> Result:
        self.planner.metric.require_exact(cost)
        return super()._new_result(rows, cost)

    def _states(self, nodes: Array) -> list[Any]:
        states: list[Any] = self.graph._names.of(nodes)
        return states

    def _nodes(self, state: Any) -> list[int]:
        return [self.graph._id("node", state)]


class Graph(NetworkMap):
    """Nodes with any hashable names, joined by edges that cost zero or more.

    Build one with `from_edges`, `from_networkx`, `from_scipy` or `read_graph`. It is a copy
    that never changes, and any number of threads may search it. Of parallel edges it keeps the
    cheapest.

    Either end of a search may be a list of candidates, and a path is a list of names. `heuristic=`
    is a function `h(name)`, `"straight_line"`, `"landmarks"` or `"zero"`.
    """

    KIND = "graph"

    def __init__(self, network: Network, names: Names) -> None:
        super().__init__(network)
        self._names = names

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Any],
        directed: bool = True,
        *,
        nodes: Iterable[Hashable] = (),
        coordinates: Mapping[Any, Any] | None = None,
    ) -> Self:
        """
        Args:
            edges: each is `(from, to, cost)`, or each is `(from, to)` and costs 1.
            directed: False lets every edge be used both ways.
            nodes: further nodes, which may have no edge.
            coordinates: a `LatLon` for every node, or an `(x, y)` for every node.
        """
        return cls.from_checked(edges_from_list(edges, directed, nodes, coordinates))

    @classmethod
    def from_networkx(
        cls,
        graph: Any,
        weight: "Weight" = "weight",
        *,
        coordinates: Mapping[Any, Any] | None = None,
    ) -> Self:
        """
        Args:
            weight: the attribute that holds each edge's cost; a function as NetworkX takes;
                or None, for a cost of 1.
            coordinates: by default the nodes' `x` and `y`, `lat` and `lon`, or `pos`.
        """
        from vereda.graph.networkx_edges import edges_from_networkx

        return cls.from_checked(edges_from_networkx(graph, weight, coordinates))

    @classmethod
    def from_scipy(
        cls,
        matrix: Any,
        directed: bool = True,
        *,
        coordinates: Sequence[Any] | Array | None = None,
    ) -> Self:
        """Nodes are 0..n-1, and each stored `matrix[i, j]`, even a zero, is an edge from i to j."""
        return cls.from_checked(edges_from_scipy(matrix, directed, coordinates))

    @classmethod
    def from_checked(cls, edges: Edges) -> Self:
        """For the readers of files."""
        points, geographic = edges.placement or (None, False)
        topology = Topology.of(len(edges.names.array), edges.tails, edges.heads, edges.two_way)
        return cls(Network(Metric(topology, edges.costs), points, geographic), edges.names)

    @classmethod
    def from_saved(cls, meta: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """For `open_saved`."""
        network, names = network_from_arrays(arrays), names_from_arrays(arrays)
        if len(names.array) != network.sink:
            raise InputError("it does not have a name for each node")
        return cls(network, names)

    def check_heuristic(
        self, start: Any, goal: Any, heuristic: str | Heuristic
    ) -> "HeuristicReport":
        """Whether `heuristic` is admissible and consistent on the nodes that `start` can reach."""
        from vereda.algorithms.heuristic_check import check_heuristic

        return check_heuristic(self.problem(start, goal, heuristic), limit=len(self) + 1)

    @property
    def nodes(self) -> list[Any]:
        return list(self._names.array.tolist())

    def edges(self) -> Iterator[tuple[Any, Any, float]]:
        """`(from, to, cost)` for each direction that can be travelled, loops aside."""
        arcs, names = self._planner.metric.forward, self._names.array
        tails, heads = names[arcs.tails].tolist(), names[arcs.heads].tolist()
        return zip(tails, heads, arcs.costs.tolist(), strict=True)

    def coordinates(self, node: Any) -> LatLon | XY | None:
        """Where `node` lies; None if the graph has no coordinates."""
        index = self._id("node", node)
        return self._placement.point(index) if self._placement else None

    def nearest(self, point: LatLon | XY) -> Any:
        """The name of the node closest to `point` in a straight line."""
        if self._placement is None or not len(self):
            raise InputError(f"This graph has no coordinates, so no node is nearest to {point}.")
        return self._names.array.item(self._placement.nearest(point))

    def node_from_text(self, text: str) -> Any:
        """The node that someone typed: its name, or else the one nearest to `LAT,LON` or `X,Y`."""
        for read in (str, str.strip, int, float):
            with suppress(ValueError):
                if (node := self._names.find(read(text))) is not None:
                    return self._names.array.item(node)
        try:
            first, second = map(float, text.strip("() ").split(","))
        except ValueError:
            if len(alike := self._names_by_look.get(_look(text), [])) == 1:
                return alike[0]
            raise self._not_a_node("node", text) from None
        if (first, second) in self:
            return self._names.array.item(self._id("node", (first, second)))
        return self.nearest((LatLon if self._planner.geographic else XY)(first, second))

    def __len__(self) -> int:
        return len(self._names.array)

    def __contains__(self, node: object) -> bool:
        return self._names.find(node) is not None

    def __repr__(self) -> str:
        return f"<Graph of {len(self):,} nodes{', prepared' if self.is_prepared else ''}>"

    @property
    def _placement(self) -> Placement | None:
        points = self._planner.points
        return None if points is None else Placement(points, self._planner.geographic)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (network_to_arrays(self._planner), self._names)

    def _search(self, start: Any, goal: Any, options: SearchOptions) -> _GraphSearch:
        starts, goals = self._candidates("start", start), self._candidates("goal", goal)
        search = _GraphSearch(self._planner, starts, goals, options)
        search.graph = self
        return search

    def _problem(self, start: Any, goal: Any, options: SearchOptions) -> "Problem":
        from vereda.graph.network.problem import problem_on

        if self._planner.metric.may_be_inexact:
            self.find_path(start, goal)  # which refuses if this query is
        search = self._query(start, goal)
        return problem_on(
            search, options.heuristic, search.name_of, lambda name: self._id("node", name)
        )

    def _ends(self, point: Any, role: str, is_start: bool) -> Ends:
        return {self._id("node", point): 0.0}

    def _matrix(self, sources: list[Any], targets: list[Any], between: Any) -> Array:
        matrix: Array = between(sources, targets)
        self._planner.metric.require_exact(matrix.max(where=matrix < math.inf, initial=0))
        return matrix

    def _to_saved(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return {}, network_to_arrays(self._planner) | self._names.to_arrays()

    def _candidates(self, role: str, names: Any) -> Ends:
        if (node := self._names.find(names)) is not None:
            return {node: 0.0}
        if not isinstance(names, list | set):
            raise self._not_a_node(role, names)
        if not names:
            raise InputError(f"The {role} {names!r} is empty. Give at least one node.")
        return dict.fromkeys(sorted(self._id(role, name) for name in names), 0.0)

    def _id(self, role: str, name: Any) -> int:
        node = self._names.find(name)
        if node is None:
            raise self._not_a_node(role, name)
        return node

    @lazy
    def _names_by_look(self) -> dict[str, list[str]]:
        alike: dict[str, list[str]] = {}
        for name in self._names.array if self._names.array.dtype == object else ():
            if isinstance(name, str):
                alike.setdefault(_look(name), []).append(name)
        return alike

    def _not_a_node(self, role: str, name: Any) -> InputError:
        if not len(self):
            advice = "The graph is empty."
        elif isinstance(name, LatLon | XY) and self._placement:
            advice = "For the node closest to a point, use graph.nearest(point)."
        else:
            first, last = self._names.array[[0, -1]].tolist()
            advice = f"Its {len(self):,} nodes have names such as {first!r} and {last!r}."
        return InputError(f"{role} {name!r} is not in the graph. {advice}")


def _unpickled(arrays: dict[str, Array], names: Names) -> Graph:
    return Graph(network_from_arrays(arrays), names)


def _look(name: str) -> str:
    """What is left of a name without its letter case and extra spaces."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())

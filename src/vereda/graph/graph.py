"""A graph with the caller's own node names."""

import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self, Unpack

from numpy.typing import NDArray

from vereda.algorithms.heuristic_check import check_problem
from vereda.algorithms.heuristic_report import HeuristicReport
from vereda.batch.jobs import MatrixRows
from vereda.batch.space import BatchSpace
from vereda.core.errors import InputError
from vereda.core.options import Heuristic, SearchKeywords, SearchOptions
from vereda.core.points import XY, LatLon
from vereda.core.problem import Problem
from vereda.core.result import Result
from vereda.graph.coordinates import Placement
from vereda.graph.edges import Edges, edges_from_list, edges_from_scipy
from vereda.graph.names import Names, names_from_arrays
from vereda.graph.network import Network
from vereda.graph.networkx_edges import Weight, edges_from_networkx
from vereda.storage import container
from vereda.storage.atomic import FilePath


class Graph(BatchSpace):
    """Nodes with any hashable names, joined by edges that cost zero or more.

    Build one with `from_edges`, `from_networkx`, `from_scipy` or `read_graph`. It is a copy
    that never changes, and any number of threads may search it. Of parallel edges it keeps the
    cheapest.
    """

    def __init__(self, network: Network, names: Names) -> None:
        self._network = network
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
        cls, graph: Any, weight: Weight = "weight", *, coordinates: Mapping[Any, Any] | None = None
    ) -> Self:
        """
        Args:
            weight: the attribute that holds each edge's cost; a function as NetworkX takes;
                or None, for a cost of 1.
            coordinates: by default the nodes' `x` and `y`, `lat` and `lon`, or `pos`.
        """
        return cls.from_checked(edges_from_networkx(graph, weight, coordinates))

    @classmethod
    def from_scipy(
        cls,
        matrix: Any,
        directed: bool = True,
        *,
        coordinates: Sequence[Any] | NDArray[Any] | None = None,
    ) -> Self:
        """Nodes are 0..n-1, and each stored `matrix[i, j]`, even a zero, is an edge from i to j."""
        return cls.from_checked(edges_from_scipy(matrix, directed, coordinates))

    @classmethod
    def from_checked(cls, edges: Edges) -> Self:
        """For the readers of files."""
        points, geographic = edges.placement or (None, False)
        network = Network.from_arcs(len(edges.names.array), *edges.arcs(), points, geographic)
        return cls(network, edges.names)

    @classmethod
    def from_saved(cls, meta: dict[str, Any], arrays: container.Arrays) -> Self:
        """For `open_saved`."""
        network, names = Network.from_arrays(arrays), names_from_arrays(arrays)
        if len(names.array) != network.node_count:
            raise InputError("it does not have a name for each node")
        return cls(network, names)

    def find_path(self, start: Any, goal: Any, **options: Unpack[SearchKeywords]) -> Result:
        """A cheapest path, as a list of node names. Either end may be a list of candidates.

        `heuristic=` is a function `h(name)`, `"straight_line"`, `"landmarks"` or `"zero"`.
        """
        names = self._names
        source, target = names.find(start), names.find(goal)
        return self._network.find_path(
            self._candidates("start", start) if source is None else source,
            self._candidates("goal", goal) if target is None else target,
            SearchOptions(**options) if options else None,
            names.array,
        )

    def problem(self, start: Any, goal: Any, heuristic: str | Heuristic | None = None) -> Problem:
        """This query, for the general algorithms."""
        source, target = self._id("start", start), self._id("goal", goal)
        return self._network.problem(source, target, heuristic, self._names.array)

    def check_heuristic(self, start: Any, goal: Any, heuristic: str | Heuristic) -> HeuristicReport:
        """Whether `heuristic` is admissible and consistent on the nodes that `start` can reach."""
        return check_problem(self.problem(start, goal, heuristic), limit=len(self) + 1)

    def prepare(self) -> Self:
        """Build a contraction hierarchy, which later queries and matrices use."""
        self._network.prepare()
        return self

    @property
    def is_prepared(self) -> bool:
        return self._network.is_prepared

    def save(self, file: FilePath) -> None:
        """Write the graph, with its hierarchy if it is prepared, for `open_saved`."""
        arrays = self._network.to_arrays() | self._names.to_arrays()
        container.save(file, "graph", {}, arrays)

    @property
    def nodes(self) -> list[Any]:
        return list(self._names.array.tolist())

    def edges(self) -> Iterator[tuple[Any, Any, float]]:
        """`(from, to, cost)` for each direction that can be travelled, loops aside."""
        tails, heads, costs = self._network.arcs()
        names = self._names.array
        return zip(names[tails].tolist(), names[heads].tolist(), costs.tolist(), strict=True)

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
        return self.nearest((LatLon if self._network.geographic else XY)(first, second))

    def __len__(self) -> int:
        return len(self._names.array)

    def __contains__(self, node: object) -> bool:
        return self._names.find(node) is not None

    def __repr__(self) -> str:
        return f"<Graph of {len(self):,} nodes{', prepared' if self.is_prepared else ''}>"

    @property
    def _placement(self) -> Placement | None:
        points = self._network.points
        return None if points is None else Placement(points, self._network.geographic)

    def _find_each(self, pairs: Sequence[Any], options: dict[str, Any]) -> list[Any]:
        ids: list[Any] = [
            (self._names.find(start), self._names.find(goal)) for start, goal in pairs
        ]
        if options or any(None in pair for pair in ids):
            return super()._find_each(pairs, options)
        return self._network.find_each(ids, self._names.array)

    def _matrix_rows(self, targets: Sequence[Any]) -> MatrixRows:
        ids = [self._id(f"targets[{index}]: node", name) for index, name in enumerate(targets)]
        rows = self._network.matrix_rows(ids)
        return lambda sources: rows([self._id("node", name) for name in sources])

    def _candidates(self, role: str, names: Any) -> dict[int, float]:
        if not isinstance(names, list | set):
            raise self._not_a_node(role, names)
        if not names:
            raise InputError(f"{role}={names!r} is empty. Give at least one node.")
        return dict.fromkeys(sorted(self._id(role, name) for name in names), 0.0)

    def _id(self, role: str, name: Any) -> int:
        node = self._names.find(name)
        if node is None:
            raise self._not_a_node(role, name)
        return node

    @cached_property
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


def _look(name: str) -> str:
    """What is left of a name without its letter case and extra spaces."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())

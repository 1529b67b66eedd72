"""The engine under graphs and roads: a directed graph over integer ids, with its indexes."""

import functools
import math
import threading
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from vereda.core.options import Heuristic, SearchOptions
from vereda.core.problem import Problem
from vereda.core.result import Result, Status
from vereda.graph import network_search
from vereda.graph.arcs import Arcs
from vereda.graph.contraction import Limits
from vereda.graph.hierarchy import Hierarchy
from vereda.graph.hierarchy_batch import route_each
from vereda.graph.network_problem import problem_on
from vereda.graph.searchable import End, Searchable, as_costs
from vereda.graph.table_core import table_size_for
from vereda.kernels.arrays import Array
from vereda.storage.checks import is_partition, require, stored

_SCANS_PER_ARC = 2000  # roads need a tenth of this; it stops the work round a huge hub
_CORE_DEGREE = 40
_TABLE_BYTES_PER_NODE = 128


class Network(Searchable):
    """An end of a path is a node's id, or a mapping of several ids to the cost of using each."""

    def __init__(self, arcs: Arcs, points: Array | None, geographic: bool) -> None:
        super().__init__(arcs, points, geographic)
        self._index: Hierarchy | None = None
        self._preparing = threading.Lock()

    @classmethod
    def from_arcs(
        cls,
        node_count: int,
        tails: Any,
        heads: Any,
        costs: Any,
        points: Any = None,
        geographic: bool = False,
    ) -> "Network":
        """`points` are rows of x and y, or of latitude and longitude if `geographic`."""
        tails, heads = np.asarray(tails, np.int64), np.asarray(heads, np.int64)
        arcs = Arcs.cheapest_of(node_count, tails, heads, np.asarray(costs, np.float64))
        if points is not None:
            points = np.array(points, np.float64).reshape(-1, 2)
        return cls(_checked(arcs), points, geographic)

    @property
    def is_prepared(self) -> bool:
        return self._index is not None

    def prepare(self) -> None:
        with self._preparing:
            if self._index is None:
                limits = Limits(
                    table_size_for(_TABLE_BYTES_PER_NODE * self.node_count),
                    _CORE_DEGREE,
                    _SCANS_PER_ARC * (len(self.forward.heads) + 30_000),
                )
                self._index = Hierarchy.build(self.forward, self.backward, limits)

    def arcs(self) -> tuple[Array, Array, Array]:
        return self.forward.tails, self.forward.heads, self.forward.costs

    def find_path(
        self,
        source: End,
        target: End,
        options: SearchOptions | None = None,
        names: Array | None = None,
    ) -> Result:
        """The path is a list of ids, or of their `names`. Its cost includes those of its ends."""
        index = self._index
        if index is not None and (options is None or options.algorithm == "auto"):
            if options is None:
                return _route(index, source, target, names)
            if options.max_expansions is None and options.time_limit != 0:
                result = _route(index, source, target, names)
                if result and result.cost > options.cost_limit:
                    return Result(Status.STOPPED, [], math.inf, result.algorithm, reason="max_cost")
                return result
        options = options or SearchOptions()
        return network_search.find(self, as_costs(source), as_costs(target), options, names)

    def find_each(self, pairs: Sequence[tuple[int, int]], names: Array) -> list[Result]:
        """`find_path` with no options, for each pair of ids."""
        if self._index is not None:
            return route_each(self._index, pairs, names)
        return [self.find_path(source, target, None, names) for source, target in pairs]

    def problem(
        self,
        source: End,
        target: End,
        heuristic: str | Heuristic | None = None,
        names: Array | None = None,
    ) -> Problem:
        return problem_on(self, as_costs(source), as_costs(target), heuristic, names)

    def cost_matrix(self, sources: Sequence[End], targets: Sequence[End]) -> Array:
        return self.matrix_rows(targets)(sources)

    def matrix_rows(self, targets: Sequence[End]) -> Callable[[Sequence[End]], Array]:
        """Does the targets' share of the work. The result gives rows, and is safe on threads."""
        if not len(targets):
            return lambda sources: np.empty((len(sources), 0))
        ends = [_as_rows(target) for target in targets]
        if self._index is not None:
            rows = self._index.matrix_rows(ends)
            return lambda sources: rows([_as_rows(source) for source in sources])
        return functools.partial(self._rows_by_dijkstra, ends)

    def to_arrays(self) -> dict[str, Array]:
        arrays = {f"arcs.{name}": array for name, array in self.forward._asdict().items()}
        if self.points is not None:
            arrays["degrees" if self.geographic else "points"] = self.points
        if self._index is not None:
            arrays |= self._index.to_arrays()
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Network":
        heads = stored(arrays, "arcs.heads", "u4", None)
        first = stored(arrays, "arcs.first", "u4", None)
        require(is_partition(first, len(heads)), "graph")
        arcs = _checked(Arcs(first, heads, stored(arrays, "arcs.costs", "f8", len(heads))))
        geographic, points = "degrees" in arrays, None
        if geographic or "points" in arrays:
            points = stored(arrays, "degrees" if geographic else "points", "f8", arcs.node_count, 2)
            require(np.isfinite(points).all(), "graph")
        network = cls(arcs, points, geographic)
        if "hierarchy.ranks" in arrays:
            network._index = Hierarchy.from_arrays(arrays, arcs.node_count)
        return network

    def __reduce__(self) -> tuple[Any, ...]:
        return Network.from_arrays, (self.to_arrays(),)

    def _rows_by_dijkstra(self, targets: list[Array], sources: Sequence[End]) -> Array:
        nodes, extras = np.concatenate(targets).T
        nodes = nodes.astype(np.int64)
        columns = np.repeat(np.arange(len(targets)), [len(ends) for ends in targets])
        matrix = np.full((len(sources), len(targets)), np.inf)
        for row, source in zip(matrix, sources, strict=True):
            np.minimum.at(row, columns, self.costs_from(as_costs(source), nodes) + extras)
        return matrix


def _checked(arcs: Arcs) -> Arcs:
    costs = arcs.costs
    if len(costs):
        is_in_range = arcs.heads.max() < arcs.node_count
        require(is_in_range and costs.min() >= 0 and costs.max() < math.inf, "graph")
    return arcs


def _as_rows(end: End) -> Array:
    if isinstance(end, dict):
        return np.array(list(end.items()), np.float64).reshape(-1, 2)
    return np.array(((end, 0.0),))


def _route(hierarchy: Hierarchy, source: End, target: End, names: Array | None) -> Result:
    began = perf_counter()
    if type(source) is int and type(target) is int:
        path, cost, expanded, generated = hierarchy.route(source, target, names)
    else:
        path, cost, expanded, generated = hierarchy.route(_as_rows(source), _as_rows(target), names)
    status = Status.FOUND if path else Status.UNREACHABLE
    return Result(status, path, cost, "hierarchy", expanded, generated, perf_counter() - began)

"""Choosing the index that suits a grid. Trials count work and never time it, so a map gets the
same index on every machine.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from vereda.graph.network.saved_landmarks import landmarks_from_arrays
from vereda.grid.index.landmarks import LandmarkIndex
from vereda.grid.index.subgoal_index import SubgoalIndex, corner_cells
from vereda.grid.search.options import GridOptions
from vereda.grid.search.planner import GridPlanner
from vereda.kernels.arrays import Array
from vereda.kernels.search.driver import CompiledSearch
from vereda.kernels.search.plans import Index, Plan, Request
from vereda.storage.checks import require

_TRIALS = 24
# Contraction may scan this many arcs for each cell that a typical A* query expands, less what the
# other work on each corner takes. That keeps `prepare` within the time of 2,000 such queries.
_SCANS_PER_EXPANSION, _SCANS_PER_CORNER = 16_000, 1000
_CROSSINGS_PER_NODE = 16  # pairs of ways into and out of the core that take as long as one node


def build_index(planner: GridPlanner) -> Index:
    cells = _largest_region(planner)
    if planner.tables.pricing.bar_to_jumps:
        return LandmarkIndex.build(planner, cells if len(cells) else np.zeros(1, int))
    spread = np.arange(1, 2 * _TRIALS + 1) ** 2 * 0.6180339887 % 1
    pairs = cells[(spread * len(cells)).astype(int)].reshape(-1, 2).tolist() if len(cells) else []
    expanded = sum(search.expanded for search in _trials(planner, pairs, "astar"))
    corners = corner_cells(planner.costmap)
    scans = _SCANS_PER_EXPANSION * expanded // _TRIALS - _SCANS_PER_CORNER * len(corners)
    index = SubgoalIndex.build(planner, corners, scans)
    # On wide open maps a query sees so many corners that jumping to the goal is the quicker.
    plan = index.plan(planner, Request(GridOptions({}), True, True))
    climbing = sum(_climbing_work(search) for search in _trials(planner, pairs, "auto", plan))
    jumping = sum(search.expanded + search.generated for search in _trials(planner, pairs, "jps"))
    index.answers_queries = climbing <= jumping
    return index


def index_from_arrays(planner: GridPlanner, arrays: Mapping[str, Array]) -> Index | None:
    if "hierarchy.ranks" in arrays:
        require(planner.tables.pricing.bar_to_jumps is None, "hierarchy")
        return SubgoalIndex.from_arrays(planner, arrays)
    if "landmarks.table" in arrays:
        return LandmarkIndex(landmarks_from_arrays(arrays, planner.node_count))
    return None


def _largest_region(planner: GridPlanner) -> Array:
    planner.want_tables()
    planner.forget_regions()
    cells = np.flatnonzero(planner.costmap.is_open)
    regions = planner.tables.regions.of(cells)
    largest: Array = cells[regions == np.bincount(regions, minlength=1).argmax()]
    return largest


def _trials(
    planner: GridPlanner, pairs: list[list[int]], algorithm: str, plan: Plan | None = None
) -> Iterator[CompiledSearch]:
    options = GridOptions({"algorithm": algorithm})
    for start, goal in pairs:
        search = CompiledSearch(planner, {start: 0.0}, {goal: 0.0}, options, plan).keep()
        search.run()
        yield search


def _climbing_work(search: Any) -> int:
    ways_in, ways_out = search.workspace.extra.climb.sides["entrances"].tolist()
    return int(search.expanded + search.generated + ways_in * ways_out // _CROSSINGS_PER_NODE)

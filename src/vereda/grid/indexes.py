"""Choosing and building the index that suits a grid, and using it for cost matrices."""

from collections.abc import Callable, Sequence

import numpy as np

from vereda.grid.direct import DirectSearch
from vereda.grid.fields import flood
from vereda.grid.layout import Layout
from vereda.grid.regions import regions_of
from vereda.grid.subgoal_index import SubgoalIndex, corner_cells
from vereda.kernels.arrays import Array
from vereda.kernels.intrinsics import LANES
from vereda.kernels.landmarks import Landmarks

_TRIALS = 24
# Contraction may scan this many arcs for each cell that a typical A* query expands, less what the
# other work on each corner takes. That keeps `prepare` within the time of 2,000 such queries.
_SCANS_PER_EXPANSION, _SCANS_PER_CORNER = 16_000, 1000


def build_index(layout: Layout) -> SubgoalIndex | Landmarks:
    cells = _largest_region(layout)
    if layout.prices.obstacle_to_jumps:
        return _place_landmarks(layout, cells if len(cells) else np.zeros(1, int))
    # Trials count work and never time it, so a map gets the same index on every machine.
    spread = np.arange(1, 2 * _TRIALS + 1) ** 2 * 0.6180339887 % 1
    trials = cells[(spread * len(cells)).astype(int)].reshape(-1, 2).tolist() if len(cells) else []
    plain, jumping = (_work(DirectSearch(layout, name), trials) for name in ("astar", "jps"))
    corners = len(corner_cells(layout))
    scans = _SCANS_PER_EXPANSION * plain[0] // _TRIALS - _SCANS_PER_CORNER * corners
    index = SubgoalIndex.build(layout, scans)
    # On wide open maps a query sees so many corners that jumping to the goal is the quicker.
    index.answers_queries = sum(index.work(*pair) for pair in trials) <= sum(jumping)
    return index


def _largest_region(layout: Layout) -> Array:
    cells = np.flatnonzero(layout.is_open)
    regions = regions_of(layout.regions.build(layout.whole), cells)
    largest: Array = cells[regions == np.bincount(regions, minlength=1).argmax()]
    return largest


def _work(search: DirectSearch, trials: list[list[int]]) -> tuple[int, int]:
    """How many nodes were expanded in all, and how many generated."""
    results = [result for pair in trials if (result := search.find(*pair))]
    return sum(result.expanded for result in results), sum(result.generated for result in results)


def _place_landmarks(layout: Layout, cells: Array) -> Landmarks:
    def costs_from(cell: int, backward: bool) -> Array:
        with flood(layout, [cell], backward, is_exact=False) as workspace:
            return workspace.costs()

    prices = layout.prices
    is_charged_evenly = prices.is_uniform or layout.rules.terrain == "mean"
    is_two_way = is_charged_evenly and not (prices.has_bars or prices.portals)
    places = _round_the_rim(layout, cells, LANES if prices.is_uniform else 2 * LANES)
    return Landmarks.build(costs_from, places[0], is_two_way, places)


def _round_the_rim(layout: Layout, cells: Array, count: int) -> list[int]:
    """The cells nearest to points spread evenly round the box that holds them all."""
    rows, cols = layout.cell_at(cells)
    top, bottom, left, right = rows.min(), rows.max(), cols.min(), cols.max()
    along = np.arange(count) * 4 / count
    rim_rows = np.interp(along, range(5), [top, top, bottom, bottom, top])
    rim_cols = np.interp(along, range(5), [left, right, right, left, left])
    points = zip(rim_rows, rim_cols, strict=True)
    return [int(cells[np.hypot(rows - row, cols - col).argmin()]) for row, col in points]


def matrix_rows(layout: Layout, goals: Array) -> Callable[[Sequence[int]], Array]:
    """A function from open cells to their rows of costs, for the map as it is now."""
    is_open = layout.is_open[goals] > 0
    if isinstance(layout.index, SubgoalIndex):
        indexed_rows = layout.index.matrix_rows(goals)
        return lambda starts: np.where(is_open, indexed_rows(starts), np.inf)
    forest = layout.region_forest()
    goal_regions = regions_of(forest, goals)

    def rows(starts: Sequence[int]) -> Array:
        matrix = np.full((len(starts), len(goals)), np.inf)
        for row, start, region in zip(
            matrix, starts, regions_of(forest, np.array(starts)), strict=True
        ):
            is_near = is_open & (goal_regions == region)
            if is_near.any():
                with flood(layout, [start], backward=False, until=goals[is_near]) as workspace:
                    row[is_near] = workspace.costs(goals[is_near])
        return matrix

    return rows

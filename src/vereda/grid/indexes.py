"""Choosing and building the index that suits a grid, and using it for cost matrices."""

from collections.abc import Callable, Sequence

import numpy as np

from vereda.grid.fields import flood
from vereda.grid.layout import Layout
from vereda.grid.regions import regions_of
from vereda.grid.subgoal_index import SubgoalIndex
from vereda.kernels.arrays import Array
from vereda.kernels.landmarks import Landmarks


def build_index(layout: Layout) -> SubgoalIndex | Landmarks:
    return (
        _place_landmarks(layout) if layout.prices.obstacle_to_jumps else SubgoalIndex.build(layout)
    )


def _place_landmarks(layout: Layout) -> Landmarks:
    def costs_from(cell: int, backward: bool) -> Array:
        with flood(layout, [cell], backward, is_exact=False) as workspace:
            return workspace.costs()

    regions = regions_of(layout.regions.build(layout.whole), np.flatnonzero(layout.is_open))
    largest_region = int(np.bincount(regions, minlength=1).argmax())
    prices = layout.prices
    is_charged_evenly = prices.is_uniform or layout.rules.terrain == "mean"
    is_two_way = is_charged_evenly and not (prices.has_bars or prices.portals)
    return Landmarks.build(costs_from, largest_region, is_two_way)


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

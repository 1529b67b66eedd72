"""Paths made of straight lines at any angle."""

import math

import numpy as np

from vereda.core.errors import InputError
from vereda.grid.heuristics import Metric, straight_line
from vereda.grid.layout import Layout
from vereda.grid.paths import pieces_between_portals
from vereda.grid.result import GridResult
from vereda.grid.sight import Sight, price_lines, pull_straight
from vereda.kernels.arrays import Array


def sight_on(layout: Layout) -> Sight:
    if layout.rules.stagger is not None:
        raise InputError(
            "Any-angle paths and smoothing need square cells, and this grid has hexes."
        )
    prices = layout.prices
    cheapest = 1.0 if prices.is_uniform else prices.cheapest
    has_diagonals = layout.rules.moves == 8
    return Sight(prices.exact_cells, layout.is_open, has_diagonals, layout.holds_body, cheapest)


def line_metric(layout: Layout) -> Metric:
    horizontal, vertical, diagonal = layout.prices.least_steps
    share = min(1.0, diagonal / math.hypot(horizontal, vertical))
    return straight_line(horizontal * share, vertical * share)


def straightened(layout: Layout, chain: Array) -> tuple[Array, float]:
    """The waypoints and cost of a chain of cells, once pulled as straight as it will go."""
    sight, pieces, cost = sight_on(layout), [], 0.0
    for piece, portal_cost in pieces_between_portals(layout, chain):
        points, count = piece.copy(), len(piece) + 1
        while count > len(points):
            count, totals = len(points), np.empty(len(points))
            price_lines(sight, points, totals)
            if totals[-1] < math.inf:
                points = points[: pull_straight(sight, points, totals)]
        pieces.append(points)
        cost += float(totals[-1]) + portal_cost
    return np.column_stack(layout.cell_at(np.concatenate(pieces))), cost


def smooth(layout: Layout, result: GridResult) -> GridResult:
    path = np.asarray(result.path)
    smoothed: GridResult = GridResult.like(result, path)
    if len(path):
        fits = (path >= 0).all() and (path < (layout.rows, layout.cols)).all()
        if fits:
            chain = layout.index_of((path[:, 0], path[:, 1]))
            smoothed.waypoints, smoothed.cost = straightened(layout, np.asarray(chain, np.int64))
        if not fits or smoothed.cost == math.inf:
            raise InputError("This path does not fit the grid as it is now. Find the path again.")
        smoothed._path, smoothed.bound = smoothed.waypoints, math.inf
    return smoothed

"""The index for uniform grids: a contraction hierarchy over the corners of the walls.

A cheapest path bends only round convex corners, its subgoals, and comes at each from the side. A
path that runs north-east or south-west can so bend only at a corner whose wall lies north-west or
south-east, and the other way about. Two corners are joined when every shortest way between them is
free and passes no corner that it could bend at. A query joins its ends in the same way.
"""

import math
from typing import NamedTuple

import numpy as np

from vereda.graph import hierarchy_query
from vereda.grid.jump_table import HAS_CORNER
from vereda.grid.jumps import Jumps, displacement, entry_at, is_clear, legs
from vereda.grid.paths import price_waypoints, write_waypoints
from vereda.grid.spaces import Cells
from vereda.kernels.arrays import Array, unsigned
from vereda.kernels.jit import inline, inline_methods, kernel

DECLINED = -2

BENDS_AT = np.array([HAS_CORNER[3] | HAS_CORNER[7], HAS_CORNER[1] | HAS_CORNER[5]])
"""By a path's axis (0 for north-east and south-west) and a cell's byte of moves."""


class Corners(NamedTuple):
    """
    Attributes:
        sights: for each axis, jumps that end at its corners.
        before_block, before_cell: how many corners come before each block of 256 cells, and
            before each cell within its block. Their sum is a corner's node.
    """

    sights: tuple[Jumps, Jumps]
    before_block: Array
    before_cell: Array


class Index(NamedTuple):
    """`cells` holds each node's cell."""

    corners: Corners
    cells: Array
    tables: hierarchy_query.Tables
    exact_cells: Cells
    is_open: Array


class Scratch(NamedTuple):
    routing: hierarchy_query.Scratch
    links: Array
    waypoints: Array


@inline
def _clearance(sight: Jumps, cell: int, move: int, enough: int) -> tuple[int, int]:
    """The steps to the next wall or corner, counted up to `enough`, and whether it is a corner."""
    entry = entry_at(sight, cell, move)
    steps = entry >> 1
    while entry == sight.farther and steps <= enough + 1:
        steps -= 1
        entry = entry_at(sight, cell + steps * sight.offsets[move], move)
        steps += entry >> 1
    return steps, entry & 1


@inline
def _add_link(corners: Corners, cell: int, cost: float, links: Array, count: int) -> int:
    node = corners.before_block[unsigned(cell >> 8)] + corners.before_cell[unsigned(cell)]
    links[count, 0], links[count, 1] = node, cost
    return count + 1


@inline
def _find_links(corners: Corners, origin: int, is_end: bool, links: Array) -> int:
    """Write the corners that `origin` is joined to, as rows of a node and a cost."""
    count = 0
    for move in range(0, 8, 2):
        sight, nearest = corners.sights[0], 0
        for axis in range(2):
            steps, is_corner = _clearance(corners.sights[axis], origin, move, len(sight.moves))
            if is_corner and (nearest == 0 or steps < nearest):
                nearest = steps
        if nearest:
            cost = nearest * sight.step_costs[move]
            count = _add_link(corners, origin + nearest * sight.offsets[move], cost, links, count)
    for slant in range(1, 8, 2):
        axis = slant >> 1 & 1
        sight = corners.sights[axis]
        if not (is_end or BENDS_AT[axis, sight.moves[origin]]):
            continue
        # Walk the diagonal, looking along both its sides. A corner or wall seen from one cell hides
        # all that lies as far or farther from the later ones.
        left, right = slant - 1, (slant + 1) & 7
        left_reach, is_corner = _clearance(sight, origin, left, len(sight.moves))
        left_reach -= is_corner
        right_reach, is_corner = _clearance(sight, origin, right, len(sight.moves))
        right_reach -= is_corner
        cell, walked = origin, 0.0
        while sight.moves[unsigned(cell)] >> slant & 1:
            cell, walked = cell + sight.offsets[slant], walked + sight.step_costs[1]
            if BENDS_AT[axis, sight.moves[unsigned(cell)]]:
                count = _add_link(corners, cell, walked, links, count)
                break
            left_reach, count = _look(corners, sight, cell, walked, left, left_reach, links, count)
            right_reach, count = _look(
                corners, sight, cell, walked, right, right_reach, links, count
            )
    return count


@inline
def _look(
    corners: Corners,
    sight: Jumps,
    cell: int,
    walked: float,
    move: int,
    reach: int,
    links: Array,
    count: int,
) -> tuple[int, int]:
    steps, is_corner = _clearance(sight, cell, move, reach)
    if is_corner and steps <= reach:
        cost = walked + steps * sight.step_costs[move]
        count = _add_link(corners, cell + steps * sight.offsets[move], cost, links, count)
    return min(reach, steps - is_corner), count


@kernel
def link_corners(corners: Corners, cells: Array, links: Array, room: int, counts: Array) -> int:
    """Write each of `cells`' links in turn while `room` rows are left. Returns the cells done."""
    used = 0
    for index in range(len(cells)):
        if used + room > len(links):
            return index
        counts[index] = _find_links(corners, cells[index], False, links[used:])
        used += counts[index]
    return len(cells)


@kernel
def find_ends(corners: Corners, cell: int, links: Array) -> int:
    return _find_links(corners, cell, True, links)


@kernel
def lower_to_direct(corners: Corners, start: int, goals: Array, row: Array) -> None:
    """Put in `row` the cost of each goal that `start` reaches without going round a corner."""
    sight = corners.sights[0]
    for index in range(len(goals)):
        down, right = displacement(start, goals[index], sight.offsets[4])
        if is_clear(sight, start, down, right):
            _, diagonal_steps, straight, straight_steps = legs(down, right)
            row[index] = (
                diagonal_steps * sight.step_costs[1] + straight_steps * sight.step_costs[straight]
            )


@kernel
def route(index: Index, scratch: Scratch, start: int, goal: int) -> tuple[int, float, int, int]:
    """Write the waypoints. Returns their count, the cost and the counters."""
    if not (index.is_open[start] and index.is_open[goal]):
        return DECLINED, math.inf, 0, 0
    chain, width = scratch.routing.path, index.exact_cells.offsets[4]
    down, right = displacement(start, goal, width)
    length, expanded, generated = 0, 1, 1
    if not is_clear(index.corners.sights[0], start, down, right):
        sources = find_ends(index.corners, start, scratch.links[0])
        targets = find_ends(index.corners, goal, scratch.links[1])
        length, _, expanded, generated = hierarchy_query.route(
            index.tables, scratch.routing, scratch.links[0, :sources], scratch.links[1, :targets]
        )
        if length <= 0:
            return length, math.inf, expanded, generated
        if length + 2 > len(chain):
            return hierarchy_query.NEEDS_ROOM, math.inf, 0, 0
    for position in range(length, 0, -1):
        chain[position] = index.cells[unsigned(chain[position - 1])]
    chain[0], chain[length + 1] = start, goal
    count = write_waypoints(chain, 0, length + 1, width, scratch.waypoints)
    return count, price_waypoints(index.exact_cells, scratch.waypoints, count), expanded, generated


@inline_methods
class Solver(NamedTuple):
    subgoals: Index
    scratch: Scratch
    waypoints: Array

    def answer(self, start: int, goal: int) -> tuple[int, float, int, int]:
        return route(self.subgoals, self.scratch, start, goal)

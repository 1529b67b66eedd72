"""Between a search's chain of nodes, its waypoints, its cells and its cost."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vereda.grid.layout import Layout
from vereda.grid.rules import MOVE_OF, Rules
from vereda.grid.spaces import Cells
from vereda.grid.targets import row_and_col
from vereda.kernels.arrays import Array, unsigned
from vereda.kernels.jit import allocating_kernel, inline, kernel


@inline
def write_waypoints(chain: Array, first: int, last: int, width: int, out: Array) -> int:
    """Write the ends and turns of the path through `chain[first]` to `chain[last]`.

    The chain may run backwards. Each link is diagonal steps and then straight ones, so `out` needs
    two rows for each. Returns the count.
    """
    row, col = row_and_col(chain[first], width)
    out[0, 0], out[0, 1] = row - 1, col - 1
    count, heading = 1, 0
    stride = 1 if last > first else -1
    for link in range(abs(last - first)):
        next_row, next_col = row_and_col(chain[unsigned(first + (link + 1) * stride)], width)
        down, right = next_row - row, next_col - col
        rows, cols, down, right = abs(down), abs(right), np.sign(down), np.sign(right)
        diagonal_steps = min(rows, cols)
        # A leg of no steps rewrites the last waypoint as it is, which is cheaper than a branch.
        slant = 3 * down + right if diagonal_steps else heading
        count += slant != heading
        out[unsigned(count - 1), 0] = row - 1 + diagonal_steps * down
        out[unsigned(count - 1), 1] = col - 1 + diagonal_steps * right
        straight = 3 * down * (rows > cols) + right * (cols > rows)
        heading = straight + slant * (rows == cols)
        count += heading != slant
        row, col = next_row, next_col
        out[unsigned(count - 1), 0], out[unsigned(count - 1), 1] = row - 1, col - 1
    return count


@inline
def price_waypoints(cells: Cells, waypoints: Array, count: int) -> float:
    # Totals by kind of step, so that equal paths on uniform ground get the very same cost.
    horizontal = vertical = diagonal = 0.0
    width = cells.offsets[4]
    for index in range(1, count):
        row, col = waypoints[index - 1, 0], waypoints[index - 1, 1]
        down, right = waypoints[index, 0] - row, waypoints[index, 1] - col
        steps = max(abs(down), abs(right))
        amount = float(steps)
        if len(cells.terrain):
            cell, offset = (row + 1) * width + col + 1, np.sign(down) * width + np.sign(right)
            amount = 0.0
            for _ in range(steps):
                left, cell = cells.terrain[unsigned(cell)], cell + offset
                entered = cells.terrain[unsigned(cell)]
                amount += cells.left_share * left + (1 - cells.left_share) * entered
        horizontal += amount * (down == 0)
        vertical += amount * (right == 0)
        diagonal += amount * ((down != 0) & (right != 0))
    costs = cells.step_costs
    return float(horizontal * costs[2] + vertical * costs[0] + diagonal * costs[1])


@kernel
def _outline(cells: Cells, chain: Array, out: Array) -> tuple[int, float]:
    count = write_waypoints(chain, 0, len(chain) - 1, cells.offsets[4], out)
    return count, price_waypoints(cells, out, count)


@allocating_kernel
def cells_between(waypoints: Array) -> Array:
    """Every cell of the path through `waypoints`."""
    length = 1
    for index in range(1, len(waypoints)):
        down = waypoints[index, 0] - waypoints[index - 1, 0]
        length += max(abs(down), abs(waypoints[index, 1] - waypoints[index - 1, 1]))
    path = np.empty((length, 2), np.int64)
    row, col, at = waypoints[0, 0], waypoints[0, 1], 0
    for index in range(1, len(waypoints)):
        down, right = waypoints[index, 0] - row, waypoints[index, 1] - col
        for _ in range(max(abs(down), abs(right))):
            path[unsigned(at), 0], path[unsigned(at), 1] = row, col
            row, col, at = row + np.sign(down), col + np.sign(right), at + 1
    path[at, 0], path[at, 1] = row, col
    return path


def outline(layout: Layout, chain: Array) -> tuple[Array | None, Array, float]:
    """The path, waypoints and cost of a chain of cells. No path means: expand the waypoints."""
    cost = 0.0
    for piece, portal_cost in pieces_between_portals(layout, chain):
        out = np.empty((2 * len(piece), 2), np.int64)
        count, piece_cost = _outline(layout.prices.exact_cells, piece, out)
        cost += piece_cost + portal_cost
    if len(piece) == len(chain) and layout.rules.stagger is None:
        return None, out[:count].copy(), cost
    path = np.column_stack(layout.cell_at(chain))
    return path, turns(path, layout.rules), cost


def turns(path: Array, rules: Rules) -> Array:
    """The ends of a path, and the cells where one step differs from the next."""
    if len(path) < 3:
        return path.copy()
    steps = np.diff(rules.centres(*path.T), axis=1)
    is_turn = np.abs(np.diff(steps, axis=1)).max(axis=0) > 0.1
    is_leap = np.abs(np.diff(path, axis=0)).max(axis=1) > 1
    kept: Array = path[np.concatenate([[True], is_turn | is_leap[1:], [True]])]
    return kept


def pieces_between_portals(layout: Layout, chain: Array) -> Iterator[tuple[Array, float]]:
    """Each stretch that is walked, and the cost of the portal that follows it."""
    portals, first = layout.prices.portals, 0
    if portals:
        for index, ends in enumerate(zip(chain[:-1].tolist(), chain[1:].tolist(), strict=True)):
            if ends in portals and portals[ends] < step_price(layout, *ends):
                yield chain[first : index + 1], portals[ends]
                first = index + 1
    yield chain[first:], 0.0


def step_price(layout: Layout, cell: int, other: int) -> Any:
    """The cost of walking from a cell to a neighbour; `inf` if that is no legal step."""
    (row, col), (other_row, other_col) = layout.cell_at(cell), layout.cell_at(other)
    move = MOVE_OF.get((other_row - row, other_col - col))
    if move is None or not layout.moves.forward[cell] >> move & 1:
        return np.inf
    waypoints = np.array([[row, col], [other_row, other_col]])
    return price_waypoints(layout.prices.exact_cells, waypoints, 2)

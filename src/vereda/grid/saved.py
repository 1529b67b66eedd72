"""A grid as plain values and arrays, for saved files and for pickling."""

from collections.abc import Mapping
from dataclasses import asdict, astuple
from typing import Any, TypeVar

import numpy as np

from vereda.core.errors import InputError
from vereda.core.points import XY
from vereda.graph.saved_landmarks import landmarks_from_arrays, landmarks_to_arrays
from vereda.grid import cells
from vereda.grid.board import Board
from vereda.grid.bodies import Disc
from vereda.grid.frame import WorldFrame
from vereda.grid.rules import LEAST_COST, Rules
from vereda.grid.subgoal_index import SubgoalIndex
from vereda.kernels.arrays import Array
from vereda.storage.checks import require, stored

AnyBoard = TypeVar("AnyBoard", bound=Board)


def to_saved(board: Board) -> tuple[dict[str, Any], dict[str, Array]]:
    with board._ground.lock:
        frame, index, costs = board.frame, board._layout.index, board._ground.costs()
        is_plain = bool(((costs == 1) | np.isinf(costs)).all())
        arrays = {"walls": np.isinf(costs)} if is_plain else {"costs": costs}
        arrays["barred_steps"] = np.array(board.barred_steps, np.int64).reshape(-1, 2, 2)
        arrays["portal_ends"] = np.array(list(board.portals), np.int64).reshape(-1, 2, 2)
        arrays["portal_costs"] = np.array(list(board.portals.values()), np.float64)
    if isinstance(index, SubgoalIndex):
        arrays |= index.to_arrays()
    elif index is not None:
        arrays |= landmarks_to_arrays(index)
    start, goal = (
        None if end is None else board._locator().cell(end) for end in (board.start, board.goal)
    )
    meta = {
        "rules": asdict(board.rules),
        "start": start,
        "goal": goal,
        "frame": frame
        and [*map(float, (frame.resolution, *frame.origin, frame.yaw)), int(frame.rows)],
        "robot": board._robot and astuple(board._robot),
    }
    return meta, arrays


def from_saved(
    cls: type[AnyBoard], meta: Mapping[str, Any], arrays: Mapping[str, Array]
) -> AnyBoard:
    if "walls" in arrays:
        costs = cells.read_walls(stored(arrays, "walls", "?", None, None).view(np.uint8))
    else:
        costs = cells.read_costs(stored(arrays, "costs", "f8", None, None), np.inf)
    try:
        board = cls(costs, Rules.checked(**meta["rules"]), _robot(meta["robot"], costs.shape))
        if meta["frame"] is not None:
            resolution, x, y, yaw, rows = map(float, meta["frame"])
            board.frame = WorldFrame(resolution, XY(x, y), yaw, int(rows))
        ends = (meta["start"], meta["goal"])
        board.start, board.goal = (
            None if end is None else board._locator().cell(end) for end in ends
        )
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the saved grid's settings do not hold together ({error}).") from error
    _restore_links(board, arrays)
    layout = board._layout
    if "hierarchy.ranks" in arrays:
        require(layout.prices.obstacle_to_jumps is None, "hierarchy")
        layout.index = SubgoalIndex.from_arrays(layout, arrays)
    elif "landmarks.table" in arrays:
        layout.index = landmarks_from_arrays(arrays, len(layout.is_open))
    return board


def _robot(values: Any, shape: tuple[int, ...]) -> Disc | None:
    if values is None:
        return None
    radius, clearance, clearance_cost = map(float, values)
    fits = 0 <= radius <= sum(shape) and 0 <= clearance <= sum(shape)
    require(fits and 1 <= clearance_cost <= 1e12, "robot")
    return Disc(radius, clearance, clearance_cost)


def _restore_links(board: Board, arrays: Mapping[str, Array]) -> None:
    locator = board._locator()
    steps = stored(arrays, "barred_steps", "i8", None, 2, 2).tolist()
    ends = stored(arrays, "portal_ends", "i8", None, 2, 2).tolist()
    costs = stored(arrays, "portal_costs", "f8", len(ends))
    require(((costs >= LEAST_COST) & (costs < np.inf)).all(), "portals")
    pairs = [(locator.index(entry), locator.index(exit_)) for entry, exit_ in ends]
    board._add_links(steps, dict(zip(pairs, costs.tolist(), strict=True)))

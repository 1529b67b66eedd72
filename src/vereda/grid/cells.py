"""Turning what callers pass as a map into checked arrays."""

import math
from numbers import Real
from typing import Any

import numpy as np

from vereda.core.checks import as_float
from vereda.core.errors import InputError
from vereda.grid.rules import GREATEST_COST, LEAST_COST, Cell
from vereda.kernels.arrays import Array

MAX_CELLS = 100_000_000

_NUMBERS = (float, int, Real)  # the last covers all, but is slow to test for
_TEXT_COSTS = np.zeros(128)
_TEXT_COSTS[list(b"123456789")] = range(1, 10)
_TEXT_COSTS[list(b".SGsg")] = 1
_TEXT_COSTS[ord("#")] = math.inf


def check_size(rows: int, cols: int) -> None:
    if rows < 1 or cols < 1:
        raise InputError(f"A grid needs at least one cell, and this one is {rows} x {cols}.")
    if rows * cols > MAX_CELLS:
        raise InputError(f"A {rows:,} x {cols:,} grid is over the limit of {MAX_CELLS:,} cells.")


def read_walls(array: Any) -> Array:
    values = _table(array)
    if np.ma.is_masked(array):
        values = np.where(array.mask, True, values)
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise InputError(f"Cell {_first(np.isnan(values))} is NaN. Use 0 for open, 1 for a wall.")
    return values.astype(bool)


def read_costs(array: Any, wall: float) -> Array:
    """The costs as floats, with `inf` for walls."""
    values = _table(array)
    if not isinstance(wall, Real | np.bool_):
        raise InputError(f"wall={wall!r} must be the number that marks walls, such as 0 or inf.")
    costs = values.astype(np.float64)
    marker = as_float(wall)
    with np.errstate(over="ignore"):
        costs[np.isnan(costs) if math.isnan(marker) else values == marker] = math.inf
    if np.ma.is_masked(array):
        costs[array.mask] = math.inf
    is_bad = ~(costs >= LEAST_COST) | ((costs > GREATEST_COST) & (costs < math.inf))
    if is_bad.any():
        cell = _first(is_bad)
        raise InputError(
            f"{_describe_bad_cost(cell, costs[cell])} "
            f"If that value marks walls, pass wall={_short(costs[cell])}."
        )
    return costs


def read_cost(cell: Cell, cost: Any) -> float:
    if isinstance(cost, bool) or not isinstance(cost, _NUMBERS):
        raise InputError(f"The cost {cost!r} for cell {cell} must be a number; inf is a wall.")
    value = as_float(cost)
    if not (LEAST_COST <= value <= GREATEST_COST or value == math.inf):
        raise InputError(f"{_describe_bad_cost(cell, value)} Use inf for a wall.")
    return value


def read_text(text: str) -> tuple[Array, Cell | None, Cell | None]:
    """The costs, start and goal of a drawn map. Blank lines and indentation are ignored."""
    if not isinstance(text, str):
        raise InputError(f"A text map must be a string, not {type(text).__name__}.")
    lines = enumerate(text.removeprefix("\ufeff").splitlines(), 1)
    rows = [(number, row) for number, line in lines if (row := line.strip())]
    width = len(rows[0][1]) if rows else 0
    check_size(len(rows), width)
    for number, row in rows:
        if len(row) != width:
            raise InputError(
                f"line {number}: this row has {len(row)} cells, but the first has {width}."
            )
    joined = "".join(row for _, row in rows)
    codes = np.frombuffer(joined.encode("ascii", "replace"), np.uint8).reshape(len(rows), width)
    costs = _TEXT_COSTS[codes]
    if not costs.all():
        row_index, col = _first(costs == 0)
        number, row = rows[row_index]
        raise InputError(
            f"line {number}: {row[col]!r} at cell {row_index, col} is not a map symbol. "
            "Use '.' for open ground, 1-9 for a cost, '#' for a wall, 'S' and 'G' for the ends."
        )
    ends: list[Cell | None] = []
    for mark in "SG":
        found = np.argwhere((codes == ord(mark)) | (codes == ord(mark.lower())))
        if len(found) > 1:
            raise InputError(f"line {rows[found[1, 0]][0]}: a second {mark!r}. Keep only one.")
        ends.append((int(found[0, 0]), int(found[0, 1])) if len(found) else None)
    return costs, ends[0], ends[1]


def _table(array: Any) -> Array:
    if isinstance(array, list | tuple) and array and all(hasattr(r, "__len__") for r in array):
        check_size(len(array), len(array[0]))
        for index, row in enumerate(array):
            if len(row) != len(array[0]):
                raise InputError(
                    f"Row {index} has {len(row)} cells, but row 0 has {len(array[0])}. "
                    "Make every row the same length."
                )
    try:
        values = np.asarray(array)
    except ValueError as error:
        raise InputError("A grid must be rows of equal length, holding numbers.") from error
    if values.dtype.kind not in "biuf":
        raise InputError(
            f"A grid must hold numbers, not {values.dtype} values. For a drawing, use from_text."
        )
    if values.ndim != 2:
        raise InputError(f"A grid must have rows and columns, but this has shape {values.shape}.")
    check_size(*values.shape)
    return values


def _describe_bad_cost(cell: Cell, cost: float) -> str:
    wanted = f"between {LEAST_COST:g} and {GREATEST_COST:g}" if cost > 0 else "above zero"
    return f"Cell {cell} costs {_short(cost)}, but a cost must be {wanted}."


def _short(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _first(mask: Array) -> Cell:
    return divmod(int(mask.argmax()), int(mask.shape[1]))

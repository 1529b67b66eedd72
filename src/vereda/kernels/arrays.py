"""Small operations on arrays and bits, for kernels."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from vereda.kernels.jit import inline

Array = NDArray[Any]


def record(**fields: str) -> np.dtype[Any]:
    """A structured dtype, laid out as a C struct."""
    return np.dtype(list(fields.items()), align=True)


@inline
def unsigned(index: Any) -> Any:
    """Spares an array access the test for a negative index."""
    return np.uint64(index)


@inline
def lowest_bit(bits: Any) -> Any:
    """The position of the lowest set bit."""
    return np.int64(trailing_zeros(np.uint64(bits)))


@inline
def first_at_least(ordered: Array, value: int) -> int:
    """Where `value` is, or would go, in a sorted array."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@inline
def contains(ordered: Array, value: int) -> bool:
    position = first_at_least(ordered, value)
    return bool(position < len(ordered) and ordered[position] == value)

"""Small operations on arrays and bits, for kernels."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from vereda.kernels.jit import inline

Array = NDArray[Any]

# Casts for kernels. An unsigned index spares an array access the test for a negative one, and
# arithmetic is kept signed because Numba turns a mix of the two 64-bit kinds into a float.
unsigned: Any = np.uint64
signed: Any = np.int64


def record(**fields: str) -> np.dtype[Any]:
    """A structured dtype, laid out as a C struct."""
    return np.dtype(list(fields.items()), align=True)


@inline
def lowest_bit(bits: Any) -> Any:
    """The position of the lowest set bit."""
    return signed(trailing_zeros(unsigned(bits)))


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

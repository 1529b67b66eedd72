"""Checks on the arrays of a saved file, made before any kernel sees them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vereda.core.errors import InputError


def require(is_sound: Any, part: str) -> None:
    if not is_sound:
        raise InputError(
            "the saved {part} does not hold together. Save it again from its map.",
            code="unsound_part",
            part=part,
        )


def stored(arrays: Mapping[str, NDArray[Any]], name: str, dtype: str, *shape: int | None) -> Any:
    """The named array, which must have this type and shape. None stands for any length."""
    require(name in arrays, name)
    array = arrays[name]
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
    )
    require(fits and array.dtype == np.dtype(dtype), name)
    return np.require(array, requirements=("C", "W", "A"))


def is_partition(first: NDArray[Any], total: int) -> bool:
    """Whether `first` cuts `total` items into consecutive runs."""
    return bool(
        len(first) and first[0] == 0 and first[-1] == total and (first[1:] >= first[:-1]).all()
    )

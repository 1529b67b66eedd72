"""Array types and the few array idioms that the road builders share."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def group_starts(groups: Ints, count: int) -> Ints:
    """Where each of `count` groups starts once sorted, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(np.bincount(groups, minlength=count))))


def spread(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every member of the ranges from `starts` up to `stops`: its range's index, and itself."""
    sizes = stops - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (stops - np.cumsum(sizes))[owners]

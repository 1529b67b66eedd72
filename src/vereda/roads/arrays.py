"""Array types and the few array idioms that the road builders share."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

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


def adjacency(tails: Ints, heads: Ints, count: int, costs: Floats | None = None) -> csr_array:
    """The links as SciPy's graph routines take them."""
    ends = (tails.astype(np.int32), heads.astype(np.int32))
    return csr_array((np.ones(len(tails)) if costs is None else costs, ends), shape=(count, count))

import numpy as np
import pytest

from vereda.kernels import kernel
from vereda.kernels.compile.fingerprint import CHECKS_BOUNDS


def element(array, index):
    return array[index]


@kernel
def overrun(array):
    return element(array, len(array))


@pytest.mark.skipif(not CHECKS_BOUNDS, reason="NUMBA_BOUNDSCHECK is not set")
def test_bounds_checks_are_really_on():
    with pytest.raises(IndexError):
        overrun(np.zeros(3))

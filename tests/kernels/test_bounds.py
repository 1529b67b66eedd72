import os

import numpy as np
import pytest

from vereda.kernels.best_first import trace_back
from vereda.kernels.workspace import NODE


@pytest.mark.skipif(not os.environ.get("NUMBA_BOUNDSCHECK"), reason="NUMBA_BOUNDSCHECK is not set")
def test_bounds_checks_are_really_on():
    with pytest.raises(IndexError):
        trace_back(np.zeros(3, NODE), 3, np.empty(4, np.int64))

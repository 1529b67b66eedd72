import heapq

import numpy as np
import pytest

from vereda.kernels import kernel
from vereda.kernels.search import open_list


@kernel
def play(queue, key_span, rises, popped):
    """Each NaN pops. Each other value pushes the last popped key plus itself."""
    open_list.clear(queue, key_span)
    floor, count = 0.0, 0
    for node in range(len(rises)):
        if not np.isnan(rises[node]):
            open_list.push(queue, floor + rises[node], node)
        elif open_list.size(queue):
            popped[count], floor = open_list.pop(queue)
            count += 1
    return count


@pytest.mark.parametrize("key_span", [1e-9, 0.5, 3.0, 1e4, 1e30])
@pytest.mark.parametrize("steps", [[0, 1, 2], [0, 0.25, 1e-3, 7, -0.5], [0, 1e-6, 1e18, -3], None])
def test_the_order_is_exact_whatever_the_buckets(key_span, steps):
    rng = np.random.default_rng(0)
    rises = rng.random(6000) if steps is None else rng.choice(np.array(steps, float), 6000)
    rises[rng.random(6000) < np.linspace(0.3, 0.7, 6000)] = np.nan
    heap, expected, floor = [], [], 0.0
    for node, rise in enumerate(rises.tolist()):
        if rise == rise:
            heapq.heappush(heap, (floor + rise, -node))
        elif heap:
            floor, newest = heapq.heappop(heap)
            expected.append(-newest)
    popped = np.empty(6000, np.int64)
    count = play(open_list.new_open_list(6000), key_span, rises, popped)
    assert popped[:count].tolist() == expected

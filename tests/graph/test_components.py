import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array

from vereda.graph.network.components import components, reached_from


@pytest.mark.parametrize("seed", range(40))
def test_components_and_reach_match_scipy(seed):
    tails, heads = np.random.default_rng(seed).integers(40, size=(2, 2 * seed))
    matrix = csr_array((np.ones(len(tails)), (tails, heads)), (40, 40))
    for connection in ("strong", "weak"):
        count, theirs = csgraph.connected_components(matrix, connection=connection)
        ours = components(40, tails, heads, two_way=connection == "weak")
        assert ours.max() + 1 == count
        assert ((ours == ours[:, None]) == (theirs == theirs[:, None])).all()
    reached = np.isfinite(csgraph.dijkstra(matrix, indices=seed))
    assert (reached_from(seed, 40, tails, heads) == reached).all()

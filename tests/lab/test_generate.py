import numpy as np
import pytest
from scipy import ndimage

import vereda
from vereda.grid.generate import GENERATORS, generate_grid


@pytest.mark.parametrize("kind", GENERATORS)
def test_the_seed_decides_the_map(kind):
    first, again, other = (generate_grid(kind, 21, 30, seed).costs for seed in (7, 7, 8))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("kind", GENERATORS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 2), (8, 1), (20, 33)])
def test_the_ends_are_joined_without_diagonals(kind, shape):
    for seed in range(8):
        grid = generate_grid(kind, *shape, seed)
        regions, _ = ndimage.label(~grid.walls)
        assert grid.shape == shape
        assert regions[grid.start] == regions[grid.goal] != 0


def passages_beyond_a_tree(grid):
    free = ~grid.walls
    assert ndimage.label(free)[1] == 1
    return (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum() - (free.sum() - 1)


def test_only_the_looped_maze_has_loops():
    assert passages_beyond_a_tree(generate_grid("maze", 31, 44, 3)) == 0
    assert passages_beyond_a_tree(generate_grid("looped_maze", 31, 44, 3)) > 10


@pytest.mark.parametrize(
    "arguments", [("moat", 5, 5), ("maze", 0, 5), ("maze", 5, 5, -1), ("maze", 10**6, 10**6)]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(vereda.InputError):
        generate_grid(*arguments)

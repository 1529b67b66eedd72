"""The rules of the puzzle, written again without any of the product's code."""

from collections import deque
from functools import cache

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


@cache
def true_distances(rows, cols, goal):
    """Breadth-first search over every board that can reach the goal."""
    distances, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        blank = board.index(0)
        for row_step, col_step in STEPS.values():
            row, col = blank // cols + row_step, blank % cols + col_step
            if 0 <= row < rows and 0 <= col < cols:
                after = _swapped(board, blank, row * cols + col)
                if after not in distances:
                    distances[after] = distances[board] + 1
                    queue.append(after)
    return distances


def assert_replays(puzzle, start, result):
    boards = [tuple(start)]
    for tile, direction in zip(result.moves, result.directions, strict=True):
        cell, blank = boards[-1].index(tile), boards[-1].index(0)
        step = (
            blank // puzzle.cols - cell // puzzle.cols,
            blank % puzzle.cols - cell % puzzle.cols,
        )
        assert step == STEPS[direction]
        boards.append(_swapped(boards[-1], cell, blank))
    assert boards == result.boards == result.path
    assert boards[-1] == puzzle.goal
    assert result.cost == len(result.moves)


def _swapped(board, cell, other):
    tiles = list(board)
    tiles[cell], tiles[other] = tiles[other], tiles[cell]
    return tuple(tiles)

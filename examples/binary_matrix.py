"""The shortest clear path across a binary matrix: 8 moves, each of cost 1."""

import vereda

MATRIX = [
    [0, 0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 1, 0, 0],
    [0, 0, 0, 0, 0, 1, 0, 0],
    [0, 0, 0, 1, 1, 1, 0, 0],
    [0, 0, 0, 1, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 1, 0],
    [0, 1, 1, 0, 0, 0, 1, 0],
    [0, 0, 0, 0, 0, 0, 0, 0],
]
SIZE = len(MATRIX)
START, GOAL = (0, 0), (SIZE - 1, SIZE - 1)


def neighbours(cell):
    for row in range(max(cell[0] - 1, 0), min(cell[0] + 2, SIZE)):
        for col in range(max(cell[1] - 1, 0), min(cell[1] + 2, SIZE)):
            if (row, col) != cell and MATRIX[row][col] == 0:
                yield (row, col), 1


def chebyshev(cell):
    """One move can close both gaps by 1, so Manhattan distance would overestimate."""
    return max(abs(cell[0] - GOAL[0]), abs(cell[1] - GOAL[1]))


for algorithm in ("astar", "bfs"):
    result = vereda.find_path(START, GOAL, neighbours, heuristic=chebyshev, algorithm=algorithm)
    print(f"{algorithm}: {len(result.path)} cells, {result.expanded} expanded")

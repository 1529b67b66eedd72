"""A knight on an endless board, and a heuristic that looks right but is not."""

import math

import vereda

START, GOAL = (0, 0), (20, 13)
JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def jumps(square):
    return [((square[0] + right, square[1] + up), 1) for right, up in JUMPS]


def chebyshev(square):
    return max(abs(square[0] - GOAL[0]), abs(square[1] - GOAL[1]))


def fewest_jumps(square):
    """A jump covers at most 2 along one axis, and 3 along both together."""
    across, up = abs(square[0] - GOAL[0]), abs(square[1] - GOAL[1])
    return math.ceil(max(across / 2, up / 2, (across + up) / 3))


for heuristic in (chebyshev, fewest_jumps):
    print(f"{heuristic.__name__}:")
    print(vereda.check_heuristic(START, GOAL, jumps, heuristic, limit=3000), end="\n\n")

result = vereda.find_path(START, GOAL, jumps, heuristic=fewest_jumps)
print(f"{result.cost:g} jumps:", *result.path)

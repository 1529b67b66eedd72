"""One pass of IDA* on a board that is changed in place, a slice of expansions at a time."""

from typing import NamedTuple

from vereda.kernels.jit import kernel
from vereda.puzzle.estimators import Estimator, Integers, move_tile

FOUND, PAUSED, EXHAUSTED = range(3)
NO_THRESHOLD = 1 << 62


class Descent(NamedTuple):
    """The path that the depth-first search is on."""

    neighbours: Integers  # [cell, choice], ending in -1
    board: Integers  # at the end of the path
    blanks: Integers  # [depth]: the blank's cell
    choices: Integers  # [depth]: how many of its neighbours have been tried


class Position(NamedTuple):
    """Where a pass has got to."""

    outcome: int
    depth: int
    h: int
    expanded: int
    generated: int
    next_threshold: int  # the least f that was too great


@kernel
def descend(
    estimator: Estimator,
    descent: Descent,
    position: Position,
    weighted: Integers,
    threshold: int,
    max_moves: int,
    pause_at: int,
) -> Position:
    """Go on through the boards with `depth + weighted[h] <= threshold`, until `pause_at` boards
    have been expanded in all.
    """
    neighbours, board, blanks, choices = descent
    _, depth, h, expanded, generated, next_threshold = position
    while True:
        blank, choice = blanks[depth], choices[depth]
        if choice == 0:
            if expanded >= pause_at:
                return Position(PAUSED, depth, h, expanded, generated, next_threshold)
            expanded += 1
            if h == 0:
                return Position(FOUND, depth, h, expanded, generated, next_threshold)

        source = neighbours[blank, choice]
        if source < 0:
            if depth == 0:
                return Position(EXHAUSTED, depth, h, expanded, generated, next_threshold)
            depth -= 1
            h = move_tile(estimator, board, h, blanks[depth], blank)
            continue
        choices[depth] += 1
        if depth > 0 and source == blanks[depth - 1]:
            continue

        generated += 1
        h = move_tile(estimator, board, h, source, blank)
        if depth + 1 + h <= max_moves:
            f = depth + 1 + weighted[h]
            if f <= threshold:
                depth += 1
                blanks[depth], choices[depth] = source, 0
                continue
            next_threshold = min(next_threshold, f)
        h = move_tile(estimator, board, h, blank, source)

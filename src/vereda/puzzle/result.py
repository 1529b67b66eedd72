"""What solving a puzzle returns."""

from itertools import pairwise
from typing import Any

from vereda.core.result import Result
from vereda.puzzle.frame import BLANK, Board

_DIRECTIONS = {(-1, 0): "up", (1, 0): "down", (0, -1): "left", (0, 1): "right"}


class PuzzleResult(Result):
    """A `Result` whose path is boards, and whose cost is the number of moves."""

    @property
    def shape(self) -> tuple[int, int]:
        """The puzzle's rows and columns."""
        rows, cols = self._context
        return rows, cols

    @property
    def boards(self) -> list[Board]:
        """Every board from the start to the goal, each a flat tuple."""
        return list(self.path)

    @property
    def moves(self) -> list[int]:
        """The tile that slides into the blank at each move."""
        return [after[before.index(BLANK)] for before, after in pairwise(self.path)]

    @property
    def directions(self) -> list[str]:
        """Where each of those tiles goes: `up`, `down`, `left` or `right`."""
        blanks = [divmod(board.index(BLANK), self.shape[1]) for board in self.path]
        return [
            _DIRECTIONS[to_row - from_row, to_col - from_col]
            for (to_row, to_col), (from_row, from_col) in pairwise(blanks)
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            **super().to_dict(),
            "path": [list(board) for board in self.path],
            "moves": self.moves,
            "directions": self.directions,
            "shape": list(self.shape),
        }

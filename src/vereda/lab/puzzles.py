"""The page's requests about the 8-puzzle and the 15-puzzle."""

import re

from vereda.core.checks import one_of
from vereda.core.errors import InputError
from vereda.lab import limits
from vereda.lab.searches import summary
from vereda.lab.wire import Message, field
from vereda.puzzle.puzzle import SlidingPuzzle

_SIDE_OF = {9: 3, 16: 4}


def shuffle(message: Message) -> Message:
    puzzle = _puzzle_of(field(message, "side", int) ** 2)
    return {"tiles": puzzle.shuffled(moves=message.get("moves"))}


def read(message: Message) -> Message:
    """The tiles that the user typed. 0 or _ is the blank."""
    words = re.findall(r"[^\s,;/|\[\]()]+", field(message, "text", str).replace("_", "0"))
    if len("".join(words)) == 9:
        words = list("".join(words))
    for word in words:
        if not re.fullmatch(r"[0-9]{1,4}", word):
            raise InputError(f"{word[:20]!r} is no tile. Type numbers, with 0 for the blank.")
    tiles = [int(word) for word in words]
    if not _puzzle_of(len(tiles)).is_solvable(tiles):
        raise InputError(
            "No moves can solve this board: half of all boards are like that. "
            "Swap any two tiles to make it solvable."
        )
    return {"tiles": tiles}


def solve(message: Message) -> Message:
    tiles = field(message, "tiles", list)
    result = _puzzle_of(len(tiles)).solve(
        tiles,
        heuristic=one_of("heuristic", message.get("heuristic"), SlidingPuzzle.HEURISTICS),
        max_expansions=limits.MAX_PUZZLE_EXPANSIONS,
        time_limit=limits.MAX_SECONDS,
    )
    return {
        "result": summary(result),
        "boards": result.boards,
        "moves": result.moves,
        "directions": result.directions,
    }


def _puzzle_of(cells: int) -> SlidingPuzzle:
    if cells not in _SIDE_OF:
        raise InputError(f"A board has 9 or 16 numbers, with 0 for the blank, not {cells}.")
    return SlidingPuzzle(_SIDE_OF[cells], _SIDE_OF[cells])

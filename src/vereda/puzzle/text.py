"""Boards and sizes as people type them."""

import math
import re

from vereda.core.errors import InputError
from vereda.puzzle.frame import BLANK, listed_tiles

MAX_CHARACTERS = 10_000

_BLANKS = ("_", "__", ".", "-", "*", "x", "X")
_WORD = re.compile(r"""[^\s,;/|()\[\]{}"'\ufeff]+""")
_ROW_ENDS = (r"[\r\n]", r"[\])}]", "/", ";", r"\|")  # the first that divides the tiles wins
_SIZE = re.compile(r"\s*([0-9]{1,6})\s*[xX*,\N{MULTIPLICATION SIGN} ]\s*([0-9]{1,6})\s*")
_MOST_UNSEPARATED = 10  # with more cells, a tile has two digits


def parse_tiles(text: str, name: str = "board") -> list[int] | list[list[int]]:
    """The tiles in rows if the text marks rows, and otherwise flat."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            "The {name} is past the limit of {limit:,} characters.",
            code="board_too_long",
            name=name,
            limit=MAX_CHARACTERS,
        )
    rows = _rows_of_words(text)
    words = listed_tiles((word for row in rows for word in row), name)
    if not words:
        raise InputError(
            'The {name} has no tiles. Type them row by row, as in "1 2 3/4 _ 5".',
            code="no_tiles",
            name=name,
        )
    if min(map(len, words)) > 1 and sum(map(len, words)) <= _MOST_UNSEPARATED:
        rows = [list(word) for word in words]  # such as 123/405
    tiles = [[_tile(word, number, name) for word in row] for number, row in enumerate(rows, 1)]
    if len(tiles) == 1 or all(len(row) == 1 for row in tiles):
        return [tile for row in tiles for tile in row]
    return tiles


def parse_size(text: str) -> tuple[int, int]:
    match = _SIZE.fullmatch(text)
    if not match:
        raise InputError(
            "The size {text!r} must be rows x columns, as in 2x3.", code="mistyped_size", text=text
        )
    return int(match[1]), int(match[2])


def infer_size(*boards: list[int] | list[list[int]]) -> tuple[int, int]:
    """The shape of the first board that has rows, or else a square."""
    for board in boards:
        if isinstance(board[0], list):
            return len(board), len(board[0])
    count = len(boards[0])
    side = math.isqrt(count)
    if side * side != count:
        has_blank = BLANK in boards[0]
        raise InputError(
            "{count} places do not make a square. Give the rows and columns, as in --size 2x3, "
            "or put / between rows.{hint}",
            code="not_a_square",
            count=count,
            hint="" if has_blank else " The blank (0 or _) is missing.",
        )
    return side, side


def _rows_of_words(text: str) -> list[list[str]]:
    for row_end in _ROW_ENDS:
        rows = _split(text, row_end)
        if len(rows) > 1:
            return rows
    rows = _split(text, ",")
    return rows if len({len(row) for row in rows}) == 1 else [_WORD.findall(text)]


def _split(text: str, row_end: str) -> list[list[str]]:
    return [words for part in re.split(row_end, text) if (words := _WORD.findall(part))]


def _tile(word: str, row: int, name: str) -> int:
    if word in _BLANKS:
        return BLANK
    if not re.fullmatch(r"-?[0-9]{1,3}(\.0+)?", word):
        raise InputError(
            "Row {row} of the {name} holds {word!r}, which is not a tile. "
            "Type whole numbers with spaces or commas between them, and 0 or _ for the blank.",
            code="mistyped_tile",
            row=row,
            name=name,
            word=word[:20],
        )
    return int(float(word))

"""The 2 x 3 sliding puzzle on plain tuples. 0 is the blank."""

import vereda

GOAL = (1, 2, 3, 4, 5, 0)


def distance(place, other):
    return abs(place // 3 - other // 3) + abs(place % 3 - other % 3)


def slides(board):
    blank = board.index(0)
    for place, tile in enumerate(board):
        if distance(place, blank) == 1:
            after = list(board)
            after[blank], after[place] = tile, 0
            yield tuple(after), 1


def manhattan(board):
    return sum(distance(place, GOAL.index(tile)) for place, tile in enumerate(board) if tile)


result = vereda.find_path((4, 1, 2, 5, 0, 3), GOAL, slides, heuristic=manhattan)
for board in result.path:
    print(*board[:3], "/", *board[3:])
print(f"{result.cost:g} moves")

swapped = vereda.find_path((1, 2, 3, 5, 4, 0), GOAL, slides, heuristic=manhattan)
print(f"With two tiles swapped: {swapped.status}, after all {swapped.expanded} boards")

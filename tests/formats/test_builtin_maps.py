import pytest

from vereda import read_grid
from vereda.formats.grids.builtin import BUILTIN_MAPS


def search(name, algorithm, **rules):
    return read_grid(name, **rules).find_path(algorithm=algorithm)


@pytest.mark.parametrize("name", [name for name in BUILTIN_MAPS if name != "overestimate"])
def test_size_and_ends(name):
    grid = read_grid(name)
    assert (grid.shape, grid.start, grid.goal) == ((9, 14), (4, 1), (4, 12))
    assert grid.rules.moves == (8 if name == "corners" else 4)


def test_open_field():
    astar, dijkstra = search("open-field", "astar"), search("open-field", "dijkstra")
    assert (astar.cost, dijkstra.cost, astar.expanded) == (11, 11, 12)
    assert 89 <= dijkstra.expanded <= 97


def test_wall():
    assert search("wall", "astar").cost == 11 + 2 * 4


def test_maze():
    astar, dijkstra = search("maze", "astar"), search("maze", "dijkstra")
    assert (astar.cost, dijkstra.cost, search("maze", "greedy").cost) == (21, 21, 23)
    assert 0.75 * dijkstra.expanded < astar.expanded < dijkstra.expanded


def test_greedy_finds_23_in_the_maze_whatever_the_order_of_ties():
    walls, costs = read_grid("maze").walls, set()

    def estimate(cell):
        return abs(cell[0] - 4) + abs(cell[1] - 12)

    def try_every_tie(frontier, closed):
        least = min(map(estimate, frontier))
        if least == 0:
            costs.add(frontier[4, 12])
            return
        for row, col in [cell for cell in frontier if estimate(cell) == least]:
            rest = dict(frontier)
            g = rest.pop((row, col))
            for r, c in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
                if 0 <= r < 9 and 0 <= c < 14 and not walls[r, c] and (r, c) not in closed:
                    rest.setdefault((r, c), g + 1)
            try_every_tie(rest, closed | {(row, col)})

    try_every_tie({(4, 1): 0}, set())
    assert costs == {23}


def test_swamp():
    fewest, cheapest = search("swamp", "bfs"), search("swamp", "astar")
    assert len(fewest.path) < len(cheapest.path)
    assert (fewest.cost, cheapest.cost) == (55, 19)


def test_overestimate():
    grid = read_grid("overestimate")
    assert grid.find_path().cost == pytest.approx(5 + 6 * 2**0.5)
    assert grid.find_path(heuristic="manhattan").cost == pytest.approx(15 + 2**0.5)


def test_corners():
    costs = [
        search("corners", "astar", corner_cutting=r).cost for r in ("always", "one_side", "never")
    ]
    assert costs == sorted(set(costs))

"""Other grid pathfinders, each as `find(start, goal) -> cells` on the benchmark's rules."""

import math
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np
import pyastar2d
import tcod.path
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid as PathfindingGrid
from pathfinding.finder.a_star import AStarFinder
from w9_pathfinding import envs, pf

from benchmarks.maps import Sample

ROOT_TWO = math.sqrt(2)


def w9(walls):
    grid = envs.Grid(
        np.where(walls, -1.0, 1.0).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=ROOT_TWO,
    )
    finder = pf.AStar(grid)
    return lambda start, goal: finder.find_path(start[::-1], goal[::-1])


def pathfinding(walls):
    grid = PathfindingGrid(matrix=(~walls).astype(int).tolist())
    finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)
    # It cleans the grid by itself before each search after the first.
    return lambda start, goal: finder.find_path(
        grid.node(*start[::-1]), grid.node(*goal[::-1]), grid
    )[0]


def networkx(walls):
    graph = nx.Graph()
    is_open = np.pad(~walls, 1)
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        legal = is_open.copy()
        for shift in ((down, right), (down, 0), (0, right)):
            legal &= np.roll(is_open, (-shift[0], -shift[1]), (0, 1))
        cells = (np.argwhere(legal) - 1).tolist()
        edges = (((row, col), (row + down, col + right)) for row, col in cells)
        graph.add_edges_from(edges, weight=math.hypot(down, right))

    def octile(cell, goal):
        rows, cols = abs(cell[0] - goal[0]), abs(cell[1] - goal[1])
        return max(rows, cols) + (ROOT_TWO - 1) * min(rows, cols)

    return lambda start, goal: nx.astar_path(graph, start, goal, octile)


def tcod_astar(walls):
    """An easier problem: it cuts corners."""
    finder = tcod.path.AStar((~walls).astype(np.int8), diagonal=ROOT_TWO)
    return lambda start, goal: finder.get_path(*start, *goal)


def pyastar(walls):
    """An easier problem: it cuts corners, and prices diagonals at 1."""
    weights = np.where(walls, np.inf, 1).astype(np.float32)
    return lambda start, goal: pyastar2d.astar_path(weights, start, goal, allow_diagonal=True)


def length_of(cells) -> float:
    steps = np.diff([tuple(cell)[:2] for cell in cells], axis=0)
    return float(np.hypot(*steps.T).sum()) if len(steps) else 0.0


def warthog(binary: Path, algorithm: str, sample: Sample) -> Callable[[], float]:
    """A contender for `race`: Warthog's own clock round each search, so none of its start-up."""
    rows, cols = sample.walls.shape
    lines = [
        f"0\t{sample.file.name}\t{cols}\t{rows}\t{start[1]}\t{start[0]}\t{goal[1]}\t{goal[0]}\t{length}"
        for (start, goal), length in zip(sample.queries, sample.lengths, strict=True)
    ]

    def mean_seconds() -> float:
        with tempfile.TemporaryDirectory() as folder:
            scenario = Path(folder) / "sample.scen"
            # Twice over, timing the second pass: its memory is then as warm as Vereda's.
            scenario.write_text("\n".join(["version 1", *lines, *lines]) + "\n")
            command = [binary, "--alg", algorithm, "--scen", scenario, "--map", sample.file]
            output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        header, *table = (line.split("\t") for line in output.splitlines())
        timed = [dict(zip(header, row, strict=True)) for row in table[len(lines) :]]
        np.testing.assert_allclose(
            [float(row["pcost"]) for row in timed], sample.lengths, rtol=1e-4
        )
        return sum(int(row["nanos"]) for row in timed) / len(timed) / 1e9

    return mean_seconds

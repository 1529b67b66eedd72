"""The benchmark maps and their queries."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import vereda
from vereda.formats.scenario import read_scenario

SIX = ("brc202d", "Aftershock", "Berlin_0_1024", "maze512-8-0", "random512-20-0", "16room_000")
VOID = -32768


@dataclass
class Sample:
    """Rows spread evenly over a scenario file, so from its shortest paths to its longest."""

    name: str
    file: Path
    walls: np.ndarray
    queries: list[tuple[tuple[int, int], tuple[int, int]]]
    lengths: list[float]

    def every(self, stride: int) -> "Sample":
        part = slice(stride // 2, None, stride)
        return Sample(self.name, self.file, self.walls, self.queries[part], self.lengths[part])


def sample(data: Path, name: str, count: int) -> Sample:
    file = data / "movingai" / f"{name}.map"
    rows = sorted(read_scenario(f"{file}.scen").queries, key=lambda row: row.length)
    rows = [rows[int((index + 0.5) * len(rows) / count)] for index in range(count)]
    queries = [(row.start, row.goal) for row in rows]
    return Sample(
        name, file, vereda.read_grid(file).walls, queries, [float(row.length) for row in rows]
    )


def terrain(data: Path) -> np.ndarray:
    """Andorra's SRTM tile at 1 + |gradient| / 10, with walls where that touches a void."""
    with zipfile.ZipFile(data / "elevation" / "N42E001.hgt.zip") as archive:
        heights = np.frombuffer(archive.read(archive.namelist()[0]), ">i2").reshape(1201, 1201)
    metres = np.where(heights == VOID, np.nan, heights)
    costs = 1 + np.hypot(*np.gradient(metres)) / 10
    return np.where(np.isnan(costs) | np.isnan(metres), np.inf, costs)


def joined_pairs(grid: vereda.Grid, count: int) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """Seeded random pairs of cells that have a path."""
    rng, cells, pairs = np.random.default_rng(0), np.argwhere(~grid.walls), []
    while len(pairs) < count:
        start, goal = map(tuple, rng.choice(cells, 2).tolist())
        if grid.find_path(start, goal, weight=5):
            pairs.append((start, goal))
    return pairs

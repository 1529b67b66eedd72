"""New York's roads as plain arrays, read without Vereda so that every contender starts level."""

import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

import vereda


@dataclass
class Streets:
    """Arcs sorted by tail, without parallels or loops; `points[node]` is (lat, lon)."""

    tails: NDArray[np.int32]
    heads: NDArray[np.int32]
    costs: NDArray[np.int64]
    points: NDArray[np.float64]

    def matrix(self) -> csr_array:
        shape = (len(self.points),) * 2
        return csr_array((self.costs.astype(float), (self.tails, self.heads)), shape)

    def graph(self) -> vereda.Graph:
        points = list(map(vereda.LatLon._make, self.points.tolist()))
        return vereda.Graph.from_scipy(self.matrix(), coordinates=points)

    def random_nodes(self, *shape: int) -> list:
        return np.random.default_rng(1).integers(len(self.points), size=shape).tolist()


def new_york(data: Path, quick: bool) -> Streets:
    """Travel times. `quick` keeps only a few thousand nodes."""
    arcs = _records(data / "dimacs" / "USA-road-t.NY.gr.gz", "a")
    points = _records(data / "dimacs" / "USA-road-d.NY.co.gz", "v")[:, [2, 1]] / 1e6
    if quick:
        whole = csr_array((arcs[:, 2], (arcs[:, 0] - 1, arcs[:, 1] - 1)))
        kept = breadth_first_order(whole, 0, return_predecessors=False)[:5000]
        part = whole[kept][:, kept].tocoo()
        return tidy(part.row, part.col, part.data, points[kept])
    return tidy(arcs[:, 0] - 1, arcs[:, 1] - 1, arcs[:, 2], points)


def tidy(tails: NDArray, heads: NDArray, costs: NDArray, points: NDArray) -> Streets:
    order = np.lexsort((costs, heads, tails))
    tails, heads, costs = tails[order].astype(np.int32), heads[order].astype(np.int32), costs[order]
    is_first = (np.diff(tails, prepend=-1) != 0) | (np.diff(heads, prepend=-1) != 0)
    kept = is_first & (tails != heads)
    return Streets(tails[kept], heads[kept], costs[kept], points)


def require_equal(peer: str, ours: object, theirs: object) -> None:
    if not np.array_equal(ours, theirs):
        raise SystemExit(f"Vereda and {peer} disagree on a cost, so their times mean nothing.")


def _records(file: Path, letter: str) -> NDArray[np.int64]:
    with gzip.open(file, "rt") as lines:
        return np.loadtxt([line[1:] for line in lines if line[0] == letter], np.int64)

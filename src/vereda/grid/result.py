"""A result whose states are cells."""

import math
from typing import Any

import numpy as np

from vereda.core.result import Result, Status
from vereda.grid.frame import WorldFrame
from vereda.grid.paths import cells_between
from vereda.kernels.arrays import Array


class GridResult(Result):
    """
    Attributes:
        waypoints: only the ends and the turns, as an (n, 2) array of (row, col).
        unit_size: of the unit that the path is for.
    """

    waypoints: Array
    frame: WorldFrame | None = None
    unit_size = 1

    @classmethod
    def without_path(cls, algorithm: str, reason: str | None = None) -> "GridResult":
        status = Status.UNREACHABLE if reason is None else Status.STOPPED
        result = cls(status, np.empty((0, 2), np.int64), math.inf, algorithm, reason=reason)
        result.waypoints = result.path
        return result

    @property
    def path(self) -> Array:
        """Every cell from start to end as an (n, 2) array; of an any-angle path, the waypoints."""
        if self._path is None:
            self._path = cells_between(self.waypoints)
        return self._path  # type: ignore[no-any-return]

    @property
    def points(self) -> Array | None:
        """The path as rows of x and y in metres, if the grid has a world frame."""
        return None if self.frame is None else self.frame.points(self.path)

    def to_dict(self) -> dict[str, Any]:
        points = self.points
        return super().to_dict() | {
            "path": self.path.tolist(),
            "waypoints": self.waypoints.tolist(),
            "points": None if points is None else points.tolist(),
        }

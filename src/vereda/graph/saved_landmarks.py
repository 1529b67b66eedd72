"""Landmarks in a saved file."""

from collections.abc import Mapping

import numpy as np

from vereda.kernels.arrays import Array
from vereda.kernels.landmarks import LANDMARKS, Landmarks
from vereda.storage.checks import require, stored


def landmarks_to_arrays(landmarks: Landmarks) -> dict[str, Array]:
    scale = np.array([landmarks.unit, landmarks.slack])
    return {"landmarks.table": landmarks.table, "landmarks.scale": scale}


def landmarks_from_arrays(arrays: Mapping[str, Array], node_count: int) -> Landmarks:
    unit, slack = stored(arrays, "landmarks.scale", "f8", 2).tolist()
    table = stored(arrays, "landmarks.table", "i4", node_count, None)
    fits = table.shape[1] in (LANDMARKS, 2 * LANDMARKS)
    require(fits and 0 < unit < 1e290 and slack in (0, 1), "landmarks")
    return Landmarks(table, unit, int(slack))

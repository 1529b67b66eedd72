"""Landmarks in a saved file."""

from collections.abc import Mapping

import numpy as np

from vereda.kernels.arrays import Array
from vereda.kernels.landmarks import COLUMNS, Landmarks
from vereda.storage.checks import require, stored


def landmarks_to_arrays(landmarks: Landmarks) -> dict[str, Array]:
    return {"landmarks.table": landmarks.table, "landmarks.unit": np.array([landmarks.unit])}


def landmarks_from_arrays(arrays: Mapping[str, Array], node_count: int) -> Landmarks:
    unit = float(stored(arrays, "landmarks.unit", "f8", 1)[0])
    require(0 < unit < 1e290, "landmarks")
    return Landmarks(stored(arrays, "landmarks.table", "i4", node_count, COLUMNS), unit)

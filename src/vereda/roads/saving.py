"""A road network as a saved file holds it, and the checks that keep a bad file from the kernels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vereda.graph.network_map import network_from_arrays, network_to_arrays
from vereda.roads.network import (
    OBJECTIVES,
    SPARE_STATES,
    Counts,
    RoadNetwork,
    Setting,
    SnapIndex,
    Streets,
    Turns,
)
from vereda.storage.checks import is_partition, require, stored

Arrays = dict[str, NDArray[Any]]

_NETWORK = "network."
_PARTS = (Streets, Turns, SnapIndex)
_LATER_ARRAYS = ("move_delay", "setting", "reaches_main", "is_reached")
"""Files saved by 0.1 lack them all."""


def to_saved(network: RoadNetwork) -> tuple[dict[str, Any], Arrays]:
    meta = {
        "optimize": network.optimize,
        "counts": list(network.counts),
        "attribution": network.attribution,
    }
    arrays = {_NETWORK + name: array for name, array in network_to_arrays(network.graph).items()}
    for part in (network.streets, network.turns, network.snap_index):
        arrays |= part._asdict()
    # OpenStreetMap's text cannot hold a NUL.
    arrays["names"] = np.frombuffer("\0".join(network.names).encode(), np.uint8)
    return meta, arrays


def from_saved(meta: Mapping[str, Any], arrays: Arrays) -> RoadNetwork:
    counts, optimize, attribution = meta["counts"], meta["optimize"], meta["attribution"]
    require(list(map(type, counts)) == [int] * len(Counts._fields), "counts")
    require(optimize in OBJECTIVES and isinstance(attribution, str), "description")
    for name in ("names", *(field for part in _PARTS for field in part._fields)):
        require(arrays[name].ndim > 0 if name in arrays else name in _LATER_ARRAYS, name)
    names = arrays["names"].tobytes().decode(errors="replace").split("\0")
    graph = network_from_arrays(
        {name.removeprefix(_NETWORK): a for name, a in arrays.items() if name.startswith(_NETWORK)}
    )
    _check_arrays(arrays, len(names), graph.sink - SPARE_STATES)
    if "setting" not in arrays:
        arrays = arrays | _as_in_first_release(arrays)
    streets = Streets(*(arrays[name] for name in Streets._fields))
    turns = Turns(*(arrays[name] for name in Turns._fields))
    index = SnapIndex(*(arrays[name] for name in SnapIndex._fields))
    _check_meaning(streets, turns, index)
    return RoadNetwork(streets, turns, index, graph, names, optimize, Counts(*counts), attribution)


def _as_in_first_release(arrays: Arrays) -> Arrays:
    """The later arrays, with the values that leave an older file's answers as they were."""
    segments = len(arrays["length"])
    return {
        "move_delay": arrays["delay"][arrays["origin"][arrays["move_lane"]]],
        "setting": np.full(segments, Setting.GROUND, np.int64),
        "reaches_main": np.ones(segments, bool),
        "is_reached": np.ones(segments, bool),
    }


def _check_arrays(arrays: Arrays, names: int, states: int) -> None:
    points, segments, junctions, moves, pieces, boxes = (
        len(arrays[name]) for name in ("node", "length", "delay", "move_lane", "piece", "box")
    )
    lanes, whole, real, huge = 2 * segments, "i8", "f8", 1e300
    # The type, the shape, and the least and greatest value.
    expected: dict[str, tuple[str, tuple[int, ...], float, float]] = {
        "node": (whole, (points,), -huge, huge),
        "position": (real, (points, 2), -180, 180),
        "along": (real, (points,), 0, huge),
        "first_point": (whole, (segments + 1,), 0, points),
        "length": (real, (segments,), 0, huge),
        "name": (whole, (segments,), 0, names - 1),
        "speed": (real, (lanes,), 0, huge),
        "origin": (whole, (lanes,), 0, junctions - 1),
        "delay": (real, (junctions,), 0, np.inf),
        "first_exit": (whole, (junctions + 1,), 0, lanes),
        "exits": (whole, (lanes,), 0, lanes - 1),
        "point": (whole, (states,), 0, points - 1),
        "state_after": (whole, (lanes,), 0, states - 1),
        "state_after_entry": (whole, (lanes,), 0, states - 1),
        "is_entrance": ("?", (lanes,), 0, 1),
        "first_move": (whole, (states + 1,), 0, moves),
        "move_tail": (whole, (moves,), 0, states - 1),
        "move_head": (whole, (moves,), 0, states - 1),
        "move_lane": (whole, (moves,), 0, lanes - 1),
        "move_delay": (real, (moves,), 0, huge),
        "move_is_arriving": ("?", (moves,), 0, 1),
        "first_entry": (whole, (lanes + 1,), 0, moves),
        "entries": (whole, (moves,), 0, moves - 1),
        "vector": (real, (points, 3), -1, 1),
        "piece": (whole, (pieces,), 0, points - 2),
        "piece_segment": (whole, (pieces,), 0, segments - 1),
        "setting": (whole, (segments,), 0, max(Setting)),
        "is_island": ("?", (segments,), 0, 1),
        "reaches_main": ("?", (segments,), 0, 1),
        "is_reached": ("?", (segments,), 0, 1),
        "box": (real, (boxes, 6), -np.inf, np.inf),
    }
    for name, (dtype, shape, least, most) in expected.items():
        if name in _LATER_ARRAYS and "setting" not in arrays:
            continue
        array = arrays[name] = stored(arrays, name, dtype, *shape)
        require(array.size == 0 or least <= array.min() <= array.max() <= most, name)
        if name.startswith("first_"):
            require(is_partition(array, int(most)), name)


def _check_meaning(streets: Streets, turns: Turns, index: SnapIndex) -> None:
    require(len(index.box) >= 2 and len(index.piece) > 0, "box")
    require((np.diff(streets.first_point) >= 2).all(), "first_point")
    require((streets.along[streets.first_point[1:] - 1] == streets.length).all(), "length")
    require(streets.speed[turns.move_lane].all(), "speed")
    require(np.isfinite(turns.move_delay).all(), "delay")

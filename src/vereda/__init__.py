"""A* and its family: exact, fast pathfinding on grids, graphs, roads and any state space."""

import importlib
from typing import TYPE_CHECKING, Any

from vereda.core.catalogue import CATALOGUE
from vereda.core.errors import InputError
from vereda.core.points import XY, LatLon
from vereda.core.progress import watch_progress
from vereda.core.result import Guarantee, Result, Status
from vereda.core.trace import Event, EventKind

# Imported on first use, because NumPy and Numba take most of a second to load.
_HOMES = {
    "find_path": "algorithms.api",
    "search": "algorithms.api",
    "anytime": "algorithms.api",
    "check_heuristic": "algorithms.heuristic_check",
    "DStar": "algorithms.dstar",
    "DStarLite": "algorithms.dstar_lite",
    "Grid": "grid.grid",
    "warm_up": "grid.warm_up",
    "Graph": "graph.graph",
    "astar_path": "graph.networkx_api",
    "astar_path_length": "graph.networkx_api",
    "Roads": "roads.roads",
    "Profile": "roads.profile",
    "Route": "roads.route",
    "Isochrone": "roads.isochrone",
    "write_geojson": "formats.geojson_writer",
    "write_gpx": "formats.gpx",
    "GridResult": "grid.result",
    "WorldFrame": "grid.frame",
    "SlidingPuzzle": "puzzle.puzzle",
    "read_grid": "formats.grids",
    "read_graph": "formats.graphs",
    "read_roads": "formats.osm",
    "open_saved": "formats.saved",
    "plot": "render.plot",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'vereda' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"vereda.{_HOMES[name]}"), name)
    return globals()[name]

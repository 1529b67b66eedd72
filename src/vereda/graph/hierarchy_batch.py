"""Many hierarchy queries in one kernel call.

One query takes about as long as handing the GIL to another thread, so threads that returned to
Python after each would mostly wait for one another.
"""

from collections.abc import Sequence
from time import perf_counter

import numpy as np

from vereda.core.result import Result, Status
from vereda.graph.hierarchy import Hierarchy
from vereda.graph.hierarchy_query import NEEDS_ROOM, Scratch, Tables, route
from vereda.kernels.arrays import Array, record
from vereda.kernels.jit import kernel

_OUTCOME = record(end="i8", cost="f8", expanded="i8", generated="i8")
_PATHS_A_CALL = 16
"""Of the longest that fit in the scratch; a call holds many more of the usual length."""


def route_each(
    hierarchy: Hierarchy, pairs: Sequence[tuple[int, int]], names: Array
) -> list[Result]:
    """As `Network.find_path` with no options, but that results share their `seconds` evenly."""
    ends = np.zeros((len(pairs), 2, 1, 2))
    ends[:, :, 0, 0] = pairs
    outcomes = np.empty(len(pairs), _OUTCOME)
    results: list[Result] = []
    scratch = hierarchy.borrow()
    while len(results) < len(pairs):
        began = perf_counter()
        paths = np.empty(_PATHS_A_CALL * len(scratch.path), np.int64)
        count = _route_each(hierarchy.tables, scratch, ends[len(results) :], paths, outcomes)
        if count == 0:
            scratch = hierarchy.enlarged(scratch)
            continue
        start, seconds = 0, (perf_counter() - began) / count
        for end, cost, expanded, generated in outcomes[:count].tolist():
            path = hierarchy.named(paths[start:end], names)
            status = Status.FOUND if path else Status.UNREACHABLE
            results.append(Result(status, path, cost, "hierarchy", expanded, generated, seconds))
            start = end
    hierarchy.give_back(scratch)
    return results


@kernel
def _route_each(
    tables: Tables,
    scratch: Scratch,
    ends: Array,
    paths: Array,
    outcomes: Array,
) -> int:
    """Writes the paths end to end. Returns how many pairs it answered before it lacked room."""
    end = 0
    for pair in range(len(ends)):
        if end + len(scratch.path) > len(paths):
            return pair
        length, cost, expanded, generated = route(tables, scratch, ends[pair, 0], ends[pair, 1])
        if length == NEEDS_ROOM:
            return pair
        for index in range(length):
            paths[end + index] = scratch.path[index]
        end += length
        outcome = outcomes[pair]
        outcome.end, outcome.cost = end, cost
        outcome.expanded, outcome.generated = expanded, generated
    return len(ends)

"""The shape of the roads.

A *segment* is a stretch of one way between junctions; a barrier and the end of a way count as
junctions too. A *lane* is a segment in one direction: `2 * segment` follows the way's nodes,
and `lane ^ 1` is the opposite lane. A *point* is a node of one segment.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vereda.core.errors import InputError
from vereda.roads.arrays import Flags, Floats, Ints, group_starts, spread
from vereda.roads.extract import Extract
from vereda.roads.sphere import EARTH_RADIUS, unit_vectors

MAX_ROADS_AT_JUNCTION = 64

Locator = Callable[[Ints], Floats]
"""Gives the latitude and longitude of each node id; NaN for one that the map lacks."""


class Streets(NamedTuple):
    node: Ints  # by point: its OSM id
    position: Floats  # by point: latitude, longitude
    along: Floats  # by point: metres from the start of its segment
    first_point: Ints  # by segment, and one more
    length: Floats  # by segment: metres
    name: Ints  # by segment: an index into the names
    speed: Floats  # by lane: metres a second, or zero if it is closed
    origin: Ints  # by lane: the junction that it leaves
    delay: Floats  # by junction: seconds to pass it, or inf
    first_exit: Ints  # by junction, and one more: its range of `exits`
    exits: Ints  # the lanes, closed ones too, in order of origin


class Survey(NamedTuple):
    """What else the turn rules need to know of the streets."""

    way: Ints  # by segment
    is_local: Flags  # by segment: only for trips that start or end there
    junction_node: Ints  # by junction, ascending
    is_local_barrier: Flags  # by junction
    is_cut: Flags  # by junction: a road goes on from here, off the map
    missing_nodes: int


def start_points(streets: Streets) -> Ints:
    """By lane, the point at which it starts."""
    return _both_ends(streets.first_point)


def build_streets(extract: Extract, locate: Locator) -> tuple[Streets, Survey]:
    nodes, ways = _way_nodes(extract)
    distinct, node_index = np.unique(nodes, return_inverse=True)
    positions = locate(distinct)
    is_missing = np.isnan(positions[:, 0])
    is_present = ~is_missing[node_index]

    # A way is split at a missing node, never joined across the gap.
    same_way = ways[:-1] == ways[1:]
    is_link = same_way & is_present[:-1] & is_present[1:]
    if not is_link.any():
        raise InputError("The map has no road that this profile can use.")
    gaps = np.flatnonzero(same_way & ~is_link)
    vias = [node for rule in extract.restrictions for node in rule.refs("via", "n")]
    must_split = (np.bincount(node_index) > 1) | np.isin(distinct, [*extract.barriers, *vias])
    starts, ends = _split(is_link, must_split[node_index])

    segment, source = spread(starts, ends + 1)
    first_point = group_starts(segment, len(starts))
    node, position = nodes[source], positions[node_index[source]]
    along = _metres_along(position, first_point, segment)
    junction_node, origin = np.unique(node[_both_ends(first_point)], return_inverse=True)
    _check_junction_sizes(junction_node, origin)
    delay, is_local_barrier = _barriers(extract, junction_node)
    way = ways[starts]
    uses = np.array(extract.way_uses)[way]
    streets = Streets(
        node=node,
        position=position,
        along=along,
        first_point=first_point,
        length=along[first_point[1:] - 1],
        name=np.asarray(extract.way_names, np.int64)[way],
        speed=uses[:, :2].ravel() / 3.6,
        origin=origin,
        delay=delay,
        first_exit=group_starts(origin, len(junction_node)),
        exits=np.argsort(origin, kind="stable"),
    )
    survey = Survey(
        way=np.asarray(extract.way_ids, np.int64)[way],
        is_local=uses[:, 2] > 0,
        junction_node=junction_node,
        is_local_barrier=is_local_barrier,
        is_cut=np.isin(junction_node, nodes[np.concatenate((gaps, gaps + 1))]),
        missing_nodes=int(is_missing.sum()),
    )
    return streets, survey


def _way_nodes(extract: Extract) -> tuple[Ints, Ints]:
    """The node ids of all ways, and for each its way's index.

    Ways come in order of id and once each, so the order of the file cannot change a route.
    """
    _, order = np.unique(np.asarray(extract.way_ids, np.int64), return_index=True)
    sizes = np.asarray(extract.way_sizes, np.int64)
    stops = np.cumsum(sizes)
    owners, sources = spread((stops - sizes)[order], stops[order])
    nodes, ways = np.asarray(extract.nodes, np.int64)[sources], order[owners]
    is_new = np.ones(len(nodes), bool)
    is_new[1:] = (nodes[1:] != nodes[:-1]) | (ways[1:] != ways[:-1])
    return nodes[is_new], ways[is_new]


def _split(is_link: Flags, must_split: Flags) -> tuple[Ints, Ints]:
    """The first and last index of each segment. `is_link[i]` joins `i` to `i + 1`."""
    has_next, has_previous = np.append(is_link, False), np.insert(is_link, 0, False)
    starts = np.flatnonzero(has_next & (must_split | ~has_previous))
    ends = np.flatnonzero(has_previous & (must_split | ~has_next))
    return starts, ends


def _both_ends(first_point: Ints) -> Ints:
    return np.column_stack((first_point[:-1], first_point[1:] - 1)).ravel()


def _metres_along(position: Floats, first_point: Ints, segment: Ints) -> Floats:
    chords = np.linalg.norm(np.diff(unit_vectors(position), axis=0), axis=1)
    steps = np.insert(2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / 2, 1)), 0, 0)
    steps[first_point[:-1]] = 0
    total = np.cumsum(steps)
    return np.asarray(total - total[first_point[segment]])


def _check_junction_sizes(junction_node: Ints, origin: Ints) -> None:
    """The turns at a junction grow as the square of its roads."""
    sizes = np.bincount(origin)
    if sizes.max() > MAX_ROADS_AT_JUNCTION:
        raise InputError(
            f"{sizes.max():,} roads meet at node {junction_node[sizes.argmax()]}, "
            f"more than the limit of {MAX_ROADS_AT_JUNCTION}. Correct the map there."
        )


def _barriers(extract: Extract, junction_node: Ints) -> tuple[Floats, Flags]:
    delay, is_local = np.zeros(len(junction_node)), np.zeros(len(junction_node), bool)
    for junction in np.flatnonzero(np.isin(junction_node, list(extract.barriers))):
        delay[junction], is_local[junction] = extract.barriers[junction_node.item(junction)]
    return delay, is_local

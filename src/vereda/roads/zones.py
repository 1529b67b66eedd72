"""Which roads are for through traffic, and which are cut off from the rest."""

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

from vereda.roads.arrays import Flags, Ints, adjacency
from vereda.roads.streets import Streets, Survey

ISLAND_METRES = 2000.0
ISLAND_SHARE = 0.2


def access_depths(streets: Streets, survey: Survey) -> tuple[Ints, Ints]:
    """By segment and by local barrier: the changes of access between it and the public network.

    A private drive has depth 1, and a public yard behind it depth 2. A trip may come out of the
    depths and then go into them, but never in and out again: that would be cutting through.
    """
    segment_count, junction_count = len(survey.way), len(streets.delay)
    segment = np.arange(2 * segment_count) // 2
    is_local, at_barrier = survey.is_local[segment], survey.is_local_barrier[streets.origin]

    # Each junction has a public side and a local side. A local barrier has only the latter.
    public_side = segment_count + 2 * np.arange(junction_count)
    side = public_side[streets.origin] + (is_local | at_barrier)
    is_border = at_barrier & ~is_local
    inside = adjacency(segment[~is_border], side[~is_border], segment_count + 2 * junction_count)
    zone_count, zone = connected_components(inside, directed=False)
    borders = adjacency(
        zone[np.concatenate((segment[is_border], public_side))],
        zone[np.concatenate((side[is_border], public_side + 1))],
        zone_count,
    )

    # Each separate network counts from its longest public zone.
    _, network = connected_components(borders, directed=False)
    public_length = np.bincount(zone[:segment_count], streets.length * ~survey.is_local, zone_count)
    length = np.bincount(zone[:segment_count], streets.length, zone_count)
    longest_first = np.lexsort((-length, -public_length))
    cores = longest_first[np.unique(network[longest_first], return_index=True)[1]]
    steps = dijkstra(borders, directed=False, indices=cores, unweighted=True, min_only=True)
    depth = steps.astype(np.int64)[zone]
    return depth[:segment_count], depth[public_side + 1]


def islands(streets: Streets, from_lanes: Ints, to_lanes: Ints) -> Flags:
    """By segment, whether the roads that it can both reach and be reached from are few."""
    lane_count = len(streets.speed)
    # A trip may end in one direction and the next set out in the other.
    lanes = np.arange(lane_count)
    turns = adjacency(np.append(from_lanes, lanes), np.append(to_lanes, lanes ^ 1), lane_count)
    component = connected_components(turns, connection="strong")[1][::2]
    length = np.bincount(component, streets.length)
    return np.asarray(length[component] < min(ISLAND_METRES, ISLAND_SHARE * length.max()))

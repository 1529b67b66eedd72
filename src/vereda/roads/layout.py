"""Everything that is known of one road map, and how it is built."""

from typing import NamedTuple

import numpy as np

from vereda.core.checks import one_of
from vereda.graph.network import Network
from vereda.roads.arrays import Floats
from vereda.roads.extract import Extract
from vereda.roads.restrictions import build_rules
from vereda.roads.snap_index import SnapIndex, build_snap_index
from vereda.roads.streets import Locator, Streets, build_streets
from vereda.roads.turns import Turns, build_turns, lane_turns
from vereda.roads.zones import islands

OBJECTIVES = ("fastest", "shortest")
SPARE_STATES = 2
"""The network ends with states that have no moves. See `Ends`."""


class Counts(NamedTuple):
    """What was read, and what an extract's clipped edges cost."""

    ways: int
    segments: int
    restrictions: int
    missing_nodes: int
    dropped_restrictions: int


class Layout(NamedTuple):
    streets: Streets
    turns: Turns
    snap_index: SnapIndex
    network: Network
    names: list[str]
    optimize: str
    counts: Counts
    attribution: str

    @property
    def by_time(self) -> bool:
        return self.optimize == "fastest"


def build_layout(extract: Extract, locate: Locator, optimize: str, attribution: str) -> Layout:
    one_of("optimize", optimize, OBJECTIVES)
    streets, survey = build_streets(extract, locate)
    rules, dropped = build_rules(extract, streets, survey)
    turns = build_turns(streets, survey, rules, extract.profile.u_turns_anywhere)
    index = build_snap_index(streets, islands(streets, *lane_turns(streets, turns)))
    network = Network.from_arcs(
        len(turns.point) + SPARE_STATES,
        turns.move_tail,
        turns.move_head,
        _move_costs(streets, turns, by_time=optimize == "fastest"),
        points=streets.position[np.append(turns.point, [0] * SPARE_STATES)],
        geographic=True,
    )
    counts = Counts(
        ways=len(np.unique(survey.way)),
        segments=len(survey.way),
        restrictions=len(extract.restrictions) - dropped,
        missing_nodes=survey.missing_nodes,
        dropped_restrictions=dropped,
    )
    names = list(extract.names)
    return Layout(streets, turns, index, network, names, optimize, counts, attribution)


def _move_costs(streets: Streets, turns: Turns, by_time: bool) -> Floats:
    lanes = turns.move_lane
    metres = streets.length[lanes // 2]
    return (
        metres / streets.speed[lanes] + streets.delay[streets.origin[lanes]] if by_time else metres
    )

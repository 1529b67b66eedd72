"""Turn restrictions, as rules on which lane may follow a run of lanes."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from vereda.roads.build.extract import Extract, Restriction
from vereda.roads.build.streets import StreetAttributes
from vereda.roads.network import Streets

MAX_VIA_WAYS = 32
MAX_VIA_SEGMENTS = 256

Run = tuple[int, ...]
"""Lanes driven one after another."""

Chain = list[tuple[int, bool]]
"""Ways in the order driven, each with whether it is driven against its nodes."""


class TurnRules:
    """Matches a route against all restrictions at once, as Aho and Corasick match words.

    A driver need only remember the longest run just driven that begins some restriction. Its
    shorter endings stand for the restrictions that overlap it.
    """

    def __init__(self) -> None:
        self.runs: dict[Run, None] = {}  # an ordered set
        self._banned: defaultdict[Run, set[int]] = defaultdict(set)
        self._compulsory: defaultdict[Run, list[set[int]]] = defaultdict(list)

    def ban(self, run: Run, lanes: set[int]) -> None:
        self._remember(run)
        self._banned[run] |= lanes

    def compel(self, run: Run, lanes: set[int]) -> None:
        """From the first lane of `run`, allow only the rest of it and then one of `lanes`."""
        self._remember(run)
        for size in range(1, len(run)):
            self._compulsory[run[:size]].append({run[size]})
        self._compulsory[run].append(lanes)

    def after(self, run: Run, lane: int) -> Run | None:
        """What to remember on going from `run` into `lane`, or None if that is forbidden."""
        endings = [run[start:] for start in range(len(run))]
        for ending in endings:
            if lane in self._banned.get(ending, ()):
                return None
            if any(lane not in lanes for lanes in self._compulsory.get(ending, ())):
                return None
        return next(
            ((*ending, lane) for ending in endings if (*ending, lane) in self.runs), (lane,)
        )

    def _remember(self, run: Run) -> None:
        self.runs |= dict.fromkeys(run[:size] for size in range(1, len(run) + 1))


def build_rules(
    extract: Extract, streets: Streets, attributes: StreetAttributes
) -> tuple[TurnRules, int]:
    """The rules, and how many restrictions were dropped as incomplete."""
    resolver = _Resolver(extract.restricted_ways, streets, attributes)
    dropped = sum(not resolver.add(restriction) for restriction in extract.restrictions)
    return resolver.rules, dropped


class _Resolver:
    def __init__(
        self, way_nodes: dict[int, list[int]], streets: Streets, attributes: StreetAttributes
    ) -> None:
        self.rules = TurnRules()
        self._way_nodes = way_nodes
        self._start_node = attributes.junction_node[streets.origin]
        self._forward_lanes: defaultdict[int, list[int]] = defaultdict(list)
        for segment in np.flatnonzero(np.isin(attributes.way, list(way_nodes))).tolist():
            self._forward_lanes[attributes.way.item(segment)].append(2 * segment)

    def add(self, restriction: Restriction) -> bool:
        """False if its members are missing or do not meet."""
        is_complete = False
        for from_way in restriction.refs("from", "w"):
            for entry, chain, exit_node in self._passages(restriction, from_way):
                to_ways = [
                    w for w in restriction.refs("to", "w") if exit_node in self._way_nodes[w]
                ]
                via = self._lanes_through(chain, entry, exit_node)
                if not to_ways or via is None:
                    continue
                is_complete = True
                exits = {lane for way in to_ways for lane in self._leaving(way, exit_node)}
                for lane in self._leaving(from_way, entry):
                    is_same_way = to_ways == [from_way] and not via
                    meant = _exits_meant(restriction.value, lane, exits) if is_same_way else exits
                    add = (
                        self.rules.ban if restriction.value.startswith("no_") else self.rules.compel
                    )
                    add((lane ^ 1, *via), meant)
        return is_complete

    def _passages(
        self, restriction: Restriction, from_way: int
    ) -> Iterator[tuple[int, Chain, int]]:
        """Each way to cross the via members: the node of entry, the ways and the node of exit."""
        via_nodes, via_ways = restriction.refs("via", "n"), restriction.refs("via", "w")
        approach = self._way_nodes[from_way]
        if not via_ways:
            if len(via_nodes) == 1 and via_nodes[0] in approach:
                yield via_nodes[0], [], via_nodes[0]
        elif len(via_ways) <= MAX_VIA_WAYS and all(self._way_nodes[way] for way in via_ways):
            ends = {self._way_nodes[way][end] for way in via_ways for end in (0, -1)}
            for entry in sorted(ends.intersection(approach)):
                chain, exit_node = self._chain_from(entry, via_ways)
                if len(chain) == len(via_ways):
                    yield entry, chain, exit_node

    def _chain_from(self, node: int, ways: list[int]) -> tuple[Chain, int]:
        """As many of `ways` as join end to end, for members are not always listed in order."""
        chain: Chain = []
        left = {way: (self._way_nodes[way][0], self._way_nodes[way][-1]) for way in ways}
        while joining := [way for way, ends in left.items() if node in ends]:
            first, last = left.pop(joining[0])
            chain.append((joining[0], first != node))
            node = last if first == node else first
        return chain, node

    def _lanes_through(self, chain: Chain, node: int, exit_node: int) -> Run | None:
        """None if the map lacks a part of it, or this profile cannot use it."""
        lanes: list[int] = []
        for way, is_backward in chain:
            forward = self._forward_lanes[way]
            lanes += [lane ^ 1 for lane in reversed(forward)] if is_backward else forward
        for lane in lanes:
            if self._start_node[lane] != node:
                return None
            node = self._start_node[lane ^ 1]
        return tuple(lanes) if node == exit_node and len(lanes) <= MAX_VIA_SEGMENTS else None

    def _leaving(self, way: int, node: int) -> list[int]:
        lanes = (lane ^ turn for lane in self._forward_lanes[way] for turn in (0, 1))
        return [lane for lane in lanes if self._start_node[lane] == node]


def _exits_meant(value: str, way_back: int, exits: set[int]) -> set[int]:
    """Where `from` and `to` are the same way, only the value tells turning back from going on."""
    return {way_back} if value.endswith("u_turn") else (exits - {way_back} or exits)

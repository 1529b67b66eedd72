"""Judges car routes from the raw tags of an extract. It shares no code with the product."""

import math
import re
from collections import defaultdict
from itertools import pairwise

import osmium

ROADS = {"motorway", "trunk", "primary", "secondary", "tertiary"}
ROADS |= {f"{road}_link" for road in ROADS}
ROADS |= {"unclassified", "residential", "living_street", "service", "road"}
OPEN = {"yes", "permissive", "designated"}
LOCAL = {"private", "destination", "delivery", "customers", "permit", "residents", "unknown"}
SHUT = {"no", "agricultural", "forestry", "emergency", "restricted", "psv", "bus", "taxi"}
PASSABLE = {"gate", "lift_gate", "toll_booth", "cattle_grid", "border_control", "entrance"}
PASSABLE |= {"height_restrictor", "bump_gate", "sliding_gate", "swing_gate"}
TURNING_PLACES = {"turning_circle", "turning_loop", "mini_roundabout"}
CAR = {"maxheight": 1.9, "maxwidth": 1.9, "width": 1.9, "maxlength": 4.8, "maxweight": 2}


def metres(a, b):
    (lat1, lon1), (lat2, lon2) = map(math.radians, a), map(math.radians, b)
    north, east = math.sin((lat2 - lat1) / 2), math.sin((lon2 - lon1) / 2)
    return (
        2 * 6_371_008.8 * math.asin(math.sqrt(north**2 + math.cos(lat1) * math.cos(lat2) * east**2))
    )


def access(tags, keys=("motorcar", "motor_vehicle", "vehicle", "access")):
    return next((tags[key] for key in keys if tags.get(key) in OPEN | LOCAL | SHUT), None)


def is_too_tight(tags):
    figures = {key: re.fullmatch(r"([\d.]+) ?[mt]?", tags.get(key, "")) for key in CAR}
    return any(0 < float(figure[1]) < CAR[key] for key, figure in figures.items() if figure)


def is_drivable(tags):
    invited = access(tags, ("motorcar", "motor_vehicle", "vehicle")) in OPEN | LOCAL
    invited &= tags.get("highway") in ("track", "pedestrian") or tags.get("route") == "ferry"
    invited |= tags.get("highway") == "track" and access(tags) in OPEN
    invited |= tags.get("route") == "ferry" and not {tags.get("foot"), tags.get("bicycle")} & OPEN
    return (
        (tags.get("highway") in ROADS or invited)
        and access(tags) not in SHUT
        and not (is_too_tight(tags) or tags.get("construction") == "yes")
        and not (tags.get("area") == "yes" or tags.get("service") == "emergency_access")
    )


def stops_cars(tags):
    if is_too_tight(tags):
        return True
    if access(tags) or "barrier" not in tags:
        return access(tags) in SHUT
    is_low = tags.get("kerb") in ("lowered", "flush") or tags.get("highway") == "crossing"
    gives_way = tags.get("bollard") == "rising" or (tags["barrier"] == "kerb" and is_low)
    return tags["barrier"] not in PASSABLE and not gives_way


class Inspector:
    """
    Attributes:
        hops: by node, the nodes that a car may drive to next.
        local_hops: those of them, as pairs, that are not for through traffic.
        turning_places: the nodes made for turning, and those that a car may not drive through.
        on_ground: the nodes of roads that one can step onto.
        restrictions: by the first two nodes of each, (is it compulsory, its nodes).
    """

    def __init__(self, file):
        self.hops, self.neighbours = defaultdict(set), defaultdict(set)
        self.ways, self.places, self.barriers = {}, {}, set()
        self.local_hops, self.turning_places, self.on_ground = set(), set(), set()
        for way in osmium.FileProcessor(file, osmium.osm.WAY).with_filter(
            osmium.filter.KeyFilter("highway", "route")
        ):
            self.ways[way.id] = [node.ref for node in way.nodes]
            if is_drivable(tags := dict(way.tags)):
                self._add_way(self.ways[way.id], tags)
        for node in osmium.FileProcessor(file, osmium.osm.NODE):
            if node.id in self.neighbours:
                self.places[node.id] = (node.lat, node.lon)
                if stops_cars(tags := dict(node.tags)):
                    self.barriers.add(node.id)
                is_shut = node.id in self.barriers or access(tags) in LOCAL
                if is_shut or tags.get("highway") in TURNING_PLACES:
                    self.turning_places.add(node.id)
        self.on_ground &= self.places.keys()
        self.restrictions = defaultdict(list)
        for relation in osmium.FileProcessor(file, osmium.osm.RELATION):
            tags = relation.tags
            value = tags.get("restriction:motorcar", tags.get("restriction"))
            if value and "motorcar" not in tags.get("except", ""):
                for nodes in self._node_runs(relation.members):
                    self.restrictions[nodes[:2]].append((value.startswith("only_"), nodes))

    def faults(self, route):
        """Every rule that the route breaks."""
        nodes = self._with_part_hops(route)
        faults = [("one-way or closed", a, b) for a, b in pairwise(nodes) if b not in self.hops[a]]
        for index, (a, b, c) in enumerate(zip(nodes, nodes[1:], nodes[2:], strict=False)):
            if a != c and b in self.barriers:
                faults.append(("barrier", b))
            if a == c and b not in self.turning_places and self._may_go_on(nodes[: index + 2]):
                faults.append(("U-turn", b))
        faults += self._broken_restrictions(nodes)
        length = sum(metres(a, b) for a, b in pairwise(route.geometry))
        if abs(length - route.distance) > 0.05:
            faults.append(("distance", length, route.distance))
        return faults

    def _may_go_on(self, trail):
        a, b = trail[-2:]
        return any(
            ((a, b) in self.local_hops or (b, c) not in self.local_hops)
            and not self._broken_restrictions([*trail, c])
            for c in self.hops[b] - {a}
        )

    def _broken_restrictions(self, nodes):
        faults = []
        for index, hop in enumerate(pairwise(nodes)):
            rules = self.restrictions.get(hop, ())
            driven = {run: tuple(nodes[index : index + len(run)]) for _, run in rules}
            faults += [("banned", run) for only, run in rules if not only and driven[run] == run]
            musts = [run for only, run in rules if only]
            if musts and not any(driven[run] == run[: len(driven[run])] for run in musts):
                faults.append(("compulsory", musts))
        return faults

    def aimed_trips(self):
        """For each restriction, the trips that would be shortest by breaking it."""
        for only, run in (rule for rules in self.restrictions.values() for rule in rules):
            last_hops = [run[-2:]]
            if only:
                last_hops = [(node, other) for node in run[1:-1] for other in self.hops[node]]
            for hop in last_hops:
                if all(node in self.places for node in (*run[:2], *hop)):
                    yield self.places[run[0]], self.places[hop[1]]
                    yield self.between(*run[:2], 0.7), self.between(*hop, 0.6)

    def between(self, a, b, share):
        return tuple(
            p + share * (q - p) for p, q in zip(self.places[a], self.places[b], strict=True)
        )

    def _add_way(self, nodes, tags):
        is_implied = tags.get("highway") == "motorway" or tags.get("junction") in (
            "roundabout",
            "circular",
        )
        is_apart = tags.keys() & {"tunnel", "bridge", "motorroad", "route", "location"}
        if not is_apart and "motorway" not in tags["highway"]:
            self.on_ground.update(nodes)
        oneway = tags.get("oneway", "yes" if is_implied else "no")
        for a, b in pairwise(nodes):
            self.neighbours[a].add(b)
            self.neighbours[b].add(a)
            if access(tags) in LOCAL:
                self.local_hops |= {(a, b), (b, a)}
            if oneway not in ("-1", "reversible"):
                self.hops[a].add(b)
            if oneway not in ("yes", "true", "1", "reversible"):
                self.hops[b].add(a)

    def _node_runs(self, members):
        refs = defaultdict(list)
        for member in members:
            refs[member.role + member.type].append(member.ref)
        if not all(way in self.ways for way in refs["viaw"]):
            return
        cores = [refs["vian"]]
        if refs["viaw"]:
            first, *rest = (self.ways[way] for way in refs["viaw"])
            cores = [first, first[::-1]]
            for way in rest:
                cores = [c + w[1:] for c in cores for w in (way, way[::-1]) if w[0] == c[-1]]
            cores += [core[::-1] for core in cores if rest]
        for core in filter(None, cores):
            for before in self._beside(refs["fromw"], core[0]):
                for after in self._beside(refs["tow"], core[-1]):
                    if refs["fromw"] != refs["tow"] or before == after:
                        yield (before, *core, after)

    def _beside(self, ways, node):
        hops = (hop for way in ways for hop in pairwise(self.ways.get(way, ())))
        return [a + b - node for a, b in hops if node in (a, b)]

    def _with_part_hops(self, route):
        """The path, with the far node of each hop that it starts or ends part-way along."""
        nodes = list(route.path)
        for point in (route.geometry[0], route.geometry[-1]):
            if nodes and metres(point, here := self.places[nodes[0]]) > 1e-4:
                detours = {
                    other: metres(here, point) + metres(point, there) - metres(here, there)
                    for other in self.neighbours[nodes[0]]
                    if (there := self.places.get(other))
                }
                assert min(detours.values()) < 1e-3, "the end is not on a road"
                nodes.insert(0, min(detours, key=detours.get))
            nodes.reverse()
        return nodes

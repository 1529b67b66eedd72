"""Snapping, ends part-way along a road, and the options of a search."""

import math
import pickle
import random
from itertools import pairwise

import numpy as np
import pytest

import vereda
from tests.roads.inspector import metres
from tests.roads.sketch import at
from tests.roads.test_rules import near
from vereda import InputError, LatLon
from vereda.roads.town import HARBOUR, HILLTOP


def test_a_point_snaps_along_the_road_not_to_a_node(sketch):
    town = sketch({1: (0, 0), 2: (1000, 0), 3: (500, 50), 4: (500, 70)})
    town.way(1, 2, name="Long Road"), town.way(3, 4)
    route = town.route(at(500), 2)
    assert (route.cost, route.path, route.streets) == (near(500), [2], ["Long Road"])
    assert route.geometry == [pytest.approx(at(500), abs=1e-9), town.points[2]]


def test_an_island_loses_to_a_main_road_that_is_about_as_near(sketch):
    town = sketch({1: (0, 0), 2: (1000, 0), 3: (500, 50), 4: (500, 180)})
    town.way(1, 2), town.way(3, 4)
    assert town.route(at(500, 40), 2).start.distance == near(40)
    assert town.route(at(505, 170), at(505, 150)).cost == near(20)


def test_a_long_piece_follows_the_great_circle(sketch):
    town = sketch({1: LatLon(60, 10), 2: LatLon(60, 14)})
    town.way(1, 2)
    top = math.degrees(math.atan(math.tan(math.radians(60)) / math.cos(math.radians(2))))
    assert town.roads().snap((top, 12)).distance == near(0)
    assert town.route(1, (top, 12)).cost == near(metres((60, 10), (top, 12)))


def test_snapping_matches_a_scan_of_every_piece(sketch):
    rng = np.random.default_rng(0)
    corners = rng.uniform(0, 3000, (60, 2))
    town = sketch(dict(enumerate(corners.tolist(), 1)))
    town.way(*town.points)
    roads, starts, steps = town.roads(), corners[:-1], np.diff(corners, axis=0)
    for point in rng.uniform(-200, 3200, (200, 2)):
        shares = np.clip(((point - starts) * steps).sum(1) / (steps**2).sum(1), 0, 1)
        gaps = np.linalg.norm(starts + shares[:, None] * steps - point, axis=1)
        assert roads.snap(at(*point)).distance == near(gaps.min())


@pytest.fixture
def ring(sketch):
    town = sketch({1: (0, 0), 2: (200, 0), 3: (400, 0), 4: (400, 100), 5: (0, 100)})
    town.way(3, 4, 5, 1, maxspeed="100")
    return town


def test_both_ends_on_one_segment(ring):
    ring.way(1, 2, 3, oneway="yes")
    along = ring.route(at(50), at(150))
    assert (along.cost, along.path, len(along.geometry)) == (near(100), [], 2)
    assert ring.route(at(50), at(250)).path == [2]
    against = ring.route(at(150), at(50))
    assert (against.cost, against.path) == (near(900), [2, 3, 4, 5, 1])


def test_going_round_can_beat_staying_on_a_slow_segment(ring):
    ring.way(1, 2, 3, maxspeed="5")
    assert ring.route(at(10), at(390), optimize="fastest").path == [1, 5, 4, 3]


@pytest.mark.parametrize(("point", "path"), [(1, [1]), (2, [2]), (3, [3]), (at(70), [])])
def test_a_start_that_is_the_goal(sketch, point, path):
    town = sketch({1: (0, 0), 2: (100, 0), 3: (200, 0)})
    town.way(1, 2, 3, oneway="yes")
    route = town.route(point, point)
    assert (route.cost, route.path, len(route.geometry)) == (0, path, 2)


def test_no_route(sketch):
    town = sketch({1: (0, 0), 2: (100, 0)})
    town.way(1, 2, oneway="yes")
    route = town.route(2, 1)
    assert (route.status, route.path, route.geometry, route.steps) == ("unreachable", [], [], [])
    assert route.distance == route.duration == math.inf


@pytest.mark.parametrize("profile", ["car", "foot"])
def test_a_closed_way_and_nodes_in_one_place(sketch, profile):
    town = sketch({1: (0, 0), 2: (100, 0), 3: (100, 0), 4: (100, 100), 5: (0, 100)})
    town.way(1, 2, 2, 3, 4, 5, 1)
    route = town.route(at(10), at(0, 10), profile)
    assert (route.cost, route.path) == (near(20), [1])
    assert town.route(at(90), at(100, 10), profile).path == [2, 3]


def test_the_antimeridian_is_no_seam(sketch):
    town = sketch({1: LatLon(0, 179.999), 2: LatLon(0, -179.999)})
    town.way(1, 2)
    route = town.route(1, (0, -179.9995))
    assert route.cost == near(metres((0, 0), (0, 0.0015)))
    parts = [[[179.999, 0], [180, 0]], [[-180, 0], [-179.9995, 0]]]
    assert route.__geo_interface__["geometry"]["coordinates"] == parts
    area = town.roads().isochrone(town.points[1], 1000).area
    assert [part.bounds[2] - part.bounds[0] < 0.01 for part in area.geoms] == [True, True]


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ((-25.0, -20.0), "swapped: try -20.0,-25.0"),
        ((-20.1, -25.0), "11.\\d+ km from the nearest usable road. Choose"),
        ((91, 0), "not on the Earth"),
        *[(bad, "must be LatLon") for bad in ("12", (1, 2, 3), (math.nan, 0), 5, vereda.XY(0, 0))],
    ],
)
def test_bad_points(town, point, message):
    with pytest.raises(InputError, match=f"The goal .*{message}"):
        town.find_path(HARBOUR, point)


def test_the_snap_limit_can_be_raised():
    roads = vereda.read_roads("town")
    roads.snap_limit = 20_000
    assert 11_000 < pickle.loads(pickle.dumps(roads)).snap((-20.1, -25.0)).distance < 11_200


@pytest.mark.parametrize(
    "options",
    [
        *({"algorithm": name} for name in ("astar", "dijkstra", "bidirectional")),
        {"heuristic": "landmarks"},
        {"heuristic": lambda node: 0},
        {"queue": "fibonacci"},
    ],
)
def test_exact_algorithms_agree(town, options):
    rng = random.Random(0)
    points = [(rng.uniform(-20, -19.991), rng.uniform(-25, -24.99)) for _ in range(12)]
    for start, goal in [*pairwise(points), (HARBOUR, HARBOUR), (HARBOUR, (-20, -25.0002))]:
        route = town.find_path(start, goal, **options)
        assert route.cost == pytest.approx(town.find_path(start, goal).cost)
        assert route.duration == pytest.approx(route.cost)


@pytest.mark.parametrize("options", [{"algorithm": "ida"}, {"max_nodes": 200}])
def test_algorithms_that_save_memory(town, options):
    goal = (-19.9975, -24.997)
    assert town.find_path(HARBOUR, goal, **options).cost == pytest.approx(
        town.find_path(HARBOUR, goal).cost
    )


@pytest.mark.parametrize("options", [{"algorithm": "greedy"}, {"algorithm": "bfs"}, {"weight": 3}])
def test_inexact_algorithms_say_so(town, options):
    route = town.find_path(HARBOUR, HILLTOP, **options)
    assert route.guarantee != "optimal"
    assert route.duration == pytest.approx(route.cost)
    assert route.cost >= town.find_path(HARBOUR, HILLTOP).cost - 1e-9


@pytest.mark.parametrize("goal", [HILLTOP, (-20, -25.0002)])
def test_max_cost_is_inclusive(town, goal):
    cost = town.find_path(HARBOUR, goal).cost
    assert town.find_path(HARBOUR, goal, max_cost=cost)
    assert town.find_path(HARBOUR, goal, max_cost=cost * 0.99).reason == "max_cost"


def test_a_budget_stops_the_search(town):
    route = town.find_path(HARBOUR, HILLTOP, max_expansions=3)
    assert (route.status, route.expanded, route.geometry) == ("stopped", 3, [])


def test_traces_and_heuristics_speak_of_nodes(town):
    heard, goal = [], town.snap(HILLTOP).point

    def flight(node):
        return metres(town.coordinates(node), goal) / (50 / 3.6)

    route = town.find_path(HARBOUR, HILLTOP, heuristic=flight, trace=True)
    town.find_path(HARBOUR, HILLTOP, heuristic=flight, trace=heard.append)
    assert heard == list(route.trace)
    assert route.cost == pytest.approx(town.find_path(HARBOUR, HILLTOP).cost)
    assert route.expanded < town.find_path(HARBOUR, HILLTOP, algorithm="dijkstra").expanded
    assert heard[0].state in route.path


def test_batches_and_pickles(town):
    pairs = [(HARBOUR, HILLTOP), (HILLTOP, HARBOUR)] * 20
    routes = pickle.loads(
        pickle.dumps(pickle.loads(pickle.dumps(town)).find_paths(pairs, workers=4))
    )
    assert [r.geometry for r in routes] == [town.find_path(*pair).geometry for pair in pairs]

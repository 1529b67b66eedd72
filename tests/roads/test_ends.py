"""Which road a trip starts and ends on: one where a person can stand, and that leads somewhere."""

import numpy as np
import pytest

import vereda
from tests.roads.sketch import at
from tests.roads.test_rules import FERRY, near

SEPARATED = [
    {"bridge": "yes"},
    {"bridge": "viaduct"},
    {"highway": "motorway"},
    {"highway": "motorway_link"},
    {"highway": "trunk", "motorroad": "yes"},
]
ENCLOSED = [{"tunnel": "yes"}, {"location": "underground"}, {**FERRY, "motorcar": "yes"}]


@pytest.fixture
def beside(sketch):
    """A street, and 60 m north of it a way that joins it far to the east."""

    def build(**tags):
        town = sketch({1: (-500, 0), 2: (1400, 0), 3: (1400, 60), 4: (-500, 60)})
        town.way(4, 1, 2, 3), town.way(4, 3, **tags)
        return town

    return build


@pytest.mark.parametrize("tags", SEPARATED + ENCLOSED)
def test_a_point_beside_a_way_that_cannot_be_stepped_onto_goes_to_the_street(beside, tags):
    town = beside(**tags)
    route = town.route(at(0, 40), at(400))
    assert (route.distance, route.start.distance) == near((400, 40))
    assert town.route(at(400), at(0, 40)).distance == near(400)
    assert town.roads().isochrone(at(0, 40), 100).start.distance == near(40)


@pytest.mark.parametrize("tags", SEPARATED + ENCLOSED)
def test_one_can_be_on_a_bridge_or_a_motorway_but_is_above_a_tunnel(beside, tags):
    assert beside(**tags).roads().snap(at(0, 58)).distance == near(2 if tags in SEPARATED else 58)


@pytest.mark.parametrize(
    "tags", [{"tunnel": "building_passage"}, {"tunnel": "no"}, {"bridge": "no"}]
)
def test_ways_at_street_level(beside, tags):
    assert beside(**tags).roads().snap(at(0, 40)).distance == near(20)


@pytest.mark.parametrize("tags", SEPARATED + ENCLOSED)
def test_such_a_way_serves_where_there_is_no_other(sketch, tags):
    town = sketch({1: (0, 0), 2: (20_000, 0), 3: (20_100, 0)})
    town.way(1, 2, **tags), town.way(2, 3)
    assert town.route(at(5000, 20), 3).distance == near(15_100)
    with pytest.raises(vereda.InputError, match="km from the nearest usable road"):
        town.route(at(5000, 900), 3)


def test_a_landing_with_no_road_is_a_place_to_stand(sketch):
    town = sketch({1: (0, 0), 2: (100, 0), 3: (400, 0)})
    town.way(1, 2), town.way(2, 3, **FERRY)
    assert town.route(1, at(450), "foot").path == [1, 2, 3]


@pytest.fixture
def fragment(sketch):
    """A main street, and some way north of it a street of its own."""

    def build(north, length=300):
        town = sketch({1: (0, 0), 2: (9000, 0), 3: (0, north), 4: (length, north)})
        town.way(1, 2), town.way(3, 4)
        return town

    return build


@pytest.mark.parametrize("length", [300, 3000])
def test_an_end_on_a_fragment_moves_only_if_the_trip_needs_it(fragment, length):
    town, there = fragment(240, length), at(100, 240)
    out, back = town.route(there, at(600)), town.route(at(600), there)
    assert (out.distance, out.start.distance, out.cut_off) == (near(500), near(240), ())
    assert (back.distance, back.goal.distance) == near((500, 240))
    within = town.route(there, at(200, 240))
    assert (within.distance, within.start.distance) == near((100, 0))


@pytest.mark.parametrize(
    "options", [{"algorithm": "ida"}, {"max_expansions": 3}, {"max_cost": 501}]
)
def test_the_options_apply_to_the_trip_between_the_moved_ends(fragment, options):
    assert fragment(240).roads().find_path(at(600), at(100, 240), **options).cost == near(500)


def test_an_isochrone_starts_off_an_island(fragment):
    assert fragment(240).roads().isochrone(at(100, 240), 1000).length == near(1100)


def test_an_end_too_far_to_move_is_named(fragment):
    town, there = fragment(260), at(100, 260)
    out, back = town.route(there, 2), town.route(2, there)
    assert (out.status, out.cut_off, back.cut_off) == ("unreachable", ("start",), ("goal",))
    assert (out.start.distance, out.to_dict()["cut_off"]) == (near(0), ["start"])
    assert "the goal is cut off" in repr(back)


def test_no_end_moves_past_the_snap_limit(fragment):
    roads = fragment(240).roads()
    roads.snap_limit = 100
    assert roads.find_path(at(100, 240), at(600)).cut_off == ("start",)


def test_a_one_way_trap_is_a_good_goal_and_a_bad_start(sketch):
    town = sketch({1: (0, 0), 2: (3000, 0), 3: (3000, 200), 4: (2000, 200)})
    town.way(1, 2), town.way(2, 3, 4, oneway="yes")
    assert town.route(1, at(2500, 200)).distance == near(3700)
    assert town.route(at(2500, 200), 1).distance == near(2500)


def test_an_end_moves_to_the_network_that_the_other_end_is_on(sketch):
    rows = {0: 9000, 150: 100, 350: 4000}
    town = sketch({n + end: (end * east, n) for n, east in rows.items() for end in (0, 1)})
    town.points = {node + 1: point for node, point in town.points.items()}
    for north in rows:
        town.way(north + 1, north + 2)
    assert town.route(at(50, 160), at(1050, 0)).start.distance == near(160)
    assert town.route(at(50, 190), at(1050, 350)).start.distance == near(160)
    points = [at(east, north) for east in (50, 80) for north in (0, 160, 190, 350, 700)]
    roads = town.roads()
    costs = [[roads.find_path(a, b).cost for b in points] for a in points]
    np.testing.assert_allclose(roads.cost_matrix(points, points), costs)

"""Where a car may turn round, on a T whose left turn is banned."""

import pytest

from tests.roads.sketch import at
from tests.roads.test_rules import near

START, GOAL = at(10), at(100, 90)


@pytest.fixture
def tee(sketch):
    """The street 1-2-3 has the side street 2-4. With tags, it goes on from 3 to a far dead end."""

    def build(node=None, **tags):
        town = sketch({1: (0, 0), 2: (100, 0), 3: (200, 0), 4: (100, 100), 5: (1200, 0)})
        town.way(1, 2), town.way(2, 3), town.way(2, 4), town.way(3, 5, **tags)
        town.restrict("no_left_turn", 1, 2, 3)
        town.node_tags[3] = node or {}
        return town

    return build


@pytest.mark.parametrize(
    ("node", "tags"),
    [
        ({"barrier": "bollard"}, {}),
        ({"barrier": "gate", "access": "private"}, {}),
        ({"barrier": "gate"}, {"access": "no"}),
        ({"motor_vehicle": "no"}, {}),
        *[({"highway": v}, {}) for v in ("turning_circle", "turning_loop", "mini_roundabout")],
        *[({}, {"access": value}) for value in ("private", "destination", "no")],
        ({}, {"oneway": "-1"}),
        ({}, {"highway": "footway"}),
    ],
)
def test_before_whatever_closes_the_way_on_and_at_turning_places(tee, node, tags):
    town = tee(node, **tags)
    route = town.route(START, GOAL)
    assert (route.path, route.distance) == ([2, 3, 2], near(380))
    assert town.route(START, GOAL, optimize="fastest").cost == near(380 / 25 * 3.6)


@pytest.mark.parametrize(("value", "target"), [("only_u_turn", 2), ("no_straight_on", 4)])
def test_where_a_restriction_leaves_nothing_else(tee, value, target):
    town = tee()
    town.restrict(value, 2, 3, target)
    assert town.route(START, GOAL).distance == near(380)


@pytest.mark.parametrize("node", [{}, {"barrier": "gate"}, {"highway": "traffic_signals"}])
def test_not_where_the_road_goes_on(tee, node):
    assert tee(node).route(START, GOAL).path == [2, 3, 5, 3, 2]


def test_not_where_a_sign_bans_it(tee):
    town = tee({"highway": "turning_circle"})
    town.restrict("no_u_turn", 2, 3, 2)
    assert town.route(START, GOAL).path == [2, 3, 5, 3, 2]


@pytest.mark.parametrize(("node", "path"), [({}, []), ({"barrier": "bollard"}, [2, 3, 2])])
def test_the_edge_of_the_extract_is_no_dead_end(tee, node, path):
    town = tee(node)
    del town.points[5]
    roads = town.roads()
    roads.snap_limit = 1
    assert roads.find_path(START, GOAL).path == path


def test_a_turning_circle_part_way_along_a_way(sketch):
    town = sketch({1: (0, 0), 2: (100, 0), 3: (200, 0), 4: (100, 100), 5: (1200, 0)})
    town.restrict("no_left_turn", town.way(1, 2), 2, town.way(2, 4)), town.way(2, 3, 5)
    town.node_tags[3] = {"highway": "turning_circle"}
    assert town.route(START, GOAL).distance == near(380)


@pytest.mark.parametrize("profile", ["car", "bike", "foot"])
def test_turning_round_at_a_barrier_does_not_pass_it(tee, profile):
    roads = tee({"barrier": "wall"}).roads(profile)
    roads.snap_limit = 1
    assert roads.find_path(START, at(1100)).status == "unreachable"

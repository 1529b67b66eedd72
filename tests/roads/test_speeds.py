"""Speed limits and timetables, as mappers write them."""

import pytest

from tests.roads.test_rules import FERRY, near


@pytest.mark.parametrize(
    ("text", "kmh"),
    [
        *[(text, 50) for text in ("50", "50 km/h", "50kmh", "50 KPH", "DE:urban", "60;50")],
        *[(text, 25) for text in ("0", "signals", "variable", "fast", "", "FR:rural")],
        ("30 mph", 48.28032),
        ("10 knots", 18.52),
        ("DE:zone:30", 30),
        ("DE:zone30", 30),
        ("walk", 7),
        ("none", 130),
    ],
)
def test_speed_limits(sketch, text, kmh):
    town = sketch({1: (0, 0), 2: (1000, 0)})
    town.way(1, 2, maxspeed=text)
    assert town.route(1, 2).duration == near(3600 / kmh)


@pytest.fixture
def crossing(sketch):
    """Between two quays, 2-3-4 is a way of so many metres."""

    def build(metres, **tags):
        quays = {1: (-100, 0), 5: (metres + 100, 0)}
        town = sketch({2: (0, 0), 3: (metres / 4, 0), 4: (metres, 0), **quays})
        town.way(1, 2), town.way(2, 3, 4, **tags), town.way(4, 5)
        return town

    return build


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *[(text, 1200) for text in ("20", "00:20", "0:20", "00:20:00", "PT20M", "pt1200s")],
        *[(text, 1200) for text in ("20 min", "20min", "20m", "20 Minutes", " 20 ", "0:20 h")],
        *[(text, 1200) for text in ("15-20", "15 - 20 min", "00:20;00:15", "P0Y0M0DT0H20M")],
        *[(text, 5400) for text in ("90", "1:30", "1h30", "1 h 30 min", "1.5 hours", "1,5h")],
        *[(text, 5400) for text in ("PT1H30M", "PT1.5H", "PT01:30:00", "PT013000", "00:90")],
        *[(text, 93_600) for text in ("26:00", "P1DT2H", "1 day 2 hours")],
        ("120", 7200),
        ("7.5", 450),
        ("0:00:45", 45),
        *[(text, 72) for text in ("", "0", "00:00", "varies", "P1M", "20 km", "1:2:3:4")],
    ],
)
def test_a_ferry_takes_its_duration_however_that_is_written(crossing, text, seconds):
    route = crossing(300, **FERRY, motorcar="yes", duration=text).route(2, 4, optimize="fastest")
    assert route.cost == near(seconds)


@pytest.mark.parametrize("optimize", ["fastest", "shortest"])
@pytest.mark.parametrize("profile", ["car", "bike", "foot"])
def test_a_timetable_holds_for_all_on_board_and_for_the_whole_way(crossing, profile, optimize):
    town = crossing(40_000, **FERRY, access="yes", duration="01:00", maxspeed="5")
    town.way(3, 1, **FERRY, access="yes", duration="09:00", oneway="yes")
    assert town.route(2, 4, profile, optimize).duration == near(3600)
    assert town.route(4, 2, profile, optimize).duration == near(3600)


@pytest.mark.parametrize(
    ("tags", "seconds"),
    [
        ({"highway": None, "route": "shuttle_train"}, 600),
        ({"bridge": "movable"}, 600),
        ({}, 300 / 25 * 3.6),
    ],
)
def test_which_ways_keep_a_timetable(crossing, tags, seconds):
    assert crossing(300, duration="10", **tags).route(2, 4).duration == near(seconds)


def test_the_stump_of_a_clipped_ferry_does_not_take_the_whole_duration(sketch):
    town = sketch({1: (0, 0), 2: (300, 0)})
    town.way(1, 2, 99, **FERRY, duration="10:00")
    assert town.route(1, 2, "foot").duration == near(72)

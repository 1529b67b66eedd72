import json
import math

import pytest

from vereda import XY, InputError, LatLon, open_saved, read_graph

METRES_IN_A_DEGREE = 111_195.08


def line(*positions, **members):
    return {"type": "LineString", "coordinates": positions, **members}


def named(name):
    return {"type": "name", "properties": {"name": name}}


@pytest.fixture
def read(tmp_path):
    def read(*geometries, crs=None, properties=None, **options):
        features = [{"geometry": each, "properties": properties} for each in geometries]
        (tmp_path / "a.geojson").write_text(json.dumps({"features": features, "crs": crs}))
        return read_graph(tmp_path / "a.geojson", **options)

    return read


def costs(graph):
    return sorted({cost for *_, cost in graph.edges()})


@pytest.mark.parametrize(
    "crs",
    [
        named("urn:ogc:def:crs:EPSG::6706"),
        named("EPSG:7844"),
        named("EPSG:9518"),  # with heights
        named("ESRI:104199"),
        named("+init=epsg:4258"),
        {"type": "EPSG", "properties": {"code": 6706}},
        "http://www.opengis.net/def/crs/EPSG/0/6706",
    ],
    ids=str,
)
@pytest.mark.filterwarnings("error")
def test_any_system_in_degrees_costs_metres(read, crs):
    graph = read(line([12, 42], [12, 42.001]), crs=crs)
    assert graph.find_path(LatLon(42, 12), LatLon(42.001, 12)).cost == pytest.approx(111.195, 1e-5)


@pytest.mark.parametrize(
    "crs",
    [
        named("urn:ogc:def:crs:EPSG::4647"),
        named("EPSG:4087"),
        named("+proj=utm +zone=32 +datum=WGS84"),
        named("the site's own"),
        {"type": "EPSG", "properties": {"code": 4647}},
    ],
    ids=str,
)
def test_any_projection_is_a_plane(read, crs):
    start, goal = XY(32_500_000, 5_700_000), XY(32_500_003, 5_700_004)
    for graph in (read(line(start, goal), crs=crs), read(line(start, goal, crs=crs))):
        assert graph.find_path(start, goal).cost == 5
        assert type(graph.nodes[0]) is XY


def test_grads_from_paris_become_degrees_from_greenwich(read):
    graph = read(line([0, 54], [0, 55]), crs=named("EPSG:4807"))
    assert graph.nodes[0] == pytest.approx((48.6, 2.33722917))
    assert costs(graph) == pytest.approx([0.9 * METRES_IN_A_DEGREE])


@pytest.mark.parametrize("name", ["local", "EPSG:999999", "EPSG:4978"])
def test_an_unknown_system_is_asked_about(read, name):
    with pytest.raises(InputError, match=f"'{name}'.*coordinate_system='planar'"):
        read(line([0, 0], [0, 2]), crs=named(name))
    assert costs(read(line([0, 0], [0, 2]), crs=named(name), coordinate_system="planar")) == [2]
    graph = read(line([0, 0], [0, 1]), crs=named(name), coordinate_system="geographic")
    assert costs(graph) == pytest.approx([METRES_IN_A_DEGREE])


def test_projected_lines_without_a_crs_say_how_to_read_them(read):
    with pytest.raises(InputError, match="coordinate_system='planar'"):
        read(line([500, 700], [503, 704]))
    assert costs(read(line([500, 700], [503, 704]), coordinate_system="planar")) == [5]


def test_lines_in_two_systems_are_refused(read):
    with pytest.raises(InputError, match="in one system"):
        read(line([0, 0], [1, 1]), line([0, 0], [1, 1], crs=named("EPSG:27700")))


@pytest.mark.parametrize(
    ("first", "second", "degrees"),
    [
        ([[179, 0], [180, 0]], [[-180, 0], [-179, 0]], 2),
        ([[-179, 0], [-180, 0]], [[180, 0], [178, 0]], 3),
        ([[179.1, 0], [190.1, 0]], [[-169.9, 0], [-168.9, 0]], 12),
        ([[10, 89], [10, 90]], [[-70, 90], [-70, 88]], 3),
    ],
)
def test_one_place_written_two_ways_is_one_node(read, first, second, degrees):
    start, goal = LatLon(*first[0][::-1]), LatLon(*second[1][::-1])
    whole = {"type": "MultiLineString", "coordinates": [first, second]}
    for graph in (read(line(*first), line(*second)), read(whole)):
        result = graph.find_path(start, goal)
        assert result.path == [start, LatLon(*first[1][::-1]), goal]
        assert result.cost == pytest.approx(degrees * METRES_IN_A_DEGREE)


STREET = line([0, 1, 0], [1, 1, 0], [2, 1, 0])
WEST, CROSSING, NORTH = LatLon(1, 0), LatLon(1, 1), LatLon(2, 1)


def bridge(height):
    return line([1, 0, height], [1, 1, height], [1, 2, height])


@pytest.mark.parametrize("height", [8, -1])
def test_a_bridge_or_tunnel_does_not_join_the_street(read, tmp_path, height):
    read(STREET, bridge(height), line([0, 0], [1, 1])).save(tmp_path / "a.vereda")
    graph = open_saved(tmp_path / "a.vereda")
    assert not graph.find_path(WEST, NORTH)
    assert graph.find_path(WEST, LatLon(0, 0)).path[1] == (CROSSING, 0)
    assert graph.find_path(LatLon(0, 1), NORTH).path[1] == (CROSSING, height)
    assert graph.coordinates((CROSSING, height)) == CROSSING


@pytest.mark.parametrize("height", [0.01, None])
def test_a_rounded_or_missing_height_still_joins(read, height):
    assert read(STREET, bridge(height)).find_path(WEST, NORTH).path == [WEST, CROSSING, NORTH]


def test_a_line_without_heights_cannot_choose_between_two_bridges(read):
    with pytest.raises(InputError, match=r"feature 3: .* at several heights"):
        read(bridge(4), bridge(8), line([0, 0], [1, 1]))


def test_a_lift_joins_levels_and_keeps_its_cost(read):
    lift = line([1, 1, 0], [1, 1, 0], [1, 1, 4], [1, 1, 8])
    graph = read(STREET, bridge(8), lift, properties={"minutes": "2,5"}, weight="minutes")
    assert graph.find_path(WEST, NORTH).cost == pytest.approx(1.25 + 2.5 + 1.25)


@pytest.mark.parametrize("position", ["12", [1, None], [1, math.nan], [[1, 2], [3, 4]]])
def test_a_position_is_a_list_of_numbers(read, position):
    with pytest.raises(InputError, match="each position"):
        read(line([0, 0], position))


def test_a_misspelt_geometry_does_not_drop_its_line(tmp_path):
    features = [{"geometry": STREET}, {"type": "Feature", "geom": bridge(0)}]
    (tmp_path / "a.geojson").write_text(json.dumps({"features": features}))
    with pytest.raises(InputError, match='feature 2 has no "geometry"'):
        read_graph(tmp_path / "a.geojson")

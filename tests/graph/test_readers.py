import gzip
import json
import math
import random
from contextlib import suppress

import networkx as nx
import numpy as np
import pytest

from vereda import XY, Graph, InputError, LatLon, read_graph

EDGES = [(1, 2, 1.5), (2, 3, 20.0), (3, 1, 4.0)]
DIMACS = "c three nodes\np sp 3 4\na 1 2 1.5\nc between\na 2 3 20\na 2 3 25\na 3 1 4\n"
POINTS = "p aux sp co 3\nv 2 -73500000 41000000\nv 1 -73000000 41500000\nv 3 -74000000 41000000\n"
TABLE = "source,target,cost\n1,2,1.5\n2,3,20\n2,3,25\n3,1,4\n"
GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="l" for="edge" attr.name="length" attr.type="string"><default>4</default></key>
<graph edgedefault="directed"><node id="1"/><node id="2"/><node id="3"/>
<edge source="1" target="2" id="0"><data key="l">1.5</data></edge>
<edge source="2" target="3" id="0"><data key="l">20</data></edge>
<edge source="2" target="3" id="0"><data key="l">100</data></edge>
<edge source="3" target="1" id="0"/></graph></graphml>"""
METRES_IN_A_DEGREE = 111_195.08


def lines(*features, **members):
    return json.dumps(
        {
            "type": "FeatureCollection",
            "features": [
                {"properties": properties, "geometry": {"type": "LineString", "coordinates": line}}
                for line, properties in features
            ],
            **members,
        }
    )


CROSSING = lines(
    ([[0, 0], [1, 0], [4, 0]], {"minutes": 8}),
    ([[1.0, -1, 30], [1.0, 0.0, 30], [1, 2, 30]], {"minutes": "3", "oneway": "-1"}),
)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        content = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.gr", DIMACS),
        ("a.GR.gz", "\ufeff" + DIMACS.upper().replace("\n", " \r\n\r\n\t").replace(" ", "\t")),
        ("a.gr", DIMACS.replace("\n", "\r").strip()),
        ("a.csv.gz", TABLE),
        ("a.csv", "Trips\n\nTo;From;Note;Distância (km)\n2;1;Route 7;1,5\n3;2;;20\n1;3;x;4\n"),
        ("a.csv", ",u,v,key,lanes,length\n0,1,2,0,2,1.5\n1,2,3,0,2,20\n2,3,1,0,1,4\n"),
        ("a.csv", "from,to,cost,oneway\n1,2,1.5,yes\n3,2,20,-1\n3,1,4,TRUE\n"),
        ("a.csv", "from,to,km\n1.0,2,1.5\n2.0,3,20\n3.0,1,4\n"),
        ("a.csv", "from;to;km\n1,00;2;1,5\n2,00;3;20\n3,00;1;4\n"),
        ("a.csv", "from;to;km\n1E+00;2;1,5\n2,00E+00;3;20\n3;1;4\n"),
        ("a.txt", "1.000e+00 2.000e+00 1.5e+00\n2.000e+00 3.000e+00 2e+01\n3 1 4\n"),
        ("a.csv", TABLE + "Total,,50.5\n"),
        ("a.csv", TABLE + "TOTAL:,9,50.5\n"),
        ("a.csv", "1,2,1.5\n2,3,20\n3,1,4"),
        ("a.txt", "# from tail to head\n1 2 1.5\n2 3 20\n3 1 4"),
        ("a.graphml", GRAPHML),
    ],
)
def test_every_form_gives_the_same_graph(write, name, text):
    assert repr(sorted(read_graph(write(name, text)).edges())) == repr(EDGES)
    assert read_graph(write(name, text), directed=False).find_path(2, 3).cost == 5.5


def test_table_options(write):
    file = write("a.csv", "shop,house,km,minutes,Type\n007,7,2,30,Undirected\n")
    graph = read_graph(file, source="shop", target="house", weight="Minutes")
    assert sorted(graph.edges()) == [("007", "7", 30), ("7", "007", 30)]
    graph = read_graph(file, source="shop", target="house", weight=None, directed=True)
    assert list(graph.edges()) == [("007", "7", 1)]


def test_nodes_named_like_titles_are_not_a_header(write):
    assert read_graph(write("a.csv", "s,u,2\nu,v,1\nv,x,4\n")).find_path("s", "x").cost == 7
    assert read_graph(write("a.csv", "u,v\ns,u\nu,v\n")).find_path("s", "v").cost == 2


def test_names_that_look_the_same_are_one_node(write):
    file = write("a.csv", "from,to\nLuz,São Bento\nSa\u0303o\u00a0Bento ,luz\n")
    graph = read_graph(file, letter_case="keep")
    assert graph.find_path("Luz", "luz").path == ["Luz", "São Bento", "luz"]
    assert graph.node_from_text("SÃO  BENTO") == "São Bento"
    with pytest.raises(InputError, match="'LUZ' is not in the graph"):
        graph.node_from_text("LUZ")
    places = write("nodes.csv", "id,x,y\nLUZ,1,2\nsão bento,3,4\n")
    graph = read_graph(file, places, letter_case="ignore")
    assert graph.find_path("São Bento", "Luz").cost == 1
    assert graph.coordinates("Luz") == (1, 2)


def test_coordinates_files(write):
    table = "id;lon;lat\n2;-73,5;41\n1;-73;41,5\n3;-74;41\n"
    for graph in (
        read_graph(write("a.gr", DIMACS), coordinates=write("a.co.gz", POINTS)),
        read_graph(write("a.csv", TABLE), coordinates=write("nodes.csv", table)),
    ):
        assert repr(graph.coordinates(1)) == "LatLon(lat=41.5, lon=-73.0)"
    plane = write("plane.co", "p aux sp co 3\nv 1 5 7\nv 2 0 0\nv 3 900 1\n")
    assert repr(read_graph(write("a.gr", DIMACS), plane).coordinates(1)) == "XY(x=5.0, y=7.0)"


def test_lines_meet_at_inner_vertices(write):
    file, north, west = write("a.geojson", CROSSING), LatLon(2, 1), LatLon(0, 0)
    result = read_graph(file).find_path(north, west)
    assert result.path == [north, LatLon(0, 1), west]
    assert result.cost == pytest.approx(3 * METRES_IN_A_DEGREE)
    assert read_graph(file, weight="minutes").find_path(north, west).cost == pytest.approx(2 + 2)
    assert not read_graph(file).find_path(west, north)
    assert read_graph(file, directed=False).find_path(west, north)
    assert not read_graph(file, directed=True).find_path(north, west)


def test_projected_lines_are_planar_and_parts_stay_apart(write):
    parts = [[[5e5, 7e6], [500_003, 7_000_004]], [[0, 0], [1, 0]]]
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32723"}}
    text = json.dumps({"type": "MultiLineString", "coordinates": parts, "crs": crs})
    costs = read_graph(write("a.json", text)).cost_matrix(
        [XY(5e5, 7e6)], [XY(*parts[0][1]), (0, 0)]
    )
    assert costs.tolist() == [[5, math.inf]]


def test_a_saved_graph_is_read_too(tmp_path):
    Graph.from_edges(EDGES).save(tmp_path / "network.bin")
    assert list(read_graph(tmp_path / "network.bin").edges()) == EDGES


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.gr", DIMACS.replace("3 1 4", "3 1 -4"), {}, "line 7: the cost -4"),
        ("a.gr", DIMACS.replace("3 1 4", "3 0 4"), {}, "line 7: there is no node 0"),
        ("a.gr", DIMACS.replace("2 3 20", "2 3 2c0"), {}, "line 5: 'a 2 3 2c0' must be"),
        ("a.gr", DIMACS.replace("2 3 20", "2.5 3 20"), {}, "line 5"),
        ("a.gr", DIMACS.replace("a 3 1 4\n", ""), {}, "has 3 'a' lines.*promises 4"),
        ("a.gr", "p sp 9999999999 0\n", {}, "over the limit"),
        ("a.gr", POINTS, {}, "lacks the line 'p sp"),
        ("a.gr", DIMACS, {"weight": "time"}, "does not apply"),
        ("a.csv", TABLE + "4,,50.5\n", {}, "line 6: the target is empty"),
        ("a.csv", TABLE + "1.23457E+11,1,2\n", {}, "line 6: '1.23457E.11' is a rounded number"),
        ("a.csv", "from,to\nLuz,Sé\nSé,LUZ\n", {}, "line 3: 'LUZ' and 'Luz' differ only in"),
        ("a.csv", TABLE, {"letter_case": "upper"}, "Choose from: keep, ignore"),
        ("a.csv", TABLE + "#N/A,1,2\n", {}, "line 6: the source is '#N/A'"),
        ("a.csv", "from,to,road,lanes\n1,2,High,4\n", {}, "could be the cost: 'lanes'"),
        ("a.csv", TABLE + "1,3,-2\n", {}, "line 6: the cost -2"),
        ("a.csv", TABLE + "1,3,\n", {}, "line 6: the cost is empty"),
        ("a.csv", TABLE, {"weight": "kost"}, "kost.*It begins 'source,target,cost'"),
        ("a.csv", "from,to,km,minutes\n1,2,3,4\n", {}, "could be the cost: 'km', 'minutes'"),
        ("a.csv", "from,to,toll\n1,2,R$ 3\n", {}, r"line 2: the cost 'R\$ 3' is not a number"),
        ("a.csv", "from,to,oneway\n1,2,perhaps\n", {}, "line 2: oneway is 'perhaps'"),
        ("a.csv", "1,2,3,4\n", {}, "needs a header"),
        ("a.csv", "from,to\n", {}, "no edges"),
        ("a.graphml", GRAPHML, {"weight": "lenght"}, "one of: 'length'"),
        ("a.graphml", GRAPHML.replace("directed", "undirected"), {"directed": True}, "no direc"),
        ("a.graphml", GRAPHML[:-20], {}, "is not GraphML"),
        ("a.geojson", CROSSING, {"weight": "minuts"}, "feature 1 has no 'minuts'.*: minutes"),
        ("a.geojson", lines(([[35, 139], [35, 140]], None)), {}, r"not \[longitude, latitude\]"),
        ("a.geojson", lines(([[0, 0], [1]], None)), {}, "feature 1: each position"),
        ("a.geojson", '{"type": "Point", "coordinates": [0, 0]}', {}, "holds no LineString"),
        ("a.geojson", "[" * 100_000, {}, "is not JSON"),
        ("a.pdf", "", {}, "Cannot tell the format"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_faults_are_named(write, name, text, options, message):
    with pytest.raises(InputError, match=message):
        read_graph(write(name, text), **options)


def test_a_fault_deep_in_a_dimacs_file_has_its_line(write, monkeypatch):
    monkeypatch.setattr("vereda.formats.graphs.dimacs._BLOCK_SIZE", 50)
    arcs = "a 1 2 3\nc\n\n" * 100
    with pytest.raises(InputError, match="line 302: 'a 1 2'"):
        read_graph(write("a.gr", f"p sp 2 201\n{arcs}a 1 2\n{arcs}"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.gr", DIMACS),
        ("a.co", POINTS),
        ("a.csv", TABLE),
        ("a.graphml", GRAPHML),
        ("a.geojson", CROSSING),
    ],
    ids=["gr", "co", "csv", "graphml", "geojson"],
)
def test_mangled_files_load_or_raise_input_error(write, name, text):
    chance, refused = random.Random(name), 0
    pieces = [*' \n\r\t,;"<>[]{}-.0\0é٣', "", "null", "[]", "{}", "1e999", "NaN", "9" * 30, "true"]
    arcs = write("b.gr", DIMACS)
    for _ in range(200):
        mangled = text
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(mangled))
            mangled = mangled[:at] + chance.choice(pieces) + mangled[at + chance.randrange(3) :]
        file = write(name, mangled)
        refused += 1
        with suppress(InputError):
            graph = read_graph(arcs, file) if name == "a.co" else read_graph(file)
            assert all(0 <= cost < math.inf for *_, cost in graph.edges())
            refused -= 1
    assert 0 < refused < 200


def test_campinas_matches_networkx(data):
    file = data / "graphs" / "barao-geraldo-campinas.graphml"
    graph, reference = read_graph(file), nx.read_graphml(file, node_type=int)
    assert graph.coordinates(186204894) == LatLon(-22.849141, -47.0594672)
    for *_, attributes in reference.edges(data=True):
        attributes["weight"] = float(attributes["length"])
    assert_costs_match(graph, reference, 1e-9)


def test_edinburgh_matches_networkx(data):
    def unit_vector(point):
        lat, lon = map(math.radians, point)
        return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)

    file, reference = data / "graphs" / "edinburgh-roads.geojson", nx.Graph()
    for feature in json.loads(file.read_text("utf-8"))["features"]:
        nx.add_path(reference, [LatLon(y, x) for x, y in feature["geometry"]["coordinates"]])
    for start, end, attributes in reference.edges(data=True):
        chord = math.dist(unit_vector(start), unit_vector(end))
        attributes["weight"] = math.degrees(chord) * METRES_IN_A_DEGREE
    assert_costs_match(read_graph(file), reference, 1e-6)


def assert_costs_match(graph, reference, tolerance):
    nodes, chance = list(reference), random.Random(0)
    assert set(graph.nodes) == set(nodes)
    for start in chance.sample(nodes, 10):
        true_costs = nx.single_source_dijkstra_path_length(reference, start)
        goals = chance.sample(nodes, 20)
        np.testing.assert_allclose(
            [graph.find_path(start, goal).cost for goal in goals],
            [true_costs.get(goal, math.inf) for goal in goals],
            tolerance,
        )

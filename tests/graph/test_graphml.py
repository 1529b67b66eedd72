import random

import networkx as nx
import pytest

from vereda import XY, InputError, LatLon, read_graph

WEIGHT = '<key id="w" for="edge" attr.name="weight" attr.type="double"/>'


def edge(source, target, cost=None, more=""):
    data = "" if cost is None else f'<data key="w">{cost}</data>'
    return f'<edge source="{source}" target="{target}" {more}>{data}</edge>'


def graph(*parts, default="directed"):
    return f'<graph edgedefault="{default}">{"".join(parts)}</graph>'


@pytest.fixture
def read(tmp_path):
    def read(body, keys=WEIGHT, **options):
        text = f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}{body}</graphml>'
        (tmp_path / "a.graphml").write_text(text, "utf-8")
        return read_graph(tmp_path / "a.graphml", **options)

    return read


@pytest.mark.parametrize(
    "holder", ['<node id="n">{}</node>', '<edge source="a" target="a">{}</edge>']
)
def test_nested_graphs_keep_their_edges_and_their_own_direction(read, holder):
    innermost = f'<node id="c"><graph>{edge("c", "d")}</graph></node>'
    inner = graph(innermost, edge("b", "c"), default="undirected")
    found = read(graph(holder.format(inner), edge("a", "b")))
    assert sorted(a + b for a, b, _ in found.edges()) == ["ab", "bc", "cb", "cd", "dc"]


def test_a_second_graph_is_not_dropped(read):
    found = read(graph(edge("a", "b", 1)) + graph(edge("c", "d", 2)))
    assert sorted(found.edges()) == [("a", "b", 1), ("c", "d", 2)]


@pytest.mark.parametrize("domain", ['for="all"', ""])
def test_a_default_for_all_reaches_edges(read, domain):
    keys = f'<key id="w" {domain} attr.name="weight" attr.type="int"><default>5</default></key>'
    assert list(read(graph(edge("a", "b")), keys).edges()) == [("a", "b", 5)]
    found = read(graph(edge("a", "b", ""), edge("b", "c", 2)), keys)
    assert found.find_path("a", "c").cost == 7


def test_a_default_for_nodes_places_them_and_costs_nothing(read):
    keys = "".join(
        f'<key id="{name}" for="node" attr.name="{name}"><default>3</default></key>'
        for name in ("x", "y", "weight")
    )
    nodes = '<node id="a"/><node id="b"><data key="x">4</data></node>'
    found = read(graph(nodes, edge("a", "b")), keys)
    assert (found.coordinates("b"), list(found.edges())) == ((4, 3), [("a", "b", 1)])


@pytest.mark.parametrize(
    ("default", "one_way", "two_way"),
    [
        ("directed", "", 'directed="false"'),
        ("undirected", 'directed="true"', ""),
        ("undirected", 'directed="1"', 'directed="0"'),
        ("Directed", "", 'directed="False"'),
    ],
)
def test_mixed_directions(read, default, one_way, two_way):
    body = graph(edge("a", "b", 1, one_way), edge("b", "c", 2, two_way), default=default)
    assert sorted(read(body).edges()) == [("a", "b", 1), ("b", "c", 2), ("c", "b", 2)]
    assert sorted(read(body, directed=True).edges()) == [("a", "b", 1), ("b", "c", 2)]


@pytest.mark.parametrize(
    ("keys", "key", "cost"),
    [
        ('<key id="weight" for="edge"/>', "weight", "2.5"),
        ("", "weight", "2.5"),
        (WEIGHT + '<key id="w" for="node" attr.name="width"/>', "w", "2.5"),
        (WEIGHT.replace("double", "int"), "w", "\n 2.5 "),
        (WEIGHT, "w", "2,5"),
    ],
)
def test_keys_and_numbers_as_writers_leave_them(read, keys, key, cost):
    body = graph(edge("a", "b", cost, 'sourceport="north"').replace('"w"', f'"{key}"'))
    assert list(read(body, keys).edges()) == [("a", "b", 2.5)]


def test_ids_that_are_one_number_stay_two_nodes(read):
    assert read(graph(edge("7", "7.0", 2))).find_path("7", "7.0").cost == 2


def test_labels_and_positions_from_yed(read):
    keys = '<key id="n" for="node" yfiles.type="nodegraphics"/><key id="e" yfiles.type="edges"/>'
    drawn = '<data key="{}" xmlns:y="http://www.yworks.com/xml/graphml">{}</data>'.format
    place = drawn("n", '<y:ShapeNode><y:Geometry x="1.5" y="2"/></y:ShapeNode>')
    label = drawn("e", "<y:ArcEdge><y:EdgeLabel>4<y:LabelModel/></y:EdgeLabel></y:ArcEdge>")
    nodes = f'<node id="a">{place}</node><node id="b">{place}</node>'
    found = read(graph(nodes, f'<edge source="a" target="b">{label}</edge>'), keys, weight="label")
    assert (list(found.edges()), found.coordinates("a")) == ([("a", "b", 4)], (1.5, 2))


@pytest.mark.parametrize(
    ("crs", "axes", "expected"),
    [
        ("EPSG:6706", "x y", LatLon(42.0, 12.0)),
        ("EPSG:4647", "x y", XY(12.0, 42.0)),
        ("{'init': 'epsg:4326'}", "x y", LatLon(42.0, 12.0)),
        ("", "Longitude Latitude", LatLon(42.0, 12.0)),
    ],
)
def test_coordinates(tmp_path, crs, axes, expected):
    original = nx.Graph(crs=crs)
    original.add_node("a", **dict(zip(axes.split(), (12, 42), strict=True)))
    nx.write_graphml(original, tmp_path / "a.graphml")
    assert repr(read_graph(tmp_path / "a.graphml").coordinates("a")) == repr(expected)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_what_networkx_writes_gives_its_costs(tmp_path, kind):
    chance, original = random.Random(3), kind()
    for _ in range(40):
        original.add_edge(*chance.choices("abcdéfg <&", k=2), weight=chance.randint(0, 9))
    nx.write_graphml(original, tmp_path / "a.graphml")
    found = read_graph(tmp_path / "a.graphml")
    for goal, cost in nx.single_source_dijkstra_path_length(original, "a").items():
        assert found.find_path("a", goal).cost == cost


@pytest.mark.parametrize(
    ("body", "keys", "message"),
    [
        (graph(edge("a", "b", "1h30")), WEIGHT.replace("weight", "dur"), "one of: 'dur'"),
        (graph(edge("a", "b", "1,234")), WEIGHT, "from 'a' to 'b': the cost '1,234'"),
        (graph(edge("a", "b", 1), edge("b", "c")), WEIGHT, "'b' to 'c' has no 'weight'"),
        (graph('<node id="a"/>') * 2, "", "two graphs have a node 'a'"),
        (graph('<node id="Luz"/>', edge("luz", "b")), "", "'luz', but .* declared as 'Luz'"),
        (graph(edge("a", "b"), default="one-way"), "", "neither directed nor undirected"),
        (graph('<node id="a"><graph><hyperedge/></graph></node>'), "", "<hyperedge>"),
        (graph('<node id="a"><locator/></node>'), "", "graph in another file"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_one_way_is_refused(read, body, keys, message):
    with pytest.raises(InputError, match=message):
        read(body, keys)

"""Edge lists and points: what a table leaves in doubt is refused until the caller settles it."""

import pytest

from vereda import InputError, read_graph, read_points

ONE_WAY, BOTH_WAYS = [("A", "B", 1)], [("A", "B", 1), ("B", "A", 1)]


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="a.csv"):
        (tmp_path / name).write_bytes(text.replace(" / ", "\n").encode())
        return tmp_path / name

    return saved


@pytest.fixture
def edges(saved):
    return lambda text, **options: sorted(read_graph(saved(text), **options).edges())


@pytest.mark.parametrize(
    ("titles", "cells", "candidates"),
    [
        ("length_m,time", "5,2", "'length_m', 'time'"),
        ("TravelTime,km", "5,2", "'TravelTime', 'km'"),
        ("price,minutes", "5,2", "'price', 'minutes'"),
        ("cost,weight", "5,2", "'cost', 'weight'"),
        ("speed", "50", "'speed'"),
        ("km/h", "50", "'km/h'"),
        ("capacity", "50", "'capacity'"),
        ("start_time", "8", "'start_time'"),
        ("dur", "1h30", "'dur'"),
        ("takes", "1h30", "'takes'"),
        ("takes", "PT5M", "'takes'"),
    ],
)
def test_a_cost_in_doubt_lists_the_candidates(edges, titles, cells, candidates):
    text = f"from,to,{titles} / A,B,{cells}"
    with pytest.raises(InputError, match=f"line [12]: .*{candidates}.*weight="):
        edges(text)
    assert edges(text, weight=None) == ONE_WAY


@pytest.mark.parametrize(
    ("titles", "cells", "cost"),
    [
        ("length_m,speed,lanes", "5,50,2", 5),
        ("edge_id,travel time (min)", "9,5", 5),
        ("km,cost", "9,5", 5),
        ("road,edge_id", "A1,9", 1),
        ("direction", "north", 1),
    ],
)
def test_a_plain_cost_needs_no_option(edges, titles, cells, cost):
    assert edges(f"from,to,{titles} / A,B,{cells}") == [("A", "B", cost)]


@pytest.mark.parametrize(
    ("title", "mark", "expected"),
    [
        ("bidirectional", "yes", BOTH_WAYS),
        ("bidirectional", "FALSE", ONE_WAY),
        ("Two-way", "1", BOTH_WAYS),
        ("two_way", "", ONE_WAY),
        ("Mão dupla", "Sim", BOTH_WAYS),
        ("directed", "false", BOTH_WAYS),
        ("One way", "VERDADEIRO", ONE_WAY),
        ("direction", "Both", BOTH_WAYS),
        ("direction", "backward", [("B", "A", 1)]),
        ("type", "two-way", BOTH_WAYS),
        ("type", "motorway", ONE_WAY),
    ],
)
def test_direction_columns(edges, title, mark, expected):
    assert edges(f"from,to,{title},cost / A,B,{mark},1") == expected


def test_pgrouting_costs_each_direction_and_closes_negative_ones(edges):
    text = "id,source,target,cost,reverse_cost,km / 1,1,2,3,4,7 / 2,2,3,5,-1,8 / 3,3,4,-1,6,9"
    assert edges(text) == [(1, 2, 3), (2, 1, 4), (2, 3, 5), (4, 3, 6)]
    assert edges(text, weight="km") == [(1, 2, 7), (2, 1, 7), (2, 3, 8), (4, 3, 9)]
    assert edges(text, weight=None) == [(1, 2, 1), (2, 1, 1), (2, 3, 1), (4, 3, 1)]
    assert edges(text, directed=True) == [(1, 2, 3), (2, 3, 5)]
    timed = "source,target,cost,reverse_cost,cost_s,reverse_cost_s / 1,2,3,3,30,45"
    assert edges(timed, weight="cost_s") == [(1, 2, 30), (2, 1, 45)]


@pytest.mark.parametrize(
    ("text", "message", "options", "pairs"),
    [
        ("1,2 / start,end / end,3", "line 2", {"header": "none"}, "1>2 end>3 start>end"),
        ("start,end / end,3", "line 1.*header='none'", {"header": "none"}, "end>3 start>end"),
        ("a,b / from,to / c,d", "line 2.*header='row'", {"header": "row"}, "c>d"),
        ("a,b / b,c", "header='none'", {"header": "none"}, "a>b b>c"),
        ("a,b,1 / from,to,km / c,d,2", "line 1", {"header": "row"}, "c>d"),
        ("u,v,from,to / a,b,b,a", "source=", {"source": "u", "target": "v"}, "a>b"),
        ("from,to,dir / a,b,FT", "line 2: .*directed=True", {"directed": True}, "a>b"),
        ("from,to,oneway,two_way / a,b,no,no", "against", {"directed": False}, "a>b b>a"),
        ("from,to / a,NA / NA,b", "line 3: .*missing='keep'", {"missing": "keep"}, "NA>b a>NA"),
        ("from,to / a,b / a,null / ,b", "missing='skip'", {"missing": "skip"}, "a>b"),
        ("from,to / Sao,a / b,São", "line 3: .*spelling=", {"spelling": "ignore"}, "Sao>a b>Sao"),
        ("from,to / Sao,a / b,São", "line 3", {"spelling": "keep"}, "Sao>a b>São"),
        ("from,to / K's,a / b,K\u2019s", "line 3", {"spelling": "ignore"}, "K's>a b>K's"),
        ("from,to / A-1,a / b,A\u20131", "line 3", {"spelling": "ignore"}, "A-1>a b>A-1"),
        ("from,to / Luz,a / b,Luz\u200b", "line 3", {"spelling": "ignore"}, "Luz>a b>Luz"),
        (
            "from,to / Sao,a / b,SÃO",
            "letter_case",
            {"spelling": "ignore", "letter_case": "ignore"},
            "Sao>a b>Sao",
        ),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(edges, text, message, options, pairs):
    with pytest.raises(InputError, match=message):
        edges(text)
    assert [f"{start}>{end}" for start, end, _ in edges(text, **options)] == pairs.split()


@pytest.mark.parametrize(
    "text",
    [
        "source,from,to / survey,A,B",
        "Edges,2024 /  / from,to / A,B",
        "Exported by,Ana / from,to,cost / A,B,1",
        "# a remark / Edges / A;B;1,0 / % another",
        "from,to,cost / A,B,1 / B,A,inf",
    ],
)
def test_forms_that_leave_no_doubt(edges, text):
    assert edges(text) == ONE_WAY


@pytest.mark.parametrize(
    "text",
    [
        'from,to,cost / 1,"1,200",1.5 / 1200,1,2',
        "from;to;cost / 1;1.200;1,5 / 1.200;1;2",
        "from;to;cost / 1,00;1\u00a0200;1,5 / 1200;1;2",
        "from,to,cost / 1.000,1200,1.5 / 1200,1,2",
        "``` / 1 1200 \uff11\uff0e\uff15 / 1200 1 2 / ```",
    ],
)
def test_a_number_is_one_node_however_it_is_formatted(edges, text):
    assert edges(text) == [(1, 1200, 1.5), (1200, 1, 2)]


def test_that_holds_among_names_too(edges):
    assert edges("from,to / A,7 / 7.0,1.0") == [("7", "1.0", 1), ("A", "7", 1)]


def test_an_edge_with_another_separator_is_no_title(edges):
    with pytest.raises(InputError, match="It begins 'a,b,1'"):
        edges("a,b,1 / c;d;2")


def test_a_node_table_is_held_to_the_edges_spelling(saved):
    files = saved("from,to / São,Luz"), saved("id,x,y / Sao,0,0 / Luz,1,1", "nodes.csv")
    with pytest.raises(InputError, match=r"nodes\.csv, line 2: 'Sao' and 'São'"):
        read_graph(*files)
    assert read_graph(*files, spelling="ignore").coordinates("São") == (0, 0)


@pytest.mark.parametrize("place", ["47.1,9.5", "47.101,9.501", "10,20"])
def test_a_stop_may_be_called_total(saved, place):
    stops = read_points(saved(f"name,lat,lon / Shell,47.1,9.5 / Total,{place}"))
    assert stops.names == ["Shell", "Total"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,lat,lon / a,1,2 / b,2,3 / Total,7,", "line 4: the longitude is empty"),
        ("name,x,y / a,500000,5700000", "line 2: .* is no latitude"),
    ],
)
def test_faults_in_points_are_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_points(saved(text))

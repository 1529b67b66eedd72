import pytest

from vereda import InputError, read_grid
from vereda.formats.scenario import read_scenario

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS.\n@OTW\n"


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        MAP.lower(),
        MAP.upper().strip(),
        "\ufeff" + MAP.replace("\n", " \r\n\r\n"),
        "Arena\n" + MAP.replace("height 2\nwidth 4", "width 4\nheight 2"),
    ],
)
def test_swamp_is_open_and_water_is_not(tmp_path, text):
    (tmp_path / "a.map").write_bytes(text.encode())
    assert read_grid(tmp_path / "a.map").walls.tolist() == [[False] * 4, [True] * 4]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("octile", "octile-corner", "octile-corner"),
        ("height 2", "height 3", "height 3, but 2 rows"),
        ("height 2", "height 1", "height 1, but 2 rows"),
        ("height 2", "height two", "'height' and a whole number"),
        ("height 2", "height 2000000000", "over the limit"),
        ("@OTW", "@OT", "line 6: 3 cells"),
        (".GS.", ".G?.", r"line 5: '\?' in column 3"),
        ("map\n", "", "starts with the lines"),
    ],
)
def test_faults_are_named(tmp_path, old, new, message):
    (tmp_path / "a.map").write_text(MAP.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_grid(tmp_path / "a.map")


def scenario(folder, text, name="a.map.scen"):
    (folder / "a.map").write_text(MAP)
    (folder / name).write_text(text)
    return read_scenario(folder / name)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("version 1\n0\tmaps/else where/b.map\t4\t2\t1\t0\t3\t0\t2\n", "a.map.scen"),
        ("version 1.0\r\n\r\n0 maps/a.map 4 2 1 0 3 0 2.00 \r\n", "queries.scen"),
        ("0 maps\\a.map 1 0 3 0 2", "queries.scen"),
        ("bucket;map;w;h;x;y;x;y;length\n0;a.map;4;2;1;0;3;0;2,00", "a.scen"),
    ],
)
def test_x_is_the_column_and_the_map_is_found(tmp_path, text, name):
    read = scenario(tmp_path, text, name)
    (query,) = read.queries
    assert (query.start, query.goal, query.length) == ((0, 1), (0, 3), 2)
    assert (read.grid(query).shape, read.rescaled) == ((2, 4), {})


def test_map_is_rescaled_to_the_rows_size(tmp_path):
    read = scenario(tmp_path, "version 1\n0 a.map 8 4 0 0 7 1 7.41")
    assert read.grid(read.queries[0]).walls.tolist() == [[False] * 8] * 2 + [[True] * 8] * 2
    assert read.rescaled == {"a.map": ((2, 4), (4, 8))}


@pytest.mark.parametrize(
    ("lengths", "near", "far"),
    [
        (["2.83", "244.95"], 2.8284, 2.82),
        (["5", "4.41421"], 5.000004, 5.0001),
        (["1005.74", "4.41421"], 1005.744, 1005.75),
        (["2.00000000"], 2.0000001, 2.00001),
        (["4"], 4, 4.1),
    ],
)
def test_lengths_match_to_the_files_own_precision(tmp_path, lengths, near, far):
    read = scenario(tmp_path, "".join(f"0 a.map 4 2 0 0 1 0 {length}\n" for length in lengths))
    assert read.matches(read.queries[0], near)
    assert not read.matches(read.queries[0], far)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version 1\n", "no scenario row"),
        ("version 1\n0 a.map 4 2 0 0 1 0", "line 2: 8 fields"),
        ("version 1\n0 a.map 4 2 0 x 1 0 1", "line 2: 'x'"),
        ("version 1\n0 a.map 4 2 0 0 1 0 nan", "line 2: the length 'nan'"),
        ("version 1\n0 a.map 999999 999999 0 0 1 0 1", "over the limit"),
    ],
)
def test_scenario_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        scenario(tmp_path, text)

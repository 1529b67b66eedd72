"""Text maps, matrices and labyrinths, clean and as people save them."""

import gzip
import math

import numpy as np
import pytest

from vereda import Grid, InputError, read_grid
from vereda.formats.labyrinth import labyrinth_losses, labyrinth_text, write_labyrinth

INF = math.inf
LABYRINTH = "3 4 3 4\n2 1 0 3\n0 1 0 0\n0 0 0 0\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="map.txt", **options):
        (tmp_path / name).write_bytes(text.encode())
        return read_grid(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "S.#\n.3G\n",
        "\ufeffS.#\r\n.3G",
        "S.#\r.3G\r",
        "\n  s.#  \n\n  .3g\t\n\n",
        "My first level\n\nS.#\n.3G\n",
        "# Level 1\nS.#\n.3G\n",
        "S . #\n. 3 G\n",
        "S,.,#\n.,3,G\n",
        "S;1;#\n1;3;G\n",
    ],
)
def test_text_map(read, text):
    grid = read(text)
    assert grid.costs.tolist() == [[1, 1, INF], [1, 3, 1]]
    assert (grid.start, grid.goal) == ((0, 0), (1, 2))


@pytest.mark.parametrize(
    "text",
    [
        "1,2.5,inf\n4,1,0.25\n",
        "1, 2.5, #\n4, 1, .25",
        "\ufeff1;2,5;inf\r\n4;1;0,25\r\n",
        "1\t2,5\tINF\n4\t1\t0,25\n",
        "1 2,5 inf\n4 1 0,25\n",
        "  1   2.5  inf \n  4   1    0.25\n",
        "1|2.5|inf\n4|1|0.25\n",
        '"1","2,5","inf"\n"4","1","0,25"\n',
        "Costs 2024,,\n,,\n1,2.5,inf,\n\n4,1,0.25,\n,,\n",
        "Costs of level 2\n1 2.5 inf\n4 1 0.25\n",
        "# my costs\n1.0e+00 2.5e+00 inf\n4.0e+00 1.0e+00 2.5e-01\n",
        "sep=;\nA;B;C\n1;2.5;inf\n4;1;0.25\n",
        ",0,1,2\n0,1,2.5,inf\n1,4,1,0.25\n",
        ",a,b,c\n0,1,2.5,inf\n1,4,1,0.25\n",
        "north,1,2.5,inf\nsouth,4,1,0.25\n",
        ",1,2.5,inf\n,4,1,0.25\n",
    ],
)
def test_matrix(read, text):
    assert read(text, "map.csv").costs.tolist() == [[1, 2.5, INF], [4, 1, 0.25]]


@pytest.mark.parametrize(
    ("text", "options", "costs"),
    [
        ("0,1\n0,0", {"wall": 1}, [[1, INF], [1, 1]]),
        ("0,1\n0,0", {"wall": 0}, [[INF, 1], [INF, INF]]),
        ("01\n00", {"wall": 1}, [[1, INF], [1, 1]]),
        ("S,1\n0,G", {"wall": 1}, [[1, INF], [1, 1]]),
        ("S,1\n1,G", {"wall": 1}, [[1, INF], [INF, 1]]),
        ("0,7\n2,0", {"values": "walls"}, [[1, INF], [INF, 1]]),
        ("3,-1\n2,1", {"wall": -1}, [[3, INF], [2, 1]]),
        ("3,nan\n2,1", {"wall": math.nan}, [[3, INF], [2, 1]]),
        ("0,0\n0,0", {}, [[1, 1], [1, 1]]),
        ("1,1\n1,1", {}, [[1, 1], [1, 1]]),
        ("12\n31", {}, [[1, 2], [3, 1]]),
    ],
)
def test_walls_or_costs(read, text, options, costs):
    assert read(text, **options).costs.tolist() == costs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1\n0,0", r"walls or costs.*wall=1.*wall=0"),
        ("0101\n0000", r"walls or costs.*wall=1"),
        ("0,1\n2,3", r"walls or costs.*wall=0.*values="),
        ("Costs\n1,1\n\n-1,1", r"line 4: -1 in cell \(1, 0\).*wall=-1"),
        ("1,nan\n1,1", r"line 1: nan.*wall=nan"),
        ("1,1,1\n1,1\n1,1,1", "line 2: 2 cells, but line 1 has 3"),
        ("1,1,1\n1,,1\n1,1,1", r"line 2: cell \(1, 1\) is empty"),
        (",1,1\n1,1,1\n1,1,1", r"line 1: cell \(0, 0\) is empty"),
        ("1,oops,1\n1,1,1", "line 1: .*'oops'"),
        ("oops,1,1\n1,1,1", "line 1: .*'oops'"),
        ("1,1,1\n1,1,1\noops,1,1", "line 3: .*'oops'"),
        ("1\t1,250\n1\t2,500", "line 1: the mark in '1,250'"),
        ("Title\n...\n\n..\n", "line 4"),
        ("..xx..\n......", "line 1: 'x'"),
        ("XXX\n...", "line 1: 'X'"),
        ("S.S\n...", "second 'S'"),
        ("#####\n# # #\n#####", "line 2: ' '"),
        ("\n \n", "empty"),
        ("hello there", "no row of numbers"),
        ("3 3 1 1\n0 0 0\n0 0 0", "line 1: the header says 3 rows, but 2"),
        ("2 3 1 1\n0 0 0\n0 0", "line 3: 2 cells"),
        ("2 3 1 1\n0 0 0\n0 7 0", "line 3: '7' is no code"),
        ("2 3 0 1\n0 0 0\n0 0 0", "line 1: .*above 0"),
        ("2 4 1 1\n2 1 1 3\n1 1 1 1", "labyrinth or a matrix"),
        ("99999999 3 1 1\n0 0 0", "over the limit"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read(text)
    assert "map.txt" in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        LABYRINTH,
        "\ufeff" + LABYRINTH.replace("\n", " \r\n\r\n"),
        LABYRINTH.replace(" ", ","),
        LABYRINTH.replace(" ", "\t"),
        "My maze\n" + LABYRINTH.replace("3 4 3 4", "3 4 3,0 4,0"),
    ],
)
def test_labyrinth_cuts_corners_and_prices_steps_as_its_header_says(read, text):
    assert read(text).find_path().cost == 19


def test_callers_rules_override_the_formats(read):
    assert read(LABYRINTH, corner_cutting="never").find_path().cost == 4 + 4 + 3 + 3 + 4 + 5


def test_last_of_several_starts_wins(read):
    grid = read("2 3 1 1\n2 4 3\n5 2 0")
    assert (grid.start, grid.goal, grid.walls.any()) == ((1, 1), (0, 2), False)


def test_labyrinth_is_written_as_it_was_read(read, tmp_path):
    grid = read(LABYRINTH)
    assert labyrinth_text(grid) == LABYRINTH
    write_labyrinth(grid, tmp_path / "copy.txt")
    assert (tmp_path / "copy.txt").read_text() == LABYRINTH


def test_labyrinth_writer_refuses_to_lose_things(tmp_path):
    grid = Grid.from_text("S3\n#G", moves=4)
    assert labyrinth_losses(grid) == ["terrain costs", "4-way moves"]
    with pytest.raises(InputError, match="terrain costs"):
        write_labyrinth(grid, tmp_path / "out.txt")
    assert not (tmp_path / "out.txt").exists()
    write_labyrinth(grid, tmp_path / "out.txt", lossy=True)
    assert (tmp_path / "out.txt").read_text() == "2 2 1 1\n2 0\n1 3\n"


@pytest.mark.parametrize("column", [[2.5, 3.5], [25, 35]])
def test_spreadsheet_of_one_column_is_no_text_map(read, column):
    assert read("\n".join(map(str, column)), "a.csv").costs.T.tolist() == [column]


def test_savetxt_and_gzip(tmp_path):
    costs = np.random.default_rng(1).uniform(0.1, 2000, (5, 4))
    np.savetxt(tmp_path / "costs.txt", costs, header="some costs")
    (tmp_path / "costs.txt.gz").write_bytes(gzip.compress((tmp_path / "costs.txt").read_bytes()))
    for name in ("costs.txt", "costs.txt.gz"):
        assert np.array_equal(read_grid(tmp_path / name).costs, costs)


@pytest.mark.parametrize("text", ["....\n....", "1,1,1,1\n1,1,1,1", LABYRINTH])
def test_callers_limits(read, text):
    with pytest.raises(InputError, match="limit of 7 cells"):
        read(text, max_cells=7)
    with pytest.raises(InputError, match="limit of 3 a side"):
        read(text, max_side=3)


def test_option_of_another_format_is_refused(read):
    with pytest.raises(InputError, match="layer= is only for a Tiled map"):
        read("..\n..", layer="Walls")


def test_missing_file_lists_the_builtin_maps():
    with pytest.raises(InputError, match="open-field"):
        read_grid("open-feild")

"""A matrix loses no row or column that could be terrain, and gains none that is not."""

import math

import pytest

from vereda import InputError, read_grid

INF = math.inf
ESRI = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="map.csv", **options):
        (tmp_path / name).write_bytes(text.replace(" / ", "\n").encode())
        return read_grid(tmp_path / name, **options).costs.tolist()

    return read


@pytest.mark.parametrize(
    ("text", "message", "options", "costs"),
    [
        ("1,2 / , / 3,4", "line 2: 0 cells.*missing=", {"missing": "skip"}, [[1, 2], [3, 4]]),
        ("1,2 / , / 3,4", "line 2", {"missing": "wall"}, [[1, 2], [INF, INF], [3, 4]]),
        ("S,,# / ,#, / ,,G", "missing=", {"missing": "open"}, [[1, 1, INF], [1, INF, 1], [1] * 3]),
        ("NA,NA,3 / 1,1,1", "line 1: .*'NA'", {"missing": "wall"}, [[INF, INF, 3], [1, 1, 1]]),
        ("NA,NA / 1,1", "line 1: .*missing=", {"missing": "wall"}, [[INF, INF], [1, 1]]),
        ("#N/A,2 / #N/A,1", "line 1", {"missing": "wall"}, [[INF, 2], [INF, 1]]),
        ("1;1.200 / 1;2", r"line 1: .*decimal='\.'", {"decimal": "."}, [[1, 1.2], [1, 2]]),
        ("1;1.200 / 1;2", "decimal=','", {"decimal": ","}, [[1, 1200], [1, 2]]),
        ("at,a,b / 1,5,5 / 2,5,9", "line 2: .*header=", {"header": "both"}, [[5, 5], [5, 9]]),
        ("at,a,b / 1,5,5 / 2,5,9", "column", {"header": "row"}, [[1, 5, 5], [2, 5, 9]]),
        ("zone,c1,c2 / 7,5,5 / 3,5,9", "column", {"header": "both"}, [[5, 5], [5, 9]]),
        ('"V1" "V2" / "1" 5 5 / "2" 5 9', "column", {"header": "both"}, [[5, 5], [5, 9]]),
        ("id,a,b / 1,5, / 2,9,", "column", {"header": "both"}, [[5], [9]]),
        ("Name,Castle / 1,5 / 1,9", "column", {"header": "row"}, [[1, 5], [1, 9]]),
        ("0,1,2 / 5,5,9", "line 1: the first row", {"header": "row"}, [[5, 5, 9]]),
        ("0,1,2 / 5,5,9", "row", {"header": "none", "wall": 0}, [[INF, 1, 2], [5, 5, 9]]),
        ("0,5 / 1,5 / 2,9", "column", {"header": "column"}, [[5], [5], [9]]),
        ("at,1,2,3 / a,5,5,9 / b,1,1,1", "row", {"header": "both"}, [[5, 5, 9], [1, 1, 1]]),
        ("y,10,20 / 10,5,5 / 20,5,9", "'y'.*header=", {"header": "both"}, [[5, 5], [5, 9]]),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(read, text, message, options, costs):
    with pytest.raises(InputError, match=message):
        read(text)
    assert read(text, **options) == costs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X,X,X / 1,1,1", "line 1: .*'X'"),
        ("wall,wall,3 / 1,1,1", "line 1: .*'wall'"),
        ("X,1,1 / X,1,1", "line 1: .*'X'"),
        ("north,1 / south,4,1", "line 1: 1 cells"),
        ("a,1,2 / b,3,4 / Total,4,6", "totals"),
        ("from,to,cost / 1,2,5 / 2,3,5", "list of edges"),
        ("TTT.TT / ......", "line 1: 'T'"),
        ("1,2,inf / 4;5;6", "line 1"),
        ("1 -2 3 / 4,5,6", "line 1"),
        ("XOXO / ....", "line 1: 'X'"),
    ],
)
def test_what_may_be_terrain_is_never_dropped(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "id,c1,c2 / 1,5,5 / 2,5,9",
        "ID;A;B / 17;5;5 / 4;5;9",
        "id,1,2 / 1,5,5 / 2,5,9",
        "name,2020,2021 / a,5,5 / b,5,9",
        ",2020,2021 / a,5,5 / b,5,9",
        '"","V1","V2" / "1",5,5 / "2",5,9',
        "Costs,, / ,, / ,west,east / north,5,5 / south,5,9 / ,,",
        ",, / ,5,5 / ,5,9",
        "```csv / 5,5 / 5,9 / ```",
        "Row costs / 5 5 / 5 9",
        "5,\t5 / 5,\t9",
    ],
)
def test_labels_that_cannot_be_terrain_are_dropped(read, text):
    assert read(text) == [[5, 5], [5, 9]]


def test_numbered_titles_are_no_labyrinths_header(read):
    assert read(",1,2,3,4 / 1,5,5,5,9") == [[5, 5, 5, 9]]


@pytest.mark.parametrize("titles", ["", "a,b,c / ", "c0,c1,c2 / ", "# my costs / "])
def test_terrain_that_happens_to_count_is_kept(read, titles):
    assert read(titles + "1,2,3 / 2,3,4 / 3,4,5") == [[1, 2, 3], [2, 3, 4], [3, 4, 5]]


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        ("1;1.200 / 1;2,5", [[1, 1200], [1, 2.5]]),
        ("1;1.200 / 1;2.5", [[1, 1.2], [1, 2.5]]),
        ("1;1,250 / 1;2", [[1, 1.25], [1, 2]]),
        ("1\t1 200,5 / 1\t2 000", [[1, 1200.5], [1, 2000]]),
    ],
)
def test_other_numbers_settle_a_decimal_mark(read, text, costs):
    assert read(text) == costs


@pytest.mark.parametrize(
    "text",
    [
        ESRI + "NODATA_value 9999\n1 9999 2.5\n4 1 9999\n",
        ESRI.upper() + "NODATA_VALUE 0\n 1 0\n 2,5 4 1 0\n",
        ESRI + "1 -9999 2.5 4 1 -9999.0",
        ESRI + "NODATA_value nan\n1 nan 2.5\n4 1 nan\n",
        ESRI + "NODATA_value -3.4028234663852886e+38\n1 -3.402823e+38 2.5\n4 1 -3.402823e+38\n",
    ],
)
def test_a_rasters_no_data_is_a_wall(read, text):
    assert read(text, "cost.asc") == [[1, INF, 2.5], [4, 1, INF]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ESRI + "1 1 1\n", "says 2 rows of 3, but 3 cells"),
        (ESRI + "1 1 1\n1 x 1\n", "line 7: .*'x'"),
        ("ncols 3\ncellsize 1\n1 1 1", "'nrows'"),
        ("north: 2\nsouth: 0\nrows: 1\ncols: 3\nnull: 9\n1 9 1", "GRASS"),
    ],
)
def test_raster_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "cost.asc")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 2 1 1 / 2 0 0 / 0 1 3", "the header says 3 rows of 2.*Swap"),
        ("4 2 1 1 / 2 0 0 0 / 0 1 1 3", "the header says 4 rows of 2.*Swap"),
        ("3 4 1 1 / 2 0 0 0 / 0 1 1 3", "the header says 3 rows, but 2"),
        ("3 4 1 1 / 2 1 1 1 / 1 1 1 3", "could be the header of a labyrinth"),
        ("2 5 1 1 / 2 0 0 / 0 1 3", "the header says 5 columns"),
    ],
)
def test_a_labyrinths_wrong_header_is_named(read, text, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read(text, "labyrinth.txt")

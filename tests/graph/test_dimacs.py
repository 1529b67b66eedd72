import pytest

from vereda import XY, InputError, LatLon, read_graph


@pytest.fixture
def first_point(tmp_path):
    def read(first, second=None, **options):
        (tmp_path / "a.gr").write_text("p sp 2 1\na 1 2 5\n")
        (tmp_path / "a.co").write_text(f"p aux sp co 2\nv 1 {first}\nv 2 {second or first}\n")
        return repr(read_graph(tmp_path / "a.gr", tmp_path / "a.co", **options).coordinates(1))

    return read


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("500000 5700000", None),
        ("32500000 5700000", None),
        ("-8230000 4970000", None),
        ("40000000 50000000", "0 0"),
    ],
)
def test_points_that_could_be_either_are_asked_about(first_point, first, second):
    with pytest.raises(InputError, match=r"coordinate_system='planar' or .*'geographic'"):
        first_point(first, second)
    x, y = map(float, first.split())
    assert first_point(first, second, coordinate_system="planar") == repr(XY(x, y))
    on_earth = LatLon(y / 1e6, x / 1e6)
    assert first_point(first, second, coordinate_system="geographic") == repr(on_earth)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("-47000000 -22500000", LatLon(-22.5, -47.0)),
        ("8400000 49000000", LatLon(49.0, 8.4)),
        ("103800000 1300000", LatLon(1.3, 103.8)),
        ("50000000 570000000", XY(5e7, 5.7e8)),
        ("530000 180000", XY(5.3e5, 1.8e5)),
    ],
)
def test_the_range_settles_it(first_point, written, expected):
    assert first_point(written) == repr(expected)


def test_plain_degrees_are_not_taken_for_millionths(first_point):
    assert first_point("-73.5 41", coordinate_system="geographic") == repr(LatLon(41.0, -73.5))


def test_the_choice_is_checked(first_point):
    with pytest.raises(InputError, match="planar, geographic"):
        first_point("1 2", coordinate_system="utm")


@pytest.mark.parametrize(
    "text",
    [
        "A town's roads\n2 nodes\n\np sp 2 1\na 1 2 5\n",
        "p sp 2 1\n# the bridge\na 1 2 5\n% end\n",
        "p\xa0sp 2 1\na 1\xa02 5\n",
        "a 1 2 5\np sp 2 1\n",
    ],
)
def test_files_as_people_type_them(tmp_path, text):
    (tmp_path / "a.gr").write_text(text, "utf-8")
    assert list(read_graph(tmp_path / "a.gr").edges()) == [(1, 2, 5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\np sp 2 1\na 1 3 5\n", "line 3: there is no node 3"),
        ("p max 2 1", "has 'p max 2 1'"),
    ],
)
def test_faults_are_placed(tmp_path, text, message):
    (tmp_path / "a.gr").write_text(text)
    with pytest.raises(InputError, match=message):
        read_graph(tmp_path / "a.gr")

import math

import numpy as np
import pytest
import yaml
from PIL import ExifTags, Image
from scipy.ndimage import distance_transform_edt, label

from vereda import XY, InputError, read_grid

INF = math.inf
SETTINGS = {
    "image": "map.png",
    "resolution": 0.5,
    "origin": [-1, -1, 0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.196,
}


def ros_map(folder, pixels, **changes):
    Image.fromarray(np.array(pixels, np.uint8)).save(folder / "map.png")
    settings = {name: value for name, value in (SETTINGS | changes).items() if value is not None}
    (folder / "map.yaml").write_text(yaml.safe_dump(settings))
    return folder / "map.yaml"


@pytest.mark.parametrize(
    ("greys", "changes", "blocked", "free"),
    [
        ([0, 205, 254], {}, [INF, INF, 1], [INF, 1, 1]),
        ([0, 205, 254], {"free_thresh": 0.25}, [INF, INF, 1], [INF, 1, 1]),
        ([30, 205, 230, 255], {"free_thresh": 0.25}, [INF, INF, 1, 1], [INF, 1, 1, 1]),
        ([255, 50, 1], {"free_thresh": 0.25, "negate": "on"}, [INF, INF, 1], [INF, 1, 1]),
        ([204, 205, 206], {"free_thresh": 0.25}, [1, 1, 1], [1, 1, 1]),
        ([205, 254], {"free_thresh": 0.25, "mode": "scale"}, [1, 1], [1, 1]),
        ([205, 254], {"free_thresh": 0.1, "occupied_thresh": 0.15}, [INF, 1], [INF, 1]),
        ([0, 128, 254], {"negate": True}, [1, INF, INF], [1, 1, INF]),
        ([102, 204], {"occupied_thresh": 0.6, "free_thresh": 0.2}, [INF, 1], [INF, 1]),
        (
            [0, 153, 255],
            {"mode": "Scale", "occupied_thresh": 0.6, "free_thresh": 0.2},
            [INF, 3, 1],
            [INF, 3, 1],
        ),
        ([0, 25, 100, 101], {"mode": "raw", "negate": 1}, [1, 2, INF, INF], [1, 2, INF, 1]),
        ([(254, 255), (254, 254), (0, 0)], {}, [1, INF, INF], [1, 1, 1]),
        ([(0, 0), (100, 0)], {"mode": "raw"}, [1, INF], [1, INF]),
    ],
)
def test_modes(tmp_path, greys, changes, blocked, free):
    file = ros_map(tmp_path, [greys], **changes)
    assert read_grid(file).costs.tolist() == [blocked]
    assert read_grid(file, unknown="free").costs.tolist() == [free]


def test_the_depots_unmapped_cells_are_unknown(data):
    closed, opened = (read_grid(data / "ros/depot.yaml", unknown=u) for u in ("blocked", "free"))
    assert closed.walls.sum() - opened.walls.sum() == 8894


def test_unmapped_grey_in_sixteen_bits(tmp_path):
    Image.fromarray(np.array([[0, 205, 254]], np.uint16) * 257).save(tmp_path / "deep.png")
    file = ros_map(tmp_path, [[0]], image="deep.png", free_thresh=0.25)
    assert read_grid(file).costs.tolist() == [[INF, INF, 1]]


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("name", ["turned.png", "turned.tif"])
def test_pixels_lie_as_stored_whatever_the_camera_says(tmp_path, name, orientation):
    pixels, exif = np.array([[0, 254, 254], [254, 254, 254]], np.uint8), Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(pixels).save(tmp_path / name, exif=exif)
    assert np.array_equal(read_grid(ros_map(tmp_path, [[0]], image=name)).walls, pixels == 0)
    assert not np.array_equal(read_grid(tmp_path / name).walls, pixels == 0)


def test_settings_pasted_from_a_web_page(tmp_path):
    file = ros_map(tmp_path, [[254]])
    file.write_text(file.read_text().replace(": ", ":\xa0"), "utf-8")
    assert read_grid(file).frame.resolution == 0.5


def test_a_setting_given_twice_must_agree(tmp_path):
    file = ros_map(tmp_path, [[254]])
    text = file.read_text()
    file.write_text(text + "resolution: 0.5\n")
    assert read_grid(file).frame.resolution == 0.5
    file.write_text(text + "resolution: 0.05\n")
    with pytest.raises(InputError, match="line 10: 'resolution:' is given twice"):
        read_grid(file)


def test_origin_is_the_lower_left_corner(tmp_path):
    grid = read_grid(ros_map(tmp_path, np.full((3, 4), 254)))
    result = grid.find_path(XY(-0.4, -0.9), XY(0.9, 0.4))
    assert result.path[[0, -1]].tolist() == [[2, 1], [0, 3]]
    assert tuple(result.points[0]) == (-0.25, -0.75)
    with pytest.raises(InputError, match="outside"):
        grid.find_path(XY(-1.1, -0.9), XY(0, 0))


def test_yaw_turns_counter_clockwise(tmp_path):
    grid = read_grid(ros_map(tmp_path, np.full((3, 4), 254), origin=[0, 0, math.pi / 2]))
    assert grid.frame.point((2, 3)) == pytest.approx((-0.25, 1.75))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"resolution": None}, "no 'resolution:'"),
        ({"resolution": 0}, "above 0"),
        ({"resolution": "fine"}, "must be a number"),
        ({"origin": [0, 0]}, r"\[x, y, yaw\]"),
        ({"mode": "binary"}, "trinary, scale, raw"),
        ({"negate": 2}, "0 or 1"),
        ({"free_thresh": 0.9}, "in that order"),
        ({"image": "gone.pgm"}, "'gone.pgm' is missing"),
    ],
)
def test_faults_are_named(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read_grid(ros_map(tmp_path, [[254]], **changes))


def test_image_of_a_moved_map_is_found_beside_it(tmp_path):
    assert read_grid(ros_map(tmp_path, [[254]], image="/home/robot/maps/map.png")).shape == (1, 1)


@pytest.mark.parametrize("reference", ["../private.png", "{folder}/private.png", "link.png"])
def test_root_keeps_references_inside_it(tmp_path, reference):
    Image.new("L", (5, 5), 254).save(tmp_path / "private.png")
    root = tmp_path / "upload"
    root.mkdir()
    (root / "link.png").symlink_to(tmp_path / "private.png")
    file = ros_map(root, [[254]], image=reference.format(folder=tmp_path))
    assert read_grid(file).shape == (5, 5)
    with pytest.raises(InputError, match=r"^map\.yaml: its image .* is missing"):
        read_grid(file, root=root)


@pytest.mark.parametrize(
    "name",
    ["depot", "depot_speed", "tb3_sandbox", "testmap2", "warehouse", "willow-2010-02-18-0.10"],
)
def test_public_maps(data, name):
    settings = yaml.safe_load((data / f"ros/{name}.yaml").read_text())
    grey = np.array(Image.open(data / "ros" / settings["image"]).convert("L")) / 255
    chance = grey if settings["negate"] else 1 - grey
    if settings.get("mode") == "scale":
        walls = chance >= settings["occupied_thresh"]
    else:
        walls = (chance > settings["free_thresh"]) | (grey == 205 / 255)
    grid = read_grid(data / f"ros/{name}.yaml")
    assert np.array_equal(grid.walls, walls)
    assert [*grid.frame.origin, grid.frame.yaw] == settings["origin"]


@pytest.mark.parametrize("name", ["depot", "tb3_sandbox", "willow-2010-02-18-0.10"])
def test_path_keeps_the_radius_clear(data, name):
    bare, grid = (read_grid(data / f"ros/{name}.yaml", radius=radius) for radius in (0, 0.25))
    regions, _ = label(~grid.walls)
    cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
    path = grid.find_path(tuple(cells[0]), tuple(cells[-1])).path
    room = distance_transform_edt(~bare.walls) * bare.frame.resolution
    assert len(path) > 50
    assert room[tuple(path.T)].min() >= 0.25

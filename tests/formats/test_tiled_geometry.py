"""Walls lie where Tiled draws them."""

import numpy as np
import pytest
import shapely
from shapely import affinity

from tests.formats.tiled_maps import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    SOLID,
    drawn,
    element,
    layer,
    objects,
    one_tile,
    thing,
    tile,
    tileset,
    write_map,
)
from vereda import InputError, read_grid, tiled_cells

BIG = {"tilewidth": 32, "tileheight": 32}
ISOMETRIC = {"orientation": "isometric", "tilewidth": 32, "tileheight": 16}
HEXAGONAL = {"orientation": "hexagonal", "hexsidelength": 8}
OBLIQUE = {"orientation": "oblique", "skewx": 8}


def offset(x, y):
    return element("tileoffset", x=x, y=y)


@pytest.mark.parametrize(
    ("alignment", "x", "y"),
    [
        *[("topleft", 16, 16), ("top", 24, 16), ("topright", 32, 16)],
        *[("left", 16, 24), ("center", 24, 24), ("right", 32, 24)],
        *[("bottomleft", 16, 32), ("bottom", 24, 32), ("bottomright", 32, 32)],
        ("unspecified", 16, 32),
    ],
)
def test_object_alignment(tmp_path, alignment, x, y):
    placed = objects(thing(gid=1, x=x, y=y, width=16, height=16), name="Walls")
    file = write_map(tmp_path, tileset(objectalignment=alignment), placed)
    assert drawn(file) == ".../.#./..."
    assert tiled_cells(file, "Walls") == [(1, 1)]


@pytest.mark.parametrize(
    ("shift", "expected"),
    [
        ({"offsetx": 16}, ".#."),
        ({"offsetx": 16, "offsety": 0}, ".#."),
        ({"offsetx": 24}, ".##"),
        ({"offsetx": 20}, ".##"),
        ({"offsetx": 18, "offsety": -1}, ".#."),
        ({"offsetx": -16}, "..."),
        ({"offsety": 16}, "..."),
        ({"x": 2}, "..#.."),
    ],
)
def test_layer_offsets(tmp_path, shift, expected):
    file = write_map(tmp_path, layer([[1, 0, 0]], name="Walls", **shift), height=1)
    assert drawn(file) == expected


def test_offsets_of_groups_layers_and_tilesets_add_up(tmp_path):
    laid, placed = layer(one_tile(0, 0), offsetx=8), objects(thing(gid=1, y=32), offsetx=-8)
    group = element("group", laid, placed, offsetx=8, offsety=16)
    assert drawn(write_map(tmp_path, tileset(offset(16, -16), tile(SOLID)), group)) == "..#/.#./..."


@pytest.mark.parametrize(
    ("tiles", "gid", "expected"),
    [
        (tileset(tile(SOLID), **BIG), 1, ".../##./##."),
        (tileset(tile(SOLID), tilewidth=33, tileheight=18), 1, ".../.../##."),
        (tileset(tile(SOLID), tilewidth=2, tileheight=2), 1, ".../.../#.."),
        (tileset(tile(SOLID), **BIG, tilerendersize="grid"), 1, ".../.../#.."),
        (tileset(tile(SOLID), tileheight=48), 1 | FLIP_X | FLIP_Y, "#../#../#.."),
        (tileset(tile(SOLID), tileheight=48), 1 | FLIP_DIAGONAL, ".../.../###"),
        (tileset(tile(SOLID, element("image", width=32, height=16)), **BIG), 1, ".../.../##."),
        (
            tileset(tile(SOLID, element("image", width=99, height=99), width=16, height=32)),
            1,
            ".../#../#..",
        ),
    ],
    ids=range(8),
)
def test_big_tiles_grow_up_and_to_the_right(tmp_path, tiles, gid, expected):
    assert drawn(write_map(tmp_path, tiles, layer(one_tile(2, 0, gid)))) == expected


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, ".../.#./..."),
        (FLIP_X, ".../#../..."),
        (FLIP_Y, ".../.../.#."),
        (FLIP_DIAGONAL, ".../.../#.."),
        (FLIP_DIAGONAL | FLIP_X, ".../.../.#."),
        (FLIP_DIAGONAL | FLIP_Y, ".../#../..."),
    ],
)
def test_a_big_tile_blocks_only_under_its_shapes(tmp_path, flips, expected):
    tiles = tileset(tile(objects(thing(x=18, y=2, width=9, height=9))), **BIG)
    for use in (layer(one_tile(2, 0, 1 | flips)), objects(thing(gid=1 | flips, y=48))):
        assert drawn(write_map(tmp_path, tiles, use)) == expected


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (thing(x=-0.4, y=-0.2, width=17, height=16.5), ".../.#./..."),
        (thing(element("polyline", points="0,0 16,0")), ".../.#./..."),
        (thing("<point/>", x=16, y=16), ".../.#./..."),
        (thing(width=32, height=16), ".../.##/..."),
    ],
)
def test_a_shape_leaves_its_tile_only_on_purpose(tmp_path, shape, expected):
    file = write_map(tmp_path, tileset(tile(objects(shape))), layer(one_tile(1, 1)))
    assert drawn(file) == expected


@pytest.mark.parametrize(
    ("tiles", "placing", "expected"),
    [
        (tileset(SOLID), {"y": 0, "width": 32, "height": 16, "rotation": 90}, "#../#../..."),
        (tileset(SOLID, offset(8, 0)), {"y": 16, "width": 32, "height": 16}, ".##/.../..."),
        (
            tileset(SOLID, fillmode="preserve-aspect-fit"),
            {"y": 16, "width": 48, "height": 16},
            ".#./.../...",
        ),
        (
            tileset(tile(objects(thing(x=8, width=8, height=8)))),
            {"y": 32, "width": 32, "height": 32},
            ".#./.../...",
        ),
    ],
    ids=range(4),
)
def test_tile_objects_turn_and_stretch(tmp_path, tiles, placing, expected):
    assert drawn(write_map(tmp_path, tiles, objects(thing(gid=1, **placing)))) == expected


@pytest.mark.parametrize("layout", [ISOMETRIC, HEXAGONAL, OBLIQUE], ids=str)
def test_a_tall_picture_stands_in_its_own_cell(tmp_path, layout):
    tiles = tileset(
        offset(-2, 6), tile(SOLID), tilewidth=layout.get("tilewidth", 24), tileheight=30
    )
    assert (
        drawn(write_map(tmp_path, tiles, layer([[1, 0, 0], [0, 0, 1], [0, 1, 0]]), **layout))
        == "#../..#/.#."
    )


@pytest.mark.parametrize(
    ("layout", "body", "expected"),
    [
        (ISOMETRIC, layer(one_tile(0, 0), offsetx=16, offsety=8), ".#./.../..."),
        (ISOMETRIC, layer(one_tile(1, 1), offsety=-16), ".../.#./..."),
        (ISOMETRIC, objects(thing(gid=1, x=32, y=32, width=32, height=64)), ".../.#./..."),
        (ISOMETRIC, layer(one_tile(2, 2, gid=2)), ".../.##/.##"),
        (ISOMETRIC, objects(thing(gid=3, x=32, y=32)), "##./##./..."),
        (OBLIQUE, layer(one_tile(0, 0), offsetx=8, offsety=16), ".../#../..."),
        (OBLIQUE, objects(thing(gid=1, x=16, y=32, width=24, height=16)), ".../.#./..."),
        (HEXAGONAL, layer([[1, 0, 0], [1, 0, 0], [0, 0, 0]], offsetx=8, offsety=12), ".../#../.#."),
        (HEXAGONAL, objects(thing(gid=1, x=24, y=28)), ".../.#./..."),
    ],
    ids=range(9),
)
def test_tiles_on_slanted_and_hexagonal_maps(tmp_path, layout, body, expected):
    wide = {"tilewidth": 64, "tileheight": 80}
    tilesets = [tileset(SOLID), tileset(SOLID, offset(-16, 0), firstgid=2, **wide)]
    file = write_map(tmp_path, *tilesets, tileset(SOLID, firstgid=3, **wide), body, **layout)
    assert drawn(file) == expected


def hexagon(row, col, axis, index):
    if axis == "x":
        return shapely.transform(hexagon(col, row, "y", index), lambda xy: xy[:, ::-1])
    corners = shapely.Polygon([(8, 0), (16, 4), (16, 12), (8, 16), (0, 12), (0, 4)])
    return affinity.translate(corners, 16 * col + 8 * (row % 2 == (index == "odd")), 12 * row)


# Each map's attributes, and how the pixels in which objects are placed appear on the screen.
LAYOUTS = [
    ({}, (1, 0, 0, 1)),
    (ISOMETRIC, (1, -1, 0.5, 0.5)),
    (OBLIQUE | {"skewy": -4}, (1, 0.5, -0.25, 1)),
    *[
        (HEXAGONAL | {"staggeraxis": axis, "staggerindex": index}, (1, 0, 0, 1))
        for axis in "xy"
        for index in ("odd", "even")
    ],
]


@pytest.mark.parametrize(("layout", "matrix"), LAYOUTS, ids=range(len(LAYOUTS)))
def test_objects_block_the_cells_that_they_overlap(tmp_path, layout, matrix):
    def on_screen(shape):
        return affinity.affine_transform(shape, (*matrix, 0, 0))

    def cell(row, col):
        if "staggeraxis" in layout:
            return hexagon(row, col, layout["staggeraxis"], layout["staggerindex"])
        return on_screen(shapely.box(16 * col, 16 * row, 16 * col + 16, 16 * row + 16))

    rng, cells = np.random.default_rng(5), [[cell(r, c) for c in range(9)] for r in range(8)]
    for _ in range(10):
        (x, y), (width, height) = rng.uniform(0, 110, 2), rng.uniform(5, 70, 2)
        corners, turn, radius = (
            rng.uniform(-60, 60, (3, 2)),
            rng.uniform(0, 360),
            min(width, height) / 2,
        )
        points = " ".join(f"{a},{b}" for a, b in corners)
        spine = shapely.LineString([(radius, radius), (width - radius, height - radius)])
        circle = shapely.Point(1, 1).buffer(1, quad_segs=12)
        for kind, shape in {
            "": shapely.box(0, 0, width, height),
            "<ellipse/>": affinity.scale(circle, width / 2, height / 2, origin=(0, 0)),
            "<capsule/>": spine.buffer(radius, quad_segs=12),
            "<point/>": shapely.Point(0, 0),
            element("polygon", points=points): shapely.Polygon(corners),
            element("polyline", points=points): shapely.LineString(corners),
        }.items():
            shape = on_screen(affinity.translate(shape, x, y))
            shape = affinity.rotate(shape, turn, origin=on_screen(shapely.Point(x, y)))
            placed = thing(SOLID, kind, x=x, y=y, width=width, height=height, rotation=turn)
            file = write_map(tmp_path, objects(placed), **layout, width=9, height=8)
            assert np.array_equal(read_grid(file).walls, shapely.intersects(cells, shape))


def test_objects_need_the_size_of_a_cell(tmp_path):
    with pytest.raises(InputError, match="tilewidth and tileheight"):
        drawn(write_map(tmp_path, objects(thing(SOLID, width=9, height=9)), tilewidth=0))

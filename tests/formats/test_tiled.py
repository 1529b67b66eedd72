import base64
import gzip
import json
import math
import re
import sys
import tracemalloc
import zlib

import numpy as np
import pytest

from vereda import InputError, read_grid
from vereda.formats.tiled import tiled_cells, tiled_origin

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

INF = math.inf
FLIPPED = 0xF0000000
GIDS = [0, 1 | FLIPPED, 0, FLIPPED, 0, 2]
WALLS = [[False, True, False], [False, False, True]]
TILES = """
  <tile id="0"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
  <tile id="1"><properties><property name="Solid" type="bool" value="false"/>
    <property name="tint" type="color" value=""/>
    <property name="cost" type="float" value="2.5"/></properties></tile>
  <tile id="7"><properties><property name="weight" value="0,5"/></properties></tile>
"""


def packed(gids, compress=bytes):
    return base64.b64encode(compress(np.array(gids, "<u4").tobytes())).decode()


def layer(name, gids):
    data = f'<data encoding="csv">{",".join(map(str, gids))}</data>'
    return f'<layer name="{name}" width="3" height="2">{data}</layer>'


@pytest.fixture
def tmx(tmp_path):
    def write(body, **changes):
        fields = {"orientation": "orthogonal", "width": 3, "height": 2, **changes}
        attributes = " ".join(f'{name}="{value}"' for name, value in fields.items())
        (tmp_path / "a.tmx").write_text(
            f'\ufeff<map {attributes} tilewidth="10" tileheight="10">{body}</map>', "utf-8"
        )
        return tmp_path / "a.tmx"

    return write


@pytest.mark.parametrize(
    "data_element",
    [
        f'<data encoding="base64">{packed(GIDS)}</data>',
        f'<data encoding="base64" compression="zlib">{packed(GIDS, zlib.compress)}</data>',
        f'<data encoding="base64" compression="gzip">\n {packed(GIDS, gzip.compress)}\n</data>',
        f'<data encoding="base64" compression="zstd">{packed(GIDS, zstd.compress)}</data>',
        '<data encoding="csv">\n0,1,0,\n0,0,2,\n</data>',
        "<data>" + "".join(f'<tile gid="{g}"/>' if g else "<tile/>" for g in GIDS) + "</data>",
    ],
)
def test_xml_encodings(tmx, data_element):
    file = tmx(f'<layer name="Collision Layer" width="3" height="2">{data_element}</layer>')
    assert read_grid(file).walls.tolist() == WALLS


@pytest.mark.parametrize(
    "fields",
    [
        {"data": GIDS},
        {"data": GIDS, "encoding": "csv"},
        {"data": packed(GIDS), "encoding": "base64"},
        {"data": packed(GIDS, zlib.compress), "encoding": "base64", "compression": "zlib"},
        {"data": packed(GIDS, zstd.compress), "encoding": "base64", "compression": "zstd"},
    ],
)
@pytest.mark.parametrize("name", ["a.tmj", "a.json"])
def test_json_encodings(tmp_path, fields, name):
    walls = {"type": "tilelayer", "name": "walls", "width": 3, "height": 2, **fields}
    group = {"type": "group", "name": "House", "layers": [walls]}
    content = {"orientation": "isometric", "width": 3, "height": 2, "tilesets": []}
    (tmp_path / name).write_text(json.dumps({**content, "layers": [group]}))
    assert read_grid(tmp_path / name).walls.tolist() == WALLS


def test_properties_of_an_external_tileset(tmx, tmp_path):
    (tmp_path / "set.tsx").write_text(f"<tileset>{TILES}</tileset>")
    file = tmx(
        '<tileset firstgid="11" source="../sets/set.tsx"/>'
        + layer("Ground", [11, 12, 12, 18, 13, 11 | FLIPPED])
        + layer("Top", [12, 0, 11, 0, 0, 0])
    )
    assert read_grid(file, root=tmp_path).costs.tolist() == [[INF, 2.5, INF], [1, 1, INF]]
    assert read_grid(file, cost_property="WEIGHT").costs.tolist() == [[INF, 1, INF], [0.5, 1, INF]]
    assert read_grid(file, layer="top").costs.tolist() == [[INF, 2.5, INF], [1, 1, 1]]
    assert read_grid(file, wall_tiles=[13]).costs.tolist() == [[2.5, 2.5, 2.5], [1, INF, 1]]


def test_missing_tileset_matters_only_for_properties(tmx):
    file = tmx('<tileset firstgid="1" source="set.tsx"/>' + layer("Rocks", GIDS))
    assert read_grid(file, layer="Rocks").walls.tolist() == WALLS
    with pytest.raises(InputError, match=r"tileset 'set\.tsx' is missing"):
        read_grid(file)


@pytest.mark.parametrize(
    "marking",
    [
        '<properties><property name="walkable" type="bool" value="false"/></properties>',
        '<properties><property name="is_solid" value="1"/></properties>',
        '<objectgroup><object x="0" y="0" width="5" height="5"/></objectgroup>',
    ],
)
def test_obvious_tiles(tmx, marking):
    tileset = f'<tileset firstgid="1"><tile id="1">{marking}</tile></tileset>'
    assert read_grid(tmx(tileset + layer("Ground", [1, 2, 1, 1, 1, 2]))).walls.tolist() == WALLS


def test_groups_and_layer_costs(tmx):
    file = tmx(
        layer("Mud", [1, 1, 1, 1, 0, 0])
        + layer("Road", [1, 0, 0, 0, 0, 0])
        + f'<group name="House">{layer("Bricks", GIDS)}</group>'
    )
    for name in ("House", "Bricks", "house/bricks"):
        grid = read_grid(file, layer=name, layer_costs={"Road": 0.5, "Mud": 3})
        assert grid.costs.tolist() == [[0.5, INF, 3], [3, 1, INF]]
    with pytest.raises(InputError, match="'Mud', 'Road', 'House/Bricks'"):
        read_grid(file)
    with pytest.raises(InputError, match="no layer 'Brick'"):
        read_grid(file, layer="Brick")


def test_infinite_hex_map_keeps_its_stagger(tmx):
    chunks = (
        '<chunk x="-2" y="-1" width="2" height="1">1,0</chunk>'
        '<chunk x="0" y="0" width="2" height="1">0,1</chunk>'
    )
    file = tmx(
        f'<layer name="Walls" width="3" height="2"><data encoding="csv">{chunks}</data></layer>',
        infinite=1,
        orientation="hexagonal",
        staggeraxis="y",
        staggerindex="even",
    )
    grid = read_grid(file)
    assert (tiled_origin(file), grid.rules.stagger) == ((-2, -2), "even_rows")
    assert np.argwhere(grid.walls).tolist() == [[1, 0], [2, 3]]


def test_object_layer_with_a_template(tmx, tmp_path):
    (tmp_path / "crate.tx").write_text('<template><object width="10" height="10"/></template>')
    objects = (
        '<object template="crate.tx" x="10" y="0"/><object gid="1" x="20" y="20" width="10" '
        'height="10"/><object name="spawn" x="5" y="5"><point/></object>'
    )
    file = tmx(f'<objectgroup name="Collisions">{objects}</objectgroup>')
    assert read_grid(file).walls.tolist() == WALLS


def test_objects_turn_clockwise(tmx):
    bar = '<object x="20" y="0" width="20" height="10" rotation="90"/>'
    grid = read_grid(tmx(f'<objectgroup name="Walls">{bar}</objectgroup>'))
    assert grid.walls.tolist() == [[False, True, False]] * 2


@pytest.mark.parametrize(
    ("size", "compression", "content", "message"),
    [
        (2, "zlib", zlib.compress(bytes(20_000_000)), "does not hold the 2 x 2 tiles"),
        (2, "gzip", gzip.compress(bytes(16)) * 2, "does not hold"),
        (2, "", bytes(12), "does not hold"),
        (2, "lzma", b"....", "set the tile layer format"),
        (2, "zstd", b"....", "malformed"),
        (2, "zstd", zstd.compress(bytes(20_000_000)), "does not hold"),
        (2, "zlib", b"not zlib", "malformed"),
        (4500, "zlib", b"....", "limit of 20,000,000 tiles"),
        (50_000, "zlib", b"....", "over the limit"),
    ],
    ids=range(9),
)
def test_packed_layers_are_bounded(tmx, size, compression, content, message):
    text = base64.b64encode(content).decode()
    data_element = f'<data encoding="base64" compression="{compression}">{text}</data>'
    with pytest.raises(InputError, match=message):
        read_grid(tmx(f'<layer name="Walls" width="{size}" height="{size}">{data_element}</layer>'))


def test_public_staggered_isometric_map_is_refused(data):
    with pytest.raises(InputError, match="staggered isometric"):
        read_grid(data / "tiled/tiled-examples/isometric_staggered_grass_and_water.tmx")


def test_public_collision_layer(data):
    file = data / "tiled/manaworld/maps/001-1.tmx"
    text = re.search(r'name="Collision".*?csv">(.*?)</data>', file.read_text(), re.DOTALL)[1]
    gids = np.array(text.split(","), int).reshape(140, 140)
    assert np.array_equal(read_grid(file).walls, gids != 0)


def test_public_collision_property(data):
    content = json.loads((data / "tiled/tuxemon/tuxemon-town.tmj").read_text())
    solid = [
        tile["id"] + 1
        for tile in content["tilesets"][0]["tiles"]
        if any(p["name"] == "collides" and p["value"] for p in tile.get("properties", []))
    ]
    layers = [each["data"] for each in content["layers"] if "data" in each]
    walls = np.isin(layers, solid).any(axis=0).reshape(40, 40)
    for suffix in ("tmx", "tmj"):
        assert np.array_equal(read_grid(data / f"tiled/tuxemon/tuxemon-town.{suffix}").walls, walls)


@pytest.mark.parametrize(
    ("name", "layer_name", "shape", "stagger"),
    [
        ("rs-tiled/tiled_base64_gzip", "Tile Layer 1", (100, 100), None),
        ("rs-tiled/tiled_base64_zlib_infinite", "Overlay", (64, 64), None),
        ("tiled-examples/desert", "Ground", (40, 40), None),
        ("tiled-examples/hexagonal-mini", "Ground", (20, 20), "odd_rows"),
        ("tiled-examples/test_hexagonal_tile_60x60x30", "Tile Layer 1", (20, 20), "odd_columns"),
    ],
)
def test_public_maps_that_mark_no_walls(data, name, layer_name, shape, stagger):
    with pytest.raises(InputError, match=f"nothing in it is marked as a wall.*'{layer_name}'"):
        read_grid(data / f"tiled/{name}.tmx")
    grid = read_grid(data / f"tiled/{name}.tmx", layer=layer_name)
    assert (grid.shape, grid.rules.stagger, grid.walls.any()) == (shape, stagger, True)


def test_cells_by_the_name_of_an_object_a_class_or_a_layer(tmx):
    file = tmx(
        layer("Gate", GIDS)
        + """<objectgroup name="Things">
          <object id="1" name="Spawn" x="10" y="10"><point/></object>
          <object id="2" name="Door" type="wood" x="0" y="0" width="20" height="10"/>
          <object id="3" class="wood" x="25" y="15"><point/></object>
        </objectgroup>"""
    )
    assert tiled_cells(file, "spawn") == [(1, 1)]
    assert tiled_cells(file, "Door") == [(0, 0), (0, 1)]
    assert tiled_cells(file, "wood") == [(0, 0), (0, 1), (1, 2)]
    assert tiled_cells(file, "gate") == [(0, 1), (1, 2)]
    for name in ("Exit", "", None):
        with pytest.raises(InputError, match="Door, Gate, Spawn, Things, wood"):
            tiled_cells(file, name)


@pytest.mark.parametrize("ending", ["tmx", "tmj"])
def test_the_spawn_point_of_a_real_map(data, ending):
    file = data / f"tiled/tuxemon/tuxemon-town.{ending}"
    assert tiled_cells(file, "Spawn Point") == [(1216 // 32, 352 // 32)]


def test_too_many_tiles_are_refused_before_the_grid_is_allocated(tmx):
    body = '<layer name="Walls" width="4500" height="4500"><data encoding="csv">1</data></layer>'
    read_grid(tmx(layer("Walls", GIDS)))  # so that imports are not counted
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 20,000,000 tiles"):
            read_grid(tmx(body, width=4500, height=4500))
        assert tracemalloc.get_traced_memory()[1] < 4500 * 4500
    finally:
        tracemalloc.stop()

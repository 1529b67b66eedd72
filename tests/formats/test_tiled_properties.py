"""A wall or a cost counts wherever Tiled lets a property live."""

import json

import pytest

from tests.formats.tiled_maps import (
    NOT_SOLID,
    SOLID,
    drawn,
    element,
    layer,
    objects,
    one_tile,
    properties,
    thing,
    tile,
    tileset,
    write_map,
)
from vereda import InputError, tiled_cells

MIDDLE, OPEN = ".../.#./...", ".../.../..."
BOX = {"x": 16, "y": 16, "width": 16, "height": 16}
PLACED = {**BOX, "y": 32, "gid": 1}
SHAPE = objects(thing(x=2, y=2, width=9, height=9))
LAID = layer(one_tile(1, 1))


def class_property(name, *members, **attributes):
    inner = element("property", *members, name=name, type="class", **attributes)
    return element("properties", inner)


def wangset(*colours, wangid="0,1,0,1,0,1,0,1"):
    listed = [element("wangcolor", colour) for colour in colours]
    return element(
        "wangsets", element("wangset", *listed, element("wangtile", tileid=0, wangid=wangid))
    )


MARKED_TILESETS = {
    "property": tileset(tile(SOLID)),
    "collision shape": tileset(tile(SHAPE)),
    "tileset's property": tileset(SOLID),
    "tileset's class": tileset(class_="Obstacles"),
    "tile's class": tileset(tile(type="Wall")),
    "tile's class in Tiled 1.9": tileset(tile(class_="Wall")),
    "member": tileset(tile(class_property("physics", SOLID))),
    "terrain": tileset(wangset(properties(walkable="false"))),
    "one of two terrains": tileset(wangset(SOLID, NOT_SOLID, wangid="0,2,0,2,0,1,0,2")),
    "terrain before Tiled 1.5": tileset(
        element("terraintypes", element("terrain"), element("terrain", SOLID)),
        tile(terrain="0,,1,0"),
    ),
}


@pytest.mark.parametrize("marked", MARKED_TILESETS)
@pytest.mark.parametrize("use", [LAID, objects(thing(**PLACED))], ids=["laid", "placed"])
def test_a_marked_tile_is_a_wall_on_a_layer_and_as_an_object(tmp_path, marked, use):
    assert drawn(write_map(tmp_path, MARKED_TILESETS[marked], use)) == MIDDLE


@pytest.mark.parametrize(
    "body",
    [
        objects(thing(SOLID, **BOX)),
        objects(thing(properties(Walkable="false"), **BOX)),
        objects(thing(type="collider", **BOX)),
        objects(thing(name="Wall 3", **BOX)),
        objects(thing(SOLID, "<point/>", x=20, y=20), thing("<point/>", x=0, y=0)),
        objects(thing(**BOX), class_="Collision"),
        element("group", LAID, name="Town", class_="Collision"),
        element("group", SOLID, element("group", objects(thing(**BOX)))),
        tileset(tile(NOT_SOLID)) + objects(thing(SOLID, **PLACED)),
    ],
    ids=range(9),
)
def test_marked_objects_layers_and_groups(tmp_path, body):
    assert drawn(write_map(tmp_path, body)) == MIDDLE


@pytest.mark.parametrize(
    "body",
    [
        tileset(SOLID, tile(NOT_SOLID)) + LAID,
        tileset(tile(SOLID)) + objects(thing(NOT_SOLID, **PLACED)),
        tileset(tile(SHAPE)) + objects(thing(properties(walkable="true"), **PLACED)),
        tileset(tile(objects(thing(NOT_SOLID, width=9, height=9)))) + LAID,
        tileset(tile(class_property("collider", NOT_SOLID))) + LAID,
        objects(thing(NOT_SOLID, type="Wall", **BOX)),
        objects(name="Walls")
        + objects(
            thing('<properties><property name="wall" type="object" value="7"/></properties>', **BOX)
        ),
    ],
    ids=range(7),
)
def test_the_more_particular_holder_decides(tmp_path, body):
    assert drawn(write_map(tmp_path, body)) == OPEN


def test_named_walls_reach_objects_too(tmp_path):
    wet = properties(wet="true")
    file = write_map(
        tmp_path,
        tileset(tile(wet), tile(SOLID, id=1)),
        objects(
            thing(**PLACED), thing(wet, width=9, height=9), thing(**PLACED | {"gid": 2, "x": 32})
        ),
    )
    assert drawn(file, wall_property="wet") == "#../.#./..."
    assert drawn(file, wall_tiles=[2]) == ".../..#/..."


def test_costs_of_objects_tilesets_and_shapes(tmp_path):
    swamp = thing(properties(cost=5), width=48, height=16)
    ford = thing(properties(cost=3), x=16, width=16, height=32)
    file = write_map(
        tmp_path,
        tileset(properties(cost=2), tile(properties(cost=4), SHAPE, id=1)),
        layer([[1, 1, 1], [1, 1, 1], [1, 1, 2]], properties(cost=9)),
        objects(swamp, ford),
        objects(thing(gid=1, x=32, y=16)),
    )
    assert drawn(file) == "552/232/22#"
    assert drawn(file, wall_tiles=[]) == "552/232/224"


@pytest.mark.parametrize("syntax", ["tx", "tj"])
def test_a_template_brings_its_own_tile(tmp_path, syntax):
    folder = tmp_path / "templates"
    folder.mkdir()
    (tmp_path / "props.tsx").write_text(tileset(tile(SOLID, id=2, type="Crate")))
    uses, shape = {"firstgid": 1, "source": "../props.tsx"}, {"gid": 3, "width": 16, "height": 16}
    (folder / "crate.tx").write_text(
        element("template", element("tileset", **uses), thing(**shape))
    )
    (folder / "crate.tj").write_text(json.dumps({"tileset": uses, "object": shape}))
    crate = {"template": f"templates/crate.{syntax}", "y": 32}
    file = write_map(
        tmp_path,
        tileset(),
        element("tileset", firstgid=11, source="props.tsx"),
        objects(thing(x=16, **crate), thing(NOT_SOLID, x=0, **crate)),
    )
    assert drawn(file) == MIDDLE
    assert drawn(file, wall_tiles=[13]) == ".../##./..."
    assert tiled_cells(file, "crate") == [(1, 0), (1, 1)]


def test_a_template_brings_its_properties_and_must_be_there(tmp_path):
    file = write_map(
        tmp_path, layer(one_tile(0, 0), name="Rocks"), objects(thing(template="a.tx", x=16, y=16))
    )
    assert drawn(file, layer="Rocks") == "#../.../..."
    for options in ({}, {"layer": "props"}):
        with pytest.raises(InputError, match=r"template 'a\.tx' is missing"):
            drawn(file, **options)
    (tmp_path / "a.tx").write_text(element("template", thing(SOLID, width=16, height=16)))
    assert drawn(file) == MIDDLE


def write_project(folder, *classes, **fields):
    (folder / "game.tiled-project").write_text(json.dumps({"propertyTypes": classes, **fields}))


ROCK = {"name": "Rock", "members": [{"name": "solid", "type": "bool", "value": True}]}
BOULDER = {
    "name": "Boulder",
    "members": [{"name": "body", "type": "class", "propertyType": "Rock", "value": {}}],
}


@pytest.mark.parametrize(
    "body",
    [
        tileset(tile(type="Rock")) + LAID,
        tileset(tile(type="Rock")) + objects(thing(**PLACED)),
        tileset(class_="Rock") + LAID,
        layer(one_tile(1, 1), class_="Rock"),
        objects(thing(type="Boulder", **BOX), thing(NOT_SOLID, type="Rock", width=9, height=9)),
        objects(thing(class_property("body", propertytype="Rock"), **BOX)),
    ],
    ids=range(6),
)
def test_classes_of_the_project_give_defaults(tmp_path, body):
    write_project(tmp_path, ROCK, BOULDER, folders=["."])
    (tmp_path / "maps").mkdir()
    assert drawn(write_map(tmp_path / "maps", body)) == MIDDLE
    assert drawn(write_map(tmp_path, body), root=tmp_path) == MIDDLE


def test_a_project_counts_only_for_its_own_maps_and_uses(tmp_path):
    maps = tmp_path / "maps"
    maps.mkdir()
    file = write_map(maps, objects(name="Walls"), objects(thing(type="Rock", **BOX)))
    write_project(tmp_path, ROCK)
    assert (drawn(file), drawn(file, root=maps)) == (MIDDLE, OPEN)
    write_project(tmp_path, ROCK, folders=["others"])
    assert drawn(file) == OPEN
    write_project(tmp_path, ROCK | {"useAs": ["layer"]})
    assert drawn(file) == OPEN


def test_object_types_from_before_classes(tmp_path):
    solid = element("property", name="solid", type="bool", default="true")
    types = element("objecttypes", element("objecttype", solid, name="Rock"))
    (tmp_path / "types.xml").write_text(types)
    write_project(tmp_path, objectTypesFile="types.xml")
    assert drawn(write_map(tmp_path, objects(thing(type="Rock", **BOX)))) == MIDDLE


def test_classes_that_multiply_are_bounded(tmp_path):
    def holding(n):
        member = {"type": "class", "propertyType": f"C{n + 1}", "value": {}}
        return {"name": f"C{n}", "members": [member | {"name": f"m{i}"} for i in range(50)]}

    write_project(tmp_path, *map(holding, range(9)))
    with pytest.raises(InputError, match="limit of 500,000 properties"):
        drawn(write_map(tmp_path, objects(thing(type="C0", **BOX))))


@pytest.mark.parametrize(
    "fields",
    [
        {"tiles": [{"id": 0, "properties": [{"name": "body", "value": {"solid": True}}]}]},
        {"tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 5, "height": 5}]}}]},
        {"tiles": {"0": {"objectgroup": {"objects": [{"width": 5, "height": 5}]}}}},
        {"tileproperties": {"0": {"solid": True}}},
    ],
)
def test_json_of_any_age(tmp_path, fields):
    sizes = {"tilewidth": 16, "tileheight": 16}
    content = {
        **{"orientation": "orthogonal", "width": 3, "height": 3, **sizes},
        "tilesets": [{"firstgid": 1, **sizes, **fields}],
        "layers": [{"type": "objectgroup", "objects": [PLACED]}],
    }
    (tmp_path / "a.tmj").write_text(json.dumps(content))
    assert drawn(tmp_path / "a.tmj") == MIDDLE


def test_an_image_that_is_marked_as_a_wall_is_not_passed_over(tmp_path):
    walls = layer(one_tile(1, 1), name="Walls")
    assert drawn(write_map(tmp_path, walls, element("imagelayer", name="Walls"))) == MIDDLE
    with pytest.raises(InputError, match=r"'Mask' is marked as a wall, but it is an image"):
        drawn(write_map(tmp_path, walls, element("imagelayer", SOLID, name="Mask")))


def test_cells_by_an_inherited_class(tmp_path):
    file = write_map(
        tmp_path,
        tileset(tile(type="Chest")),
        layer(one_tile(2, 2), class_="Floor"),
        objects(thing(**PLACED), thing(type="Mimic", **PLACED | {"x": 0})),
    )
    assert tiled_cells(file, "chest") == [(1, 1), (2, 2)]
    assert tiled_cells(file, "Mimic") == [(1, 0)]
    assert tiled_cells(file, "floor") == [(2, 2)]


def test_a_name_that_is_not_found_blames_a_missing_tileset(tmp_path):
    missing = element("tileset", firstgid=1, source="props.tsx")
    file = write_map(tmp_path, missing, objects(thing(name="Loot", **PLACED)))
    assert tiled_cells(file, "Loot") == [(1, 1)]
    with pytest.raises(InputError, match=r"tileset 'props\.tsx' is missing"):
        tiled_cells(file, "Chest")

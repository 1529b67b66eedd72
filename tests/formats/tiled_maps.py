"""Small Tiled maps of 16 px tiles, and their walls as text."""

import numpy as np

from vereda import read_grid

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def element(tag, *children, **attributes):
    listed = "".join(f' {name.rstrip("_")}="{value}"' for name, value in attributes.items())
    return f"<{tag}{listed}>{''.join(children)}</{tag}>"


def properties(**values):
    return element("properties", *(element("property", name=n, value=v) for n, v in values.items()))


SOLID, NOT_SOLID = properties(solid="true"), properties(solid="false")


def tileset(*children, **attributes):
    defaults = {"firstgid": 1, "tilewidth": 16, "tileheight": 16}
    return element("tileset", *children, **defaults | attributes)


def tile(*children, id=0, **attributes):
    return element("tile", *children, id=id, **attributes)


def thing(*children, **attributes):
    return element("object", *children, **attributes)


def objects(*children, name="props", **attributes):
    return element("objectgroup", *children, name=name, **attributes)


def layer(gids, *children, name="ground", **attributes):
    rows, cols = np.shape(gids)
    data = element("data", ",".join(map(str, np.ravel(gids))), encoding="csv")
    return element("layer", *children, data, name=name, width=cols, height=rows, **attributes)


def one_tile(row, col, gid=1, side=3):
    gids = np.zeros((side, side), np.int64)
    gids[row, col] = gid
    return gids


def write_map(folder, *children, **attributes):
    defaults = {"orientation": "orthogonal", "width": 3, "height": 3}
    attributes = defaults | {"tilewidth": 16, "tileheight": 16} | attributes
    (folder / "level.tmx").write_text(element("map", *children, **attributes))
    return folder / "level.tmx"


def drawn(file, **options):
    """Rows between slashes, with `#` for a wall and a digit for a cost above 1."""
    signs = {np.inf: "#", 1: "."}
    costs = read_grid(file, **options).costs.tolist()
    return "/".join("".join(signs.get(cost, f"{cost:g}") for cost in row) for row in costs)

"""Tiled maps: walls and costs from their layers and tile properties."""

import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vereda.core.checks import number, whole_number
from vereda.core.errors import InputError, import_extra
from vereda.core.progress import report
from vereda.formats import tiled_files
from vereda.formats.source import Source, excerpt
from vereda.formats.tiled_files import Block, Layer
from vereda.formats.tiled_shapes import Points, cover, outline, spot
from vereda.grid.grid import Grid
from vereda.grid.rules import Cell
from vereda.storage.atomic import FilePath

MAX_TILES = 20_000_000
"""In all layers together. The parser makes a Python object of each."""
MAX_SHAPE_WORK = 500_000_000
"""The sides of each object times the cells around it, summed."""

_WALL_NAMES = frozenset(
    (
        *("collision", "collisions", "collisionshapes", "collide", "collides", "collidable"),
        *("collider", "colliders", "solid", "solids", "wall", "walls", "obstacle", "obstacles"),
        *("blocked", "blocking", "impassable", "unwalkable"),
    )
)
_OPEN_NAMES = frozenset(("walkable", "passable"))
_COST_NAMES = frozenset(("cost", "movecost", "movementcost"))
_LONG_READ = 1_000_000  # tiles

# What the parsers raise on a part that is missing or of the wrong type.
_MALFORMED = (
    *(LookupError, ValueError, TypeError, AttributeError, ArithmeticError),
    *(RuntimeError, AssertionError, EOFError, OSError, zlib.error),
)


def read_tiled(
    source: Source,
    layer: str | Iterable[str] | None = None,
    wall_property: str | None = None,
    wall_tiles: Iterable[int] | None = None,
    cost_property: str | None = None,
    layer_costs: Mapping[str, float] | None = None,
) -> Grid:
    import_extra("pytiled_parser", "tiled")
    with _faults_named(source):
        tiled_map = _Map(source)
        needs_tilesets = bool(wall_property or cost_property) or (layer is None and not wall_tiles)
        tiles = tiled_files.tile_properties(source, tiled_map.node, required=needs_tilesets)
        meaning = _Meaning(source, tiled_map.layers, tiles)
        meaning.choose_costs(cost_property, layer_costs or {})
        meaning.choose_walls(layer, wall_property, wall_tiles)
        contents = tiled_map.contents(meaning.matters)
        costs = np.ones(tiled_map.area[2:])
        walls = np.zeros(costs.shape, bool)
        for each, place, gids in contents:
            values = meaning.values(each, gids)
            walls[place] |= values == math.inf
            np.copyto(costs[place], values, where=np.isfinite(values))  # the top layer decides
        costs[walls] = math.inf
        rules: dict[str, Any] = {**tiled_map.rules(), **source.rules}
    return Grid.from_costs(costs, **rules)


def tiled_origin(file: FilePath) -> tuple[int, int]:
    """Tiled's (y, x) of cell (0, 0). Only an infinite map can start before (0, 0)."""
    source = Source(Path(file))
    with _faults_named(source):
        area = _Map(source).area
    return area.row, area.col


def tiled_cells(file: FilePath, name: str) -> list[Cell]:
    """The cells of the objects with this name or class, and of the layers with this name."""
    import_extra("pytiled_parser", "tiled")
    source, wanted = Source(Path(file)), str(name).casefold()
    with _faults_named(source):
        tiled_map, names = _Map(source), set[str]()
        covered = np.zeros(tiled_map.area[2:], bool)
        for layer in tiled_map.layers:
            names.update(layer.names)
            chosen = []
            for shape in layer.objects():
                labels = [*layer.names, shape.name or "", shape.class_ or ""]
                names.update(labels)
                chosen += [shape] if wanted in map(str.casefold, labels) else []
            if chosen:
                covered |= tiled_map.cells_under(layer, [outline(s) or spot(s) for s in chosen])
        for _, place, gids in tiled_map.contents(
            lambda layer: layer.kind == "layer" and wanted in map(str.casefold, layer.names)
        ):
            covered[place] |= gids != 0
    if not wanted or wanted not in map(str.casefold, names):
        listed = excerpt(", ".join(sorted(names - {""})), 600)
        raise source.error(f"nothing in it is called {name!r}. Its names are {listed}.")
    return [(row, col) for row, col in np.argwhere(covered).tolist()]


@contextmanager
def _faults_named(source: Source) -> Iterator[None]:
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            yield
    except InputError:
        raise
    except _MALFORMED as error:
        raise source.error(
            f"a part of the map is missing or malformed ({excerpt(str(error), 80)}). "
            "Open it in Tiled and save it again."
        ) from error


class _Map:
    """Where a map's layers lie among the grid's cells."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.node = tiled_files.load(source)
        self._orientation = self.node.get("orientation")
        if self._orientation == "staggered":
            raise source.error(
                "the map is staggered isometric, whose tiles touch as on neither a square nor "
                "a hex grid. Only orthogonal, isometric and hexagonal maps are read."
            )
        if self._orientation not in ("orthogonal", "isometric", "hexagonal"):
            raise source.error("this is not an orthogonal, isometric or hexagonal Tiled map.")
        self.layers = list(tiled_files.layers(source, self.node))
        self._blocks = [block for layer in self.layers for block in layer.blocks]
        self.area = self._area()
        self._shape_work = 0.0

    def rules(self) -> dict[str, str]:
        if self._orientation != "hexagonal":
            return {}
        lines = {"x": "columns", "y": "rows"}[self.node.get("staggeraxis", "y")]
        return {"stagger": f"{self.node.get('staggerindex', 'odd')}_{lines}"}

    def contents(
        self, matters: Callable[[Layer], bool]
    ) -> Iterator[tuple[Layer, Any, NDArray[Any]]]:
        """For each layer that matters: it, a part of the grid, and the tile ids there."""
        layers = [layer for layer in self.layers if matters(layer)]
        tile_count = sum(block.rows * block.cols for layer in layers for block in layer.blocks)
        if tile_count > MAX_TILES:
            raise self._source.error(f"its layers hold over the limit of {MAX_TILES:,} tiles.")
        return self._read(layers, tile_count)

    def _read(
        self, layers: list[Layer], tile_count: int
    ) -> Iterator[tuple[Layer, Any, NDArray[Any]]]:
        for index, layer in enumerate(layers):
            if tile_count > _LONG_READ:
                report("Reading layers", index, len(layers))
            if layer.kind == "objectgroup":
                yield from self._objects(layer)
            for block, gids in layer.tiles():
                row, col = block.row - self.area.row, block.col - self.area.col
                yield layer, np.s_[row : row + block.rows, col : col + block.cols], gids
        if tile_count > _LONG_READ:
            report("Reading layers", len(layers), len(layers))

    def _area(self) -> Block:
        is_infinite = int(self.node.get("infinite", 0)) and self._blocks
        declared = Block(0, 0, int(self.node.get("height")), int(self.node.get("width")))
        blocks = self._blocks if is_infinite else [declared, *self._blocks]
        for block in blocks:
            self._source.check_size(block.rows, block.cols)
        # An even shift keeps the same rows of a hex map staggered.
        row = min(0, *(block.row for block in blocks)) // 2 * 2
        col = min(0, *(block.col for block in blocks)) // 2 * 2
        rows = max(block.row + block.rows for block in blocks) - row
        cols = max(block.col + block.cols for block in blocks) - col
        self._source.check_size(rows, cols)
        return Block(row, col, rows, cols)

    def _objects(self, layer: Layer) -> Iterator[tuple[Layer, Any, NDArray[Any]]]:
        shapes = [found for shape in layer.objects() if (found := outline(shape))]
        if shapes:
            # Objects stand in as a tile that no tileset has.
            yield layer, np.s_[:, :], np.where(self.cells_under(layer, shapes), -1, 0)

    def cells_under(self, layer: Layer, shapes: list[tuple[Points, bool]]) -> NDArray[np.bool_]:
        if self._orientation != "orthogonal":
            raise self._source.error(
                f"the layer {excerpt(layer.names[-1])} holds objects, which are read only on "
                "an orthogonal map. Paint them on a tile layer."
            )
        tile_size = float(self.node.get("tilewidth")), float(self.node.get("tileheight"))
        covered = np.zeros(self.area[2:], bool)
        self._shape_work += covered.size
        for pixels, is_closed in shapes:
            points = (pixels + layer.offset) / tile_size - (self.area.col, self.area.row)
            self._shape_work += len(points) * min(np.prod(np.ptp(points, 0) + 2), covered.size)
            if not self._shape_work <= MAX_SHAPE_WORK:
                raise self._source.error(
                    "its objects are too many and too large to draw: their sides times the cells "
                    f"around them are over the limit of {MAX_SHAPE_WORK:,}."
                )
            cover(covered, points, is_closed)
        return covered


class _Meaning:
    """Which layers and tiles are walls or have a cost: those named, or else the obvious ones."""

    def __init__(self, source: Source, layers: list[Layer], tiles: dict[int, Any]) -> None:
        self._source, self._layers, self._tiles = source, layers, tiles
        holders = [*tiles.values(), *(layer.properties for layer in layers)]
        self._properties = sorted({name for holder in holders for name in holder})
        # A cost, or inf for a wall.
        self._of_layer: dict[Layer, float] = {}
        self._of_tile: dict[int, float] = {}

    def choose_costs(self, cost_property: str | None, layer_costs: Mapping[str, float]) -> None:
        names = self._named_or_obvious(cost_property, _COST_NAMES)
        for name in names:
            for table, key, value in self._holders_of(name):
                table[key] = self._cost(name, value)
        for name, cost in layer_costs.items():
            cost = self._cost(f"layer_costs[{name!r}]", number("layer_costs", cost, finite=False))
            self._of_layer.update(dict.fromkeys(self._layers_named(name), cost))

    def choose_walls(
        self,
        layer: str | Iterable[str] | None,
        wall_property: str | None,
        wall_tiles: Iterable[int] | None,
    ) -> None:
        if layer is None and wall_property is None and wall_tiles is None:
            layers = [each for each in self._layers if _WALL_NAMES & set(map(_plain, each.names))]
            names = self._named_or_obvious(None, _WALL_NAMES | _OPEN_NAMES)
            if not (layers or names or self._of_layer or self._of_tile):
                raise self._source.error(f"nothing in it is marked as a wall. {self._choices()}")
        else:
            names = self._named_or_obvious(wall_property, frozenset())
            layer_names = [layer] if isinstance(layer, str) else layer or []
            layers = [each for name in layer_names for each in self._layers_named(name)]
        self._of_layer.update(dict.fromkeys(layers, math.inf))
        for gid in wall_tiles or []:
            self._of_tile[whole_number("wall_tiles", gid, 1)] = math.inf
        for name in names:
            for table, key, value in self._holders_of(name):
                is_true = str(value).strip().lower() not in ("false", "no", "0", "0.0", "")
                if is_true != (_plain(name) in _OPEN_NAMES):
                    table[key] = math.inf

    def matters(self, layer: Layer) -> bool:
        return layer in self._of_layer or (layer.kind == "layer" and bool(self._of_tile))

    def values(self, layer: Layer, gids: NDArray[Any]) -> NDArray[np.float64]:
        """What each of a layer's tiles costs: inf for a wall, NaN if it has no say."""
        of_layer = self._of_layer.get(layer, math.nan)
        distinct, places = np.unique(gids, return_inverse=True)
        values = np.array([self._of_tile.get(gid, of_layer) for gid in distinct.tolist()])
        if of_layer == math.inf:
            values[:] = math.inf
        values[distinct == 0] = math.nan
        return values[places].reshape(gids.shape)

    def _holders_of(self, name: str) -> Iterator[tuple[dict[Any, float], Any, Any]]:
        for layer in self._layers:
            if name in layer.properties:
                yield self._of_layer, layer, layer.properties[name]
        for gid, properties in self._tiles.items():
            if name in properties:
                yield self._of_tile, gid, properties[name]

    def _named_or_obvious(self, name: str | None, obvious: frozenset[str]) -> list[str]:
        if name is None:
            return [each for each in self._properties if _plain(each) in obvious]
        found = [each for each in self._properties if each.casefold() == name.casefold()]
        if not found:
            raise self._source.error(f"it has no property {name!r}. {self._choices()}")
        return found

    def _layers_named(self, name: str) -> list[Layer]:
        """A layer by its name or its path, such as `House/Walls`, or all those in a group."""
        for fold in (str, str.casefold):
            wanted = fold(f"/{name}/")
            if found := [x for x in self._layers if wanted in fold(f"/{'/'.join(x.names)}/")]:
                return found
        raise self._source.error(f"it has no layer {name!r}. {self._choices()}")

    def _cost(self, name: str, value: object) -> float:
        try:
            cost = float(str(value).replace(",", "."))
        except ValueError:
            cost = math.nan
        if not cost > 0:
            raise self._source.error(f"{name} is {excerpt(str(value))}, but a cost is above 0.")
        return cost

    def _choices(self) -> str:
        layers = ", ".join(repr("/".join(layer.names)) for layer in self._layers) or "none"
        properties = ", ".join(map(repr, self._properties)) or "none"
        return (
            f"Its layers are: {layers}. Its tile properties are: {properties}. Name the walls with "
            "layer= (--layer), wall_property= (--wall-property) or wall_tiles= (--wall-tile)."
        )


def _plain(name: str) -> str:
    """`Collision Layer 2` as `collision`, and `isSolid` as `solid`."""
    letters = "".join(filter(str.isalpha, name.casefold()))
    return letters.removeprefix("is").removesuffix("layer")

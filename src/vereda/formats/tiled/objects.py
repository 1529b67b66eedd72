"""The objects of a layer, with what they inherit from templates, tiles and classes."""

from collections.abc import Iterator
from typing import NamedTuple

from vereda.formats.grids.source import Source
from vereda.formats.tiled.documents import Node, load
from vereda.formats.tiled.layers import Layer
from vereda.formats.tiled.tilesets import Tile, Tilesets
from vereda.formats.tiled.traits import Classes, Trait, Traits, class_name

_SHAPES = frozenset(("polygon", "polyline", "ellipse", "capsule", "point", "text"))


class MapObject(NamedTuple):
    """
    Attributes:
        node: its position and shape, over those of its template.
        labels: its name and its class.
        inherited: the traits of its class and its tile.
        own: its name, its template's properties, and then its own.
    """

    node: Node
    tile: Tile | None
    labels: tuple[str, str]
    inherited: Traits
    own: Traits

    @property
    def traits(self) -> Traits:
        return self.inherited + self.own

    @property
    def all_traits(self) -> Traits:
        """With those of its tile's collision shapes."""
        return self.traits + (self.tile.all_traits if self.tile else ())


class Objects:
    def __init__(self, source: Source, tilesets: Tilesets, classes: Classes) -> None:
        self._source, self._tilesets, self._classes = source, tilesets, classes
        self._templates: dict[str, tuple[Node, Tile | None]] = {}

    def of(self, layer: Layer, *, required: bool) -> Iterator[MapObject]:
        """Unless `required`, an object whose template is missing has only what it says itself."""
        for node in layer.objects:
            reference = node.get("template")
            if reference and (required or self._source.find(reference)):
                yield self._resolved(node, *self._template(reference))
            else:
                yield self._resolved(node, {}, None)

    def _template(self, reference: str) -> tuple[Node, Tile | None]:
        if reference not in self._templates:
            file = self._source.companion(reference, "template")
            template = load(file)
            has_tile = int(template["object"].get("gid", 0))
            tile = self._tilesets.tile_of_template(file, template) if has_tile else None
            self._templates[reference] = template["object"], tile
        return self._templates[reference]

    def _resolved(self, node: Node, template: Node, tile: Tile | None) -> MapObject:
        if gid := int(node.get("gid", 0)):
            tile = self._tilesets.tile(gid)
        replaced = _SHAPES if _SHAPES & node.keys() else ()
        merged = {key: value for key, value in template.items() if key not in replaced} | node
        name = str(merged.get("name", ""))
        kind = class_name(node) or class_name(template)
        of_class = self._classes.defaults(kind, "object")
        if tile is None:
            inherited = of_class
        else:
            inherited = tile.inherited + (of_class or tile.class_traits) + tile.own
            kind = kind or tile.class_name
        own = (Trait(labels=(name,)), *self._classes.own(template), *self._classes.own(node))
        return MapObject(merged, tile, (name, kind), inherited, own)

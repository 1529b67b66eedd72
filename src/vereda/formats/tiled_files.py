"""Tiled's XML and JSON files, checked and then parsed piece by piece by pytiled-parser.

Its `parse_map` would open any file that a map names, unzip layers without limit, and refuse
older maps for lacking attributes that have defaults. Its parsers of single layers do none of that.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from vereda.core.errors import import_extra
from vereda.formats.files import MEGABYTE, read_text
from vereda.formats.source import Source, excerpt

MAX_TILED_BYTES = 128 * MEGABYTE
MAX_DESCRIBED_TILES = 500_000
COLLISION_SHAPES = "collision shapes"
"""The property that stands for shapes drawn on a tile in Tiled's collision editor."""

# An XML element or a JSON object. Both give their attributes through `get`.
Node = Any

_GID_MASK = np.uint32(0x0FFFFFFF)  # the top four bits flip and rotate the tile
_BYTES_PER_TILE = 4
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_JSON_DEFAULTS = {"name": "", "opacity": 1, "visible": True}


class Block(NamedTuple):
    """The place of a layer's tiles, or of one chunk of them in an infinite map."""

    row: int
    col: int
    rows: int
    cols: int


class Layer:
    """A layer of tiles or of objects. Its content is parsed only when asked for.

    Attributes:
        names: those of the groups around it, then its own.
        properties: its own, over those of its groups.
        offset: how far it is shifted, in pixels.
    """

    def __init__(self, source: Source, node: Node, group: "Layer | None") -> None:
        self._source, self._node = source, node
        self._templates: dict[str, Node] = {}
        self.kind: str = node.tag if _is_xml(node) else node["type"].replace("tilelayer", "layer")
        self.names: tuple[str, ...] = (*(group.names if group else ()), str(node.get("name", "")))
        self.properties: dict[str, Any] = (group.properties if group else {}) | _properties(node)
        self.offset: NDArray[np.float64] = np.array(
            [float(node.get("offsetx", 0)), float(node.get("offsety", 0))]
        ) + (group.offset if group else 0)

    @property
    def blocks(self) -> list[Block]:
        return [block for block, _ in self._chunks()]

    def tiles(self) -> Iterator[tuple[Block, NDArray[np.uint32]]]:
        """The global tile ids of each block."""
        chunks = self._chunks()
        if not chunks:
            return
        for block, chunk in chunks:
            self._prepare(block, chunk)
        if not _is_xml(self._node):
            self._node.update({**_JSON_DEFAULTS, "compression": "", **self._node})
            if self._node.get("encoding") == "csv":
                del self._node["encoding"]
        layer = _parser(self._node, "layer").parse(self._node, "utf-8")
        for (block, _), parsed in zip(chunks, layer.chunks or [layer], strict=True):
            if [len(row) for row in parsed.data] != [block.cols] * block.rows:
                raise self._wrong_size(block)
            yield block, np.array(parsed.data, np.uint32) & _GID_MASK

    def objects(self) -> list[Any]:
        """Its shapes, as pytiled-parser's objects."""
        nodes = [self._without_template(node) for node in _children(self._node, "object")]
        return [_parser(node, "tiled_object").parse(node, "utf-8") for node in nodes]

    def _chunks(self) -> list[tuple[Block, Node]]:
        holder = self._node.find("data") if _is_xml(self._node) else self._node
        if self.kind != "layer" or holder is None:
            return []
        if chunks := _children(holder, "chunk"):
            keys = ("y", "x", "height", "width")
            return [(Block(*(int(chunk.get(key)) for key in keys)), chunk) for chunk in chunks]
        has_tiles = (
            (holder.text or "").strip() or len(holder) if _is_xml(holder) else "data" in holder
        )
        size = int(self._node.get("height")), int(self._node.get("width"))
        return [(Block(0, 0, *size), holder)] if has_tiles else []

    def _prepare(self, block: Block, chunk: Node) -> None:
        """Make sure that the parser can read `chunk`, and that it unzips to its stated size."""
        holder = self._node.find("data") if _is_xml(chunk) else self._node
        if _is_xml(chunk) and len(chunk):
            chunk.text = ",".join(tile.get("gid", "0") for tile in chunk)
        compression = holder.get("compression")
        if compression in ("zlib", "gzip"):
            packed = base64.b64decode(chunk.text if _is_xml(chunk) else chunk["data"])
            size = block.rows * block.cols * _BYTES_PER_TILE
            unzipper = zlib.decompressobj(_ZLIB_OR_GZIP)
            if len(unzipper.decompress(packed, size + 1)) != size or unzipper.unused_data:
                raise self._wrong_size(block)
        elif compression:
            raise self._source.error(
                f"the layer {excerpt(self.names[-1])} is packed with {excerpt(str(compression))}. "
                "In Tiled's map properties, set the tile layer format to CSV, zlib or gzip."
            )

    def _wrong_size(self, block: Block) -> Exception:
        return self._source.error(
            f"the layer {excerpt(self.names[-1])} does not hold "
            f"the {block.rows} x {block.cols} tiles that it declares."
        )

    def _without_template(self, node: Node) -> Node:
        """The object with its template's shape, so that the parser opens no file."""
        own = dict(node.attrib if _is_xml(node) else node)
        shape = node
        if reference := own.pop("template", None):
            if reference not in self._templates:
                self._templates[reference] = load(self._source.companion(reference, "template"))
            template = self._templates[reference]
            shape = template.find("object") if _is_xml(template) else template["object"]
        fields = {**(shape.attrib if _is_xml(shape) else shape), **own, "id": 0, "template": ""}
        fields = {"width": 0, "height": 0, "rotation": 0, **_JSON_DEFAULTS, **fields, "visible": 1}
        if not _is_xml(shape):
            return fields
        merged = ElementTree.Element("object", {key: str(value) for key, value in fields.items()})
        merged.extend(node if _is_xml(node) and node.find("*[@points]") is not None else shape)
        return merged


def load(source: Source) -> Node:
    text = read_text(source.path, min(MAX_TILED_BYTES, source.max_bytes)).lstrip()
    try:
        return ElementTree.fromstring(text) if text.startswith("<") else json.loads(text)
    except (ElementTree.ParseError, ValueError) as error:
        raise source.error(f"this is not Tiled's XML or JSON ({error}).") from error


def layers(source: Source, parent: Node, group: Layer | None = None) -> Iterator[Layer]:
    """The layers of tiles and objects, from the bottom up, out of their groups."""
    tags = ("layer", "objectgroup", "group")
    for node in [n for n in parent if n.tag in tags] if _is_xml(parent) else parent["layers"]:
        layer = Layer(source, node, group)
        if layer.kind == "group":
            yield from layers(source, node, layer)
        elif layer.kind in tags:
            yield layer


def tile_properties(source: Source, tiled_map: Node, *, required: bool) -> dict[int, Any]:
    """The properties of each tile that has any, by global id.

    Args:
        required: whether a missing tileset file is an error.
    """
    found: dict[int, dict[str, Any]] = {}
    loaded: dict[object, Node] = {}
    described = 0
    for tileset in _children(tiled_map, "tileset"):
        first_gid = int(tileset.get("firstgid"))
        if reference := tileset.get("source"):
            if not required and not source.find(reference):
                continue
            file = source.companion(reference, "tileset")
            if file.path not in loaded:
                loaded[file.path] = load(file)
            tileset = loaded[file.path]
        # JSON from before Tiled 1.2 keeps them in a table of their own.
        table, tiles = tileset.get("tileproperties", {}), _children(tileset, "tile")
        described += len(table) + len(tiles)
        if described > MAX_DESCRIBED_TILES:
            raise source.error(
                f"its tilesets list over the limit of {MAX_DESCRIBED_TILES:,} tiles."
            )
        for tile_id, properties in table.items():
            found[first_gid + int(tile_id)] = dict(properties)
        for tile in [] if isinstance(tiles, dict) else tiles:
            properties = _properties(tile)
            shapes = tile.find("objectgroup") if _is_xml(tile) else tile.get("objectgroup")
            if shapes is not None and _children(shapes, "object"):
                properties[COLLISION_SHAPES] = True
            if properties:
                found[first_gid + int(tile.get("id"))] = properties
    return found


def _is_xml(node: Node) -> bool:
    return isinstance(node, ElementTree.Element)


def _children(node: Node, tag: str) -> Any:
    return node.findall(tag) if _is_xml(node) else node.get(f"{tag}s", [])


def _parser(node: Node, name: str) -> Any:
    syntax = "tmx" if _is_xml(node) else "json"
    return import_extra(f"pytiled_parser.parsers.{syntax}.{name}", "tiled")


def _properties(node: Node) -> dict[str, Any]:
    raw = node.find("properties") if _is_xml(node) else node.get("properties")
    if raw is None:
        return {}
    # The parser fails on a colour that was left unset, and no colour is of use here.
    for colour in [p for p in raw if not isinstance(p, str) and p.get("type") == "color"]:
        raw.remove(colour)
    return dict(_parser(node, "properties").parse(raw))

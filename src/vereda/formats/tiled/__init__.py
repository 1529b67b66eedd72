"""Tiled maps: walls and costs from their layers, tiles and objects."""

from vereda.formats.tiled.reader import read_tiled, tiled_cells, tiled_origin

__all__ = ["read_tiled", "tiled_cells", "tiled_origin"]

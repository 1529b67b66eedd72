"""Roads from OpenStreetMap: `.osm.pbf` and XML."""

import bz2
import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from vereda.core.checks import one_of
from vereda.core.errors import InputError, import_extra
from vereda.core.progress import report
from vereda.formats.files import MEGABYTE
from vereda.formats.osm_profile import read_profile
from vereda.roads.arrays import Floats, Ints
from vereda.roads.extract import Extract, Member
from vereda.roads.layout import OBJECTIVES, build_layout
from vereda.roads.profile import Profile
from vereda.roads.roads import Roads
from vereda.roads.town import TOWN, build_town
from vereda.storage.atomic import FilePath

ATTRIBUTION = "© OpenStreetMap contributors, ODbL: https://www.openstreetmap.org/copyright"
MAX_OSM_BYTES = 2048 * MEGABYTE

_FORMATS = {
    ".pbf": "pbf",
    ".osm": "osm",
    ".xml": "osm",
    ".osm.gz": "osm.gz",
    ".xml.gz": "osm.gz",
    ".osm.bz2": "osm.bz2",
    ".xml.bz2": "osm.bz2",
}
_REPORT_EVERY = 20_000


def read_roads(
    file: FilePath, profile: str | Profile | FilePath = "car", optimize: str = "fastest"
) -> Roads:
    """Read the roads of an OpenStreetMap extract, or of the built-in `town`.

    Args:
        profile: `car`, `bike`, `foot`, a `Profile`, or a profile's TOML file.
        optimize: `fastest` makes costs seconds, and `shortest` makes them metres.
    """
    one_of("optimize", optimize, OBJECTIVES)
    if not isinstance(file, str | os.PathLike) or "\0" in str(file):
        raise InputError(f"file={file!r} must be the name of an extract, or {TOWN!r}.")
    traveller = profile if isinstance(profile, Profile) else read_profile(profile)
    if file == TOWN:
        return Roads(build_town(traveller, optimize))
    file_format = _format(file)
    if file_format is None:
        raise InputError(
            f"{file} is not an OpenStreetMap file, whose name ends in one of {' '.join(_FORMATS)}. "
            f"To try routes without one, use {TOWN!r}. Saved roads open with open_saved."
        )
    osmium = import_extra("osmium", "geo")
    try:
        _check_size(Path(file), file_format)
        # An absolute path, because libosmium would download a name that looks like an address.
        source = _Source(osmium, osmium.io.File(str(Path(file).absolute()), file_format))
        layout = build_layout(source.read(traveller), source.locate, optimize, ATTRIBUTION)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except _UnreadableError as error:
        raise InputError(f"Cannot read {file} as OpenStreetMap data: {error}.") from error
    return Roads(layout)


def is_osm(file: FilePath) -> bool:
    return file == TOWN or _format(file) is not None


def _format(file: FilePath) -> str | None:
    name = Path(file).name.lower()
    return next((kind for suffix, kind in _FORMATS.items() if name.endswith(suffix)), None)


class _UnreadableError(Exception):
    pass


def _check_size(path: Path, file_format: str) -> None:
    opener: Any = {"osm.gz": gzip.open, "osm.bz2": bz2.open}.get(file_format, open)
    try:
        with opener(path, "rb") as stream:
            stream.seek(MAX_OSM_BYTES)
            is_too_large = bool(stream.read(1))
    except (OSError, EOFError, zlib.error) as error:
        raise _UnreadableError(getattr(error, "strerror", None) or error) from error
    if is_too_large:
        raise InputError(
            f"It holds more than the limit of {MAX_OSM_BYTES // MEGABYTE} MB. Cut out a part."
        )


class _Source:
    """Streams the file once for nodes and relations and once for ways, so any order will do."""

    def __init__(self, osmium: ModuleType, file: Any) -> None:
        self._osmium, self._file = osmium, file
        self._locations = osmium.index.create_map("sparse_mem_array")

    def read(self, profile: Profile) -> Extract:
        osmium, extract = self._osmium, Extract(profile)
        node, way, relation = osmium.osm.NODE, osmium.osm.WAY, osmium.osm.RELATION
        # It stores each node's location, and sorts them on seeing a way.
        store = osmium.NodeLocationsForWays(self._locations)
        store.ignore_errors()
        barriers = osmium.filter.KeyFilter("barrier").enable_for(node)
        for item, tags in self._stream(
            "Reading barriers and turns", node | relation, store, barriers
        ):
            if item.is_node():
                extract.add_barrier(item.id, tags)
            else:
                extract.add_relation(tags, (Member(m.type, m.ref, m.role) for m in item.members))
        roads = osmium.filter.KeyFilter("highway", "route")
        for item, tags in self._stream("Reading roads", way, roads, store):
            extract.add_way(item.id, tags, (member.ref for member in item.nodes))
        return extract

    def locate(self, ids: Ints) -> Floats:
        # The store skips negative ids, which editors give to nodes that were never uploaded.
        drafts = {}
        if (ids < 0).any():
            for item, _ in self._stream("Reading nodes", self._osmium.osm.NODE):
                if item.id < 0:
                    drafts[item.id] = item.location
        positions = np.full((len(ids), 2), np.nan)
        for index, node in enumerate(map(int, ids)):
            try:
                location = drafts[node] if node < 0 else self._locations.get(node)
            except KeyError:
                continue
            if location.valid():
                positions[index] = location.lat, location.lon
        return positions

    def _stream(self, task: str, kinds: Any, *filters: Any) -> Iterator[tuple[Any, dict[str, str]]]:
        items = self._osmium.FileProcessor(self._file, kinds)
        for handler in filters:
            items.with_filter(handler)
        count = 0
        try:
            for count, item in enumerate(items, 1):
                if count % _REPORT_EVERY == 0:
                    report(task, count)
                if item.visible:
                    yield item, dict(item.tags)
        except (RuntimeError, ValueError, IndexError, self._osmium.InvalidLocationError) as error:
            raise _UnreadableError(error) from error
        if count >= _REPORT_EVERY:
            report(task, count, count)

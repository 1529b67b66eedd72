"""Streaming an OpenStreetMap extract through libosmium."""

import bz2
import gzip
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, BinaryIO
from xml.parsers.expat import ExpatError

import numpy as np

from vereda.core.errors import InputError, import_extra
from vereda.core.progress import report
from vereda.formats.geo import osm_xml
from vereda.formats.reading.files import MEGABYTE
from vereda.roads.arrays import Floats, Ints
from vereda.roads.build.extract import Extract, Member
from vereda.roads.build.network import build_network
from vereda.roads.build.profile import Profile
from vereda.roads.build.tags import WAY_KEYS
from vereda.roads.network import RoadNetwork
from vereda.storage.atomic import FilePath, cause_of

ATTRIBUTION = "© OpenStreetMap contributors, ODbL: https://www.openstreetmap.org/copyright"
MAX_OSM_BYTES = 2048 * MEGABYTE

_REPORT_EVERY = 20_000
_OSMIUM_ERRORS = (RuntimeError, ValueError, LookupError)


def read_network(file: FilePath, file_format: str, profile: Profile, optimize: str) -> RoadNetwork:
    osmium = import_extra("osmium", "geo")
    try:
        # An absolute path, because libosmium would download a name that looks like an address.
        with _opened(osmium, Path(file).absolute(), file_format) as source:
            return build_network(source.read(profile), source.locate, optimize, ATTRIBUTION)
    except InputError as error:
        raise error.at(file) from None


def _unreadable(error: Exception) -> InputError:
    return InputError(f"Cannot read it as OpenStreetMap data: {cause_of(error)}.")


@contextmanager
def _opened(osmium: ModuleType, path: Path, file_format: str) -> Iterator["_Source"]:
    opener: Any = {"osm.gz": gzip.open, "osm.bz2": bz2.open}.get(file_format, open)
    with ExitStack() as stack:
        try:
            with opener(path, "rb") as stream:
                _check_size(stream)
                stream.seek(0)
                is_dialect = file_format != "pbf" and osm_xml.is_dialect(stream)
                if is_dialect:
                    path = Path(stack.enter_context(TemporaryDirectory())) / "plain.osm"
                    file_format = "osm"
                    stream.seek(0)
                    osm_xml.write_plain(stream, path)
            file = osmium.io.File(str(path), file_format)
            with osmium.io.Reader(file, osmium.osm.NOTHING) as reader:
                header = reader.header()
        except InputError:
            raise
        except (OSError, EOFError, zlib.error, ExpatError, *_OSMIUM_ERRORS) as error:
            raise _unreadable(error) from error
        if header.has_multiple_object_versions:
            raise InputError(
                "It holds several versions of each object. Take one moment's map from it with "
                "`osmium time-filter`, or apply its changes with `osmium apply-changes`."
            )
        features = [header.get(f"pbf_optional_feature_{index}") for index in range(8)]
        yield _Source(osmium, file, is_dialect or "LocationsOnWays" in features)


def _check_size(stream: BinaryIO) -> None:
    stream.seek(MAX_OSM_BYTES)
    if stream.read(1):
        raise InputError(
            f"It holds more than the limit of {MAX_OSM_BYTES // MEGABYTE} MB. Cut out a part."
        )


class _Source:
    """Streams the file once for nodes and relations and once for ways, so any order will do."""

    def __init__(self, osmium: ModuleType, file: Any, has_locations_on_ways: bool) -> None:
        self._osmium, self._file = osmium, file
        self._has_locations_on_ways = has_locations_on_ways
        self._locations = osmium.index.create_map("sparse_mem_array")

    def read(self, profile: Profile) -> Extract:
        osmium, extract = self._osmium, Extract(profile)
        node, way, relation = osmium.osm.NODE, osmium.osm.WAY, osmium.osm.RELATION
        # It stores each node's location, and sorts them on seeing a way.
        store = osmium.NodeLocationsForWays(self._locations)
        store.ignore_errors()
        tagged = osmium.filter.KeyFilter(*extract.node_keys).enable_for(node)
        for item, tags in self._stream(
            "Reading barriers and turns", node | relation, store, tagged
        ):
            if item.is_node():
                extract.add_node(item.id, tags)
            else:
                extract.add_relation(tags, (Member(m.type, m.ref, m.role) for m in item.members))
        roads = osmium.filter.KeyFilter(*WAY_KEYS)
        for item, tags in self._stream("Reading roads", way, roads, store):
            extract.add_way(item.id, tags, (member.ref for member in item.nodes))
        if len(extract.nodes) > 1 and not any(extract.nodes):
            raise InputError("Its ways lack their nodes' ids. Ask Overpass for `out body geom`.")
        return extract

    def locate(self, ids: Ints) -> Floats:
        others = dict(self._unstored_locations(has_drafts=bool((ids < 0).any())))
        positions = np.full((len(ids), 2), np.nan)
        for index, node in enumerate(map(int, ids)):
            try:
                location = others[node] if node < 0 or node in others else self._locations.get(node)
            except KeyError:
                continue
            if location.valid():
                positions[index] = location.lat, location.lon
        return positions

    def _unstored_locations(self, has_drafts: bool) -> Iterator[tuple[int, Any]]:
        osmium = self._osmium
        # The store skips negative ids, which editors give to nodes that were never uploaded.
        if has_drafts:
            nodes = self._stream("Reading nodes", osmium.osm.NODE)
            yield from ((node.id, node.location) for node, _ in nodes if node.id < 0)
        if self._has_locations_on_ways:
            roads = osmium.filter.KeyFilter(*WAY_KEYS)
            for way, _ in self._stream("Reading shapes", osmium.osm.WAY, roads):
                yield from ((n.ref, n.location) for n in way.nodes if n.location.valid())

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
        except (*_OSMIUM_ERRORS, self._osmium.InvalidLocationError) as error:
            raise _unreadable(error) from error
        if count >= _REPORT_EVERY:
            report(task, count, count)

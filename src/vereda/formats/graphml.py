"""GraphML, including OSMnx's, in which every number is saved as text."""

import io
import warnings
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import ParseError

from vereda.core.errors import InputError, import_extra
from vereda.formats.edge_fields import typed_names
from vereda.formats.files import MEGABYTE, read_bytes
from vereda.graph.edges import Edges
from vereda.graph.networkx_edges import edges_from_networkx
from vereda.storage.atomic import FilePath

MAX_GRAPHML_BYTES = 512 * MEGABYTE

_USUAL_COSTS = ("weight", "cost", "length")


def read_edges(file: FilePath, weight: str | None) -> Edges:
    networkx = import_extra("networkx", "geo")
    graph = _parse(networkx, file)
    defaults = graph.graph.get("edge_default")
    attributes = set()
    for *_, data in graph.edges(data=True):
        for key, value in ((defaults if isinstance(defaults, dict) else {}) | data).items():
            data[key] = _number_if_any(value)
        data.pop("id", None)
        attributes.update(data)
    if weight == "auto":
        by_lower_case = {str(key).lower(): key for key in sorted(attributes, key=str)}
        weight = next(
            (by_lower_case[key] for key in _USUAL_COSTS if key in by_lower_case), "weight"
        )
    try:
        return edges_from_networkx(networkx.relabel_nodes(graph, typed_names(graph)), weight, None)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _parse(networkx: Any, file: FilePath) -> Any:
    content = io.BytesIO(read_bytes(file, MAX_GRAPHML_BYTES))
    faults = (LookupError, ValueError, TypeError, AttributeError, RecursionError)
    try:
        with warnings.catch_warnings(action="ignore"):
            # Parallel edges with one id would replace each other, so each gets a key of its own.
            return networkx.read_graphml(
                content, node_type=_node_id, edge_key_type=lambda _: object(), force_multigraph=True
            )
    except (ParseError, networkx.NetworkXException, *faults) as error:
        raise InputError(f"{file} is not GraphML that can be read: {error}.") from error


def _node_id(text: str | None) -> str:
    if text is None:
        raise ValueError("a node lacks its id, or an edge its source or target")
    return text


def _number_if_any(value: Any) -> Any:
    with suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value

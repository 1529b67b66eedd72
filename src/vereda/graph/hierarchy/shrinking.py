"""The graph that is left while a hierarchy is built: lists of arcs that grow and shrink."""

from typing import Any, NamedTuple

import numpy as np

from vereda.graph.network.topology import Arcs
from vereda.kernels.arrays import Array, record, unsigned

# `near` and `far` become the `parts` of `Upward`.
LINK = record(cost="f8", other="u4", hops="u4", near="i4", far="i4")
SPAN = record(start="i8", size="i4", capacity="i4")


class Shrinking(NamedTuple):
    """Node v's arcs out are `spans[v]`, and its arcs in are `spans[v + incoming]`.

    `incoming` is zero in a graph whose arcs all go both ways, which halves the work.
    """

    spans: Array
    links: Array
    links_used: Array
    incoming: int


def shrinking_from(forward: Arcs, backward: Arcs) -> Shrinking:
    sides = [forward] if backward is forward else [forward, backward]
    sizes = np.concatenate([np.diff(arcs.first) for arcs in sides]).astype(np.int64)
    spans = np.empty(len(sizes), SPAN)
    spans["start"], spans["size"], spans["capacity"] = sizes.cumsum() - sizes, sizes, sizes
    count = int(sizes.sum())
    links = np.empty(2 * count + 1024, LINK)
    original = links[:count]
    original["cost"] = np.concatenate([arcs.costs for arcs in sides])
    original["other"] = np.concatenate([arcs.heads for arcs in sides])
    original["near"] = ~np.concatenate([arcs.tails for arcs in sides]).astype(np.int32)
    original["far"], original["hops"] = ~original["other"].astype(np.int32), 1
    return Shrinking(spans, links, np.array([count]), forward.node_count * (len(sides) - 1))


def link_at(graph: Shrinking, span: Any, index: int) -> Any:
    return graph.links[unsigned(span.start + index)]


def unlink(graph: Shrinking, span: Any, other: int) -> None:
    index = 0
    while link_at(graph, span, index).other != other:
        index += 1
    span.size -= 1
    graph.links[span.start + index] = graph.links[span.start + span.size]


def link_to(graph: Shrinking, span: Any, other: int) -> Any:
    """The link to `other`, added at an infinite cost if there is none."""
    for index in range(span.size):
        if link_at(graph, span, index).other == other:
            return link_at(graph, span, index)
    if span.size == span.capacity:
        start = graph.links_used[0]
        for index in range(span.size):
            graph.links[start + index] = graph.links[span.start + index]
        span.start, span.capacity = start, 2 * span.capacity + 2
        graph.links_used[0] += span.capacity
    link = link_at(graph, span, span.size)
    link.other, link.cost = other, np.inf
    span.size += 1
    return link

"""Which shortcuts must replace a node: those for which no other path, a witness, is as cheap."""

import math
from typing import Any, NamedTuple

import numpy as np

from vereda.graph.hierarchy.shrinking import Shrinking, link_at
from vereda.kernels.arrays import Array, record, signed, unsigned
from vereda.kernels.heap import ENTRY, heap_drop_first, heap_push

LABEL = record(g="f8", wanted="f8", stamp="i8")
EFFORT = record(stamp="i8", arcs_scanned="i8")

MOST_PAIRS = 1 << 18
_MOST_PUSHES = 1 << 12
_NOT_WANTED = -1.0


class Witnesses(NamedTuple):
    """`pairs` receives each needed shortcut, as positions in the node's lists in and out."""

    labels: Array
    heap: Array
    effort: Array
    pairs: Array


def new_witnesses(node_count: int) -> Witnesses:
    return Witnesses(
        np.zeros(node_count, LABEL),
        np.empty(_MOST_PUSHES, ENTRY),
        np.zeros(1, EFFORT),
        np.empty((MOST_PAIRS, 2), np.int32),
    )


def find_shortcuts(graph: Shrinking, witnesses: Witnesses, node: int, most_settled: int) -> int:
    """Returns their count. A search cut short by `most_settled` only adds needless shortcuts."""
    inward, outward = graph.spans[node + graph.incoming], graph.spans[node]
    effort, count = witnesses.effort[0], 0
    for before in range(inward.size):
        source = link_at(graph, inward, before)
        first_after = 0 if graph.incoming else before + 1
        effort.stamp += 1
        for after in range(first_after, outward.size):
            target = link_at(graph, outward, after)
            label = witnesses.labels[target.other]
            label.g, label.wanted, label.stamp = math.inf, source.cost + target.cost, effort.stamp
        _search(graph, witnesses, source.other, node, first_after, most_settled)
        for after in range(first_after, outward.size):
            if witnesses.labels[link_at(graph, outward, after).other].wanted != _NOT_WANTED:
                witnesses.pairs[count, 0], witnesses.pairs[count, 1] = before, after
                count += 1
    return count


def _search(
    graph: Shrinking, witnesses: Witnesses, source: int, skipped: int, first: int, most_settled: int
) -> None:
    """Dijkstra round `skipped`. A target that it reaches cheaply enough is no longer wanted."""
    labels, heap, effort = witnesses.labels, witnesses.heap, witnesses.effort[0]
    stamp = effort.stamp
    for node in (signed(source), signed(skipped)):
        labels[node].g, labels[node].wanted, labels[node].stamp = 0.0, _NOT_WANTED, stamp
    limit = _dearest_wanted(graph, labels, skipped, first)
    heap_push(heap, 0, 0.0, source, 0)
    size, settled = 1, 0
    while size and settled < most_settled and heap[0].key <= limit:
        g, span = heap[0].key, graph.spans[heap[0].node]
        is_stale = g > labels[heap[0].node].g
        heap_drop_first(heap, size)
        size -= 1
        if is_stale:
            continue
        settled += 1
        effort.arcs_scanned += span.size
        for index in range(span.size):
            link = link_at(graph, span, index)
            reached = g + link.cost
            if reached > limit:
                continue
            label = labels[link.other]
            if label.stamp != stamp:
                label.wanted, label.stamp = _NOT_WANTED, stamp
            elif reached >= label.g:
                continue
            label.g = reached
            if reached <= label.wanted:
                was_dearest, label.wanted = label.wanted == limit, _NOT_WANTED
                if was_dearest:
                    limit = _dearest_wanted(graph, labels, skipped, first)
            if size < len(heap):
                heap_push(heap, size, reached, link.other, 0)
                size += 1


def _dearest_wanted(graph: Shrinking, labels: Array, node: int, first: int) -> Any:
    span, dearest = graph.spans[unsigned(node)], _NOT_WANTED
    for index in range(first, span.size):
        dearest = max(dearest, labels[link_at(graph, span, index).other].wanted)
    return dearest

"""Searching a network without its hierarchy, on the compiled loop."""

import itertools
import math
from dataclasses import replace
from time import perf_counter
from typing import Any

from vereda.core.catalogue import CATALOGUE
from vereda.core.errors import InputError
from vereda.core.options import SearchOptions
from vereda.core.result import Result, Status
from vereda.core.trace import Event, EventKind, Listener
from vereda.graph.network_problem import find_in_python
from vereda.graph.searchable import Searchable, space_of
from vereda.kernels.arrays import Array
from vereda.kernels.best_first import EXHAUSTED, FOUND
from vereda.kernels.runs import BidirectionalRun, EventSink, Run, drive, policy_for
from vereda.kernels.workspace import Workspace

Ends = dict[int, float]


def find(
    network: Searchable, sources: Ends, targets: Ends, options: SearchOptions, names: Array | None
) -> Result:
    if options.algorithm == "auto":
        has_direction = len(network.positions) > 0
        options = replace(options, algorithm="astar" if has_direction else "bidirectional")
    if not (sources and targets):
        return Result(Status.UNREACHABLE, [], math.inf, options.algorithm)
    if options.runs_in_python or CATALOGUE[options.algorithm].grid_only:
        return find_in_python(network, sources, targets, options, names)

    events: list[Event] = []
    listener = options.trace if callable(options.trace) else events.append
    sink = _translator(listener, names, network.node_count) if options.is_traced else None
    workspaces = [network.workspaces.borrow()]
    run = _start(network, sources, targets, options, workspaces)
    budget = math.inf if options.max_expansions is None else options.max_expansions
    began = perf_counter()
    drive(run, budget, math.inf if options.time_limit is None else began + options.time_limit, sink)
    result = Result(
        Status.UNREACHABLE, [], math.inf, options.algorithm, run.expanded, run.generated
    )
    result.seconds, result.trace = perf_counter() - began, events if options.trace is True else None

    if run.outcome == FOUND:
        ids = run.path()
        ids = ids[ids < network.node_count]
        cost = _price(network, ids, sources, targets) if options.algorithm == "bfs" else run.cost
        if cost <= options.cost_limit:
            result = Result.like(result, (ids if names is None else names[ids]).tolist())
            result.status, result.cost = Status.FOUND, cost
            result.bound = _bound(network, sources, targets, options)
        else:
            result.reason = "max_cost"
    elif run.outcome != EXHAUSTED:
        result.reason = "max_expansions" if run.expanded >= budget else "time_limit"
    elif run.was_cut:
        result.reason = "max_cost"
    if result.reason:
        result.status, result.bound = Status.STOPPED, math.inf
    for workspace in workspaces:
        network.workspaces.give_back(workspace)
    return result


def _start(
    network: Searchable,
    sources: Ends,
    targets: Ends,
    options: SearchOptions,
    workspaces: list[Workspace],
) -> Run | BidirectionalRun:
    is_informed = "heuristic" in CATALOGUE[options.algorithm].options
    heuristic = options.heuristic if is_informed else "zero"
    policy = policy_for(options, network.key_span, reopens=heuristic == "landmarks")
    if options.algorithm == "bidirectional":
        if heuristic == "landmarks":
            raise InputError(
                "Bidirectional search cannot use heuristic='landmarks', whose bounds are rounded. "
                "Use algorithm='astar' with it."
            )
        workspaces.append(network.workspaces.borrow())
        ahead, behind = (network.target(heuristic, ends, -1) for ends in (targets, sources))
        return BidirectionalRun(
            (space_of(network.forward, {}), space_of(network.backward, {})),
            (ahead, behind),
            (workspaces[0], workspaces[1]),
            policy,
            (sources, targets),
            network.fan_out,
            ahead.estimate(next(iter(sources))) / 2,
        )
    arcs = network.forward
    if options.algorithm == "bfs":
        arcs = arcs._replace(costs=network.unit_costs)
        sources, targets = dict.fromkeys(sources, 0.0), dict.fromkeys(targets, 0.0)
    is_one_node = list(targets.values()) == [0.0]
    goal = next(iter(targets)) if is_one_node else network.node_count
    space = space_of(arcs, {} if is_one_node else targets)
    target = network.target(heuristic, targets, goal)
    return Run(space, target, workspaces[0], policy, sources, network.fan_out)


def _price(network: Searchable, ids: Array, sources: Ends, targets: Ends) -> float:
    nodes = ids.tolist()
    along = sum(network.forward.cost(*arc) for arc in itertools.pairwise(nodes))
    return float(sources[nodes[0]] + along + targets[nodes[-1]])


def _bound(network: Searchable, sources: Ends, targets: Ends, options: SearchOptions) -> float:
    if options.algorithm == "bfs":
        costs = network.forward.costs
        has_one_pair = len(sources) == len(targets) == 1
        return 1.0 if has_one_pair and (costs == costs[:1]).all() else math.inf
    return math.inf if options.algorithm == "greedy" else options.factor


def _translator(listener: Listener, names: Array | None, sink_node: int) -> EventSink:
    kinds = list(EventKind)

    def name(node: int) -> Any:
        return node if names is None else names.item(node)

    def translate(events: Array, is_backward: Array) -> None:
        for event, backward in zip(events.tolist(), is_backward.tolist(), strict=True):
            g, h, f, node, parent, _, kind = event
            if node != sink_node:
                before = None if parent == node else name(parent)
                listener(Event(kinds[kind], name(node), g, h, f, before, backward))

    return translate

"""A network presented to the plain-Python algorithms."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum
from typing import Any

from vereda.algorithms.api import solve
from vereda.core.options import Heuristic, SearchOptions
from vereda.core.problem import Problem, Successors
from vereda.core.result import Result
from vereda.core.trace import Event
from vereda.graph.arcs import Arcs
from vereda.graph.searchable import Searchable
from vereda.kernels.arrays import Array

Ends = dict[int, float]


class Beyond(Enum):
    """States outside the graph, which stand for an end that is more than one plain node."""

    START = "start"
    GOAL = "goal"


class _States:
    """A state is a node's name, or else its id. Only the names that a search meets are indexed."""

    def __init__(self, names: Array | None) -> None:
        self._names = names
        self._ids: dict[Any, int] = {}

    def of(self, node: int) -> Any:
        state = node if self._names is None else self._names.item(node)
        self._ids[state] = node
        return state

    def node(self, state: Any) -> int:
        if state not in self._ids and self._names is not None:
            self._ids = {name: node for node, name in enumerate(self._names.tolist())}
        return int(self._ids.get(state, state))


def problem_on(
    network: Searchable,
    sources: Ends,
    targets: Ends,
    heuristic: str | Heuristic | None,
    names: Array | None,
) -> Problem:
    states = _States(names)
    start, goal = (
        states.of(next(iter(ends))) if list(ends.values()) == [0.0] else beyond
        for ends, beyond in ((sources, Beyond.START), (targets, Beyond.GOAL))
    )

    def toward(ends: Ends, name: Any) -> Heuristic | None:
        target = network.target(name, ends, -1)
        return _inside_only(lambda state: float(target.estimate(states.node(state))))

    is_own = not callable(heuristic)
    return Problem(
        start,
        goal,
        _neighbours(network.forward, states, sources, targets, goal),
        None,
        _neighbours(network.backward, states, targets, sources, start),
        _inside_only(heuristic) if callable(heuristic) else toward(targets, heuristic),
        toward(sources, heuristic) if is_own and heuristic != "landmarks" else None,
        1.0 if is_own else None,
    )


def find_in_python(
    network: Searchable, sources: Ends, targets: Ends, options: SearchOptions, names: Array | None
) -> Result:
    # Names need not be unique (a road's junction has several nodes), so the search is on ids.
    def name(node: Any) -> Any:
        return node if names is None else names.item(node)

    def named(function: Any) -> Any:
        return _inside_only(lambda node: function(name(node))) if callable(function) else function

    events: list[Event] = []
    listener = options.trace if callable(options.trace) else events.append

    def relay(event: Event) -> None:
        if not isinstance(event.state, Beyond):
            has_parent = not (event.parent is None or isinstance(event.parent, Beyond))
            parent = name(event.parent) if has_parent else None
            listener(event._replace(state=name(event.state), parent=parent))

    problem = problem_on(network, sources, targets, named(options.heuristic), None)
    if options.reverse_heuristic is not None:
        problem = replace(problem, reverse_heuristic=named(options.reverse_heuristic))
    found = solve(problem, replace(options, trace=relay if options.is_traced else None))
    result: Result = Result.like(found, [name(n) for n in found.path if not isinstance(n, Beyond)])
    result.trace = events if options.trace is True else None
    return result


def _inside_only(heuristic: Heuristic) -> Callable[[Any], float]:
    return lambda state: 0.0 if isinstance(state, Beyond) else heuristic(state)


def _neighbours(arcs: Arcs, states: _States, entries: Ends, exits: Ends, end: Any) -> Successors:
    def neighbours(state: Any) -> Iterator[tuple[Any, float]]:
        if isinstance(state, Beyond):
            if state is not end:
                yield from ((states.of(node), cost) for node, cost in entries.items())
            return
        node = states.node(state)
        heads, costs = arcs.leaving(node)
        yield from zip(map(states.of, heads.tolist()), costs.tolist(), strict=True)
        if isinstance(end, Beyond) and node in exits:
            yield end, exits[node]

    return neighbours

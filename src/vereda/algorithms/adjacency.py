"""A graph that is held as a dict of dicts, in place of a function of successors."""

from collections.abc import Iterator, Mapping
from typing import Any

NO_LABEL: Any = object()


class Adjacency:
    """`neighbours[state]` maps each next state to the cost of the step.

    With a `label`, it maps them to dicts, as in NetworkX. Each holds the cost under that label, or
    None if there is no step, and without it the step costs 1.
    """

    __slots__ = ("label", "neighbours")

    def __init__(self, neighbours: Mapping[Any, Mapping[Any, Any]], label: Any = NO_LABEL) -> None:
        self.neighbours, self.label = neighbours, label

    def __call__(self, state: Any) -> Iterator[tuple[Any, Any]]:
        for child, cost in self.neighbours[state].items():
            if self.label is NO_LABEL or (cost := cost.get(self.label, 1)) is not None:
                yield child, cost

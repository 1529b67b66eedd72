"""The options that every `find_path` takes, checked once for all domains."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypedDict

from vereda.core.catalogue import CATALOGUE
from vereda.core.checks import number, one_of, whole_number
from vereda.core.errors import InputError
from vereda.core.trace import Listener

Heuristic = Callable[[Any], float]

QUEUES = ("binary", "fibonacci")

# Sums of the same costs in another order differ in their last bits.
COST_TOLERANCE = 1e-11


class SearchKeywords(TypedDict, total=False):
    """`SearchOptions` as keyword arguments."""

    algorithm: str
    heuristic: str | Heuristic | None
    reverse_heuristic: Heuristic | None
    weight: float | None
    max_cost: float | None
    max_expansions: int | None
    time_limit: float | None
    max_nodes: int | None
    queue: str
    trace: bool | Listener | None


@dataclass
class SearchOptions:
    """
    Attributes:
        algorithm: a name from the catalogue. It stays `auto` only if no other option decides it.
        heuristic: `h(state)`, or a name that the domain knows.
        reverse_heuristic: estimates the cost from the start, for bidirectional search.
        weight: multiplies the heuristic, for a faster answer within that factor of the optimum.
        max_cost: give up on paths that cost more than this.
        max_expansions: stop after expanding this many states.
        time_limit: stop after this many seconds.
        max_nodes: the most states that SMA* may hold.
        queue: the open list, `binary` or `fibonacci`.
        trace: True keeps the events in `result.trace`; a callable receives each one.
        factor: `weight`, or 1.
        cost_limit: the dearest path to accept: `max_cost` with room for rounding, or `inf`.
    """

    algorithm: str = "auto"
    heuristic: str | Heuristic | None = None
    reverse_heuristic: Heuristic | None = None
    weight: float | None = None
    max_cost: float | None = None
    max_expansions: int | None = None
    time_limit: float | None = None
    max_nodes: int | None = None
    queue: str = "binary"
    trace: bool | Listener | None = None
    factor: float = field(init=False, default=1.0)
    cost_limit: float = field(init=False, default=math.inf)

    def __post_init__(self) -> None:
        self._check_values()
        if self.algorithm == "auto":
            self.algorithm = self._implied_algorithm()
        if self.algorithm != "auto":
            self._check_pairing()

    @property
    def is_traced(self) -> bool:
        return self.trace is True or callable(self.trace)

    @property
    def is_plain(self) -> bool:
        """Whether nothing but the algorithm was chosen."""
        chosen = (self.heuristic, self.weight, self.max_cost, self.max_expansions, self.time_limit)
        return chosen == (None,) * len(chosen) and self.queue == "binary" and not self.is_traced

    @property
    def runs_in_python(self) -> bool:
        """Whether this is beyond the compiled loop."""
        has_callable = callable(self.heuristic) or self.reverse_heuristic is not None
        return has_callable or self.queue != "binary" or self.algorithm in ("ida", "sma")

    def _check_values(self) -> None:
        if not isinstance(self.algorithm, str) or self.algorithm != "auto":
            one_of("algorithm", self.algorithm, CATALOGUE)
        one_of("queue", self.queue, QUEUES)
        if self.weight is not None:
            self.factor = number("weight", self.weight, 1.0)
        if self.max_cost is not None:
            limit = number("max_cost", self.max_cost, finite=False)
            self.cost_limit = limit * (1 + COST_TOLERANCE)
        if self.max_expansions is not None:
            self.max_expansions = whole_number("max_expansions", self.max_expansions)
        if self.time_limit is not None:
            self.time_limit = number("time_limit", self.time_limit, finite=False)
        if self.max_nodes is not None:
            self.max_nodes = whole_number("max_nodes", self.max_nodes, 1)
        if not (self.heuristic is None or isinstance(self.heuristic, str)):
            _require_callable("heuristic", self.heuristic, "a name or a function h(state)")
        if self.reverse_heuristic is not None:
            _require_callable("reverse_heuristic", self.reverse_heuristic, "a function h(state)")
        if not (self.trace is None or isinstance(self.trace, bool)):
            _require_callable("trace", self.trace, "True, or a function such as events.append")

    def _implied_algorithm(self) -> str:
        if self.max_nodes is not None:
            return "sma"
        if self.reverse_heuristic is not None:
            return "bidirectional"
        steered = self.heuristic is not None or self.weight is not None
        return "astar" if steered or self.is_traced or self.queue != "binary" else "auto"

    def _check_pairing(self) -> None:
        algorithm = CATALOGUE[self.algorithm]
        # A heuristic is harmless to an algorithm that has no use for it, and lets one call
        # be repeated across algorithms. The other options would be silently broken promises.
        given = {
            "weight": self.factor != 1,
            "queue": self.queue != "binary",
            "max_nodes": self.max_nodes is not None,
        }
        for option, is_given in given.items():
            if is_given and option not in algorithm.options:
                takers = ", ".join(a.name for a in CATALOGUE.values() if option in a.options)
                raise InputError(
                    f"algorithm={self.algorithm!r} does not take {option}=. "
                    f"Leave it out, or choose from: {takers}."
                )
        if "max_nodes" in algorithm.options and self.max_nodes is None:
            raise InputError(f"{algorithm.title} needs max_nodes=, the most states it may hold.")


def _require_callable(name: str, value: object, wanted: str) -> None:
    if not callable(value):
        raise InputError(f"{name}={value!r} must be {wanted}.")

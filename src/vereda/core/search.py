"""What every paused search offers, whether it runs in Python or compiled."""

import math
from abc import ABC, abstractmethod
from typing import Any, NoReturn

from vereda.core.budget import NO_LIMIT
from vereda.core.checks import number, whole_number
from vereda.core.errors import InputError
from vereda.core.result import Result


class Search(ABC):
    """A search that can be advanced, inspected and resumed.

    Attributes:
        expanded: states taken from the open list so far.
        generated: states put on it so far.
        seconds: spent searching so far.
    """

    expanded: int
    generated: int
    seconds: float
    _result: Result | None

    def step(self, expansions: int | None = None, seconds: float | None = None) -> Any:
        """Go on for this many expansions or this long; by default one. None until it is over."""
        count = 1 if seconds is None else NO_LIMIT
        if expansions is not None:
            count = whole_number("expansions", expansions)
        pause = math.inf if seconds is None else self.seconds + number("seconds", seconds)
        return self.run(self.expanded + count, pause)

    @abstractmethod
    def run(self, until: int = NO_LIMIT, pause: float = math.inf) -> Any:
        """Search to the end, and return the result.

        It returns None instead once `expanded` reaches `until`, or `seconds` reaches `pause`.
        """

    @property
    def result(self) -> Result | None:
        """None until the search has ended."""
        return self._result

    @property
    @abstractmethod
    def open(self) -> list[Any]:
        """The states that wait to be expanded, least f first."""

    @property
    @abstractmethod
    def closed(self) -> set[Any]:
        """The states that were expanded, are still held, and are not open again."""

    @abstractmethod
    def g(self, state: Any) -> float:
        """The cost of the best path held from the start to `state`; `inf` if there is none."""

    @abstractmethod
    def h(self, state: Any) -> float:
        """The estimate from `state` to the goal."""

    @abstractmethod
    def f(self, state: Any) -> float:
        """The priority of `state`; `inf` if it is not held."""

    @abstractmethod
    def path_to(self, state: Any) -> list[Any]:
        """The path that costs `g(state)`; empty if there is none."""

    def __reduce__(self) -> NoReturn:
        raise InputError(
            "A search cannot be copied or pickled. Keep its result, or begin another.",
            code="search_not_copyable",
        )

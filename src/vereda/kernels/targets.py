"""Targets that need no knowledge of a domain."""

from typing import NamedTuple

from vereda.kernels.arrays import Array, contains
from vereda.kernels.best_first import Target
from vereda.kernels.jit import inline_methods


@inline_methods
class AllOf(NamedTuple):
    """Reached once every one of the sorted `places` is closed. With none, it is never reached."""

    places: Array
    closed_count: Array

    def estimate(self, place: int) -> float:
        return 0.0

    def fetch(self, place: int) -> None:
        pass

    def is_reached(self, place: int) -> bool:
        if not contains(self.places, place):
            return False
        self.closed_count[0] += 1
        return bool(self.closed_count[0] == len(self.places))


@inline_methods
class Greater(NamedTuple):
    """The `first` target, with the better of two lower bounds."""

    first: Target
    second: Target

    def estimate(self, place: int) -> float:
        return max(self.first.estimate(place), self.second.estimate(place))

    def fetch(self, place: int) -> None:
        self.second.fetch(place)

    def is_reached(self, place: int) -> bool:
        return self.first.is_reached(place)

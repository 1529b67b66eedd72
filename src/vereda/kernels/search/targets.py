"""Steering by two estimates at once."""

from typing import Any, NamedTuple

from vereda.kernels.search.query import Goals
from vereda.kernels.search.workspace import Workspace


class Greater(NamedTuple):
    """The `first` of two aims or targets, with the better of their two lower bounds."""

    first: Any
    second: Any

    def toward(self, goals: Goals, workspace: Workspace) -> "Greater":
        return Greater(self.first.toward(goals, workspace), self.second.toward(goals, workspace))

    def estimate(self, place: int) -> float:
        return float(max(self.first.estimate(place), self.second.estimate(place)))

    def is_reached(self, place: int) -> bool:
        return bool(self.first.is_reached(place))

    def fetch(self, place: int) -> None:
        self.second.fetch(place)

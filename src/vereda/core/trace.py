"""The events that a search reports as it runs."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple


class EventKind(StrEnum):
    OPENED = "opened"
    IMPROVED = "improved"
    EXPANDED = "expanded"
    FORGOTTEN = "forgotten"  # IDA* and SMA* drop states to save memory


class Event(NamedTuple):
    """One step of a search. `f` is the priority by which the algorithm orders `state`."""

    kind: EventKind
    state: Any
    g: float
    h: float
    f: float
    parent: Any  # None at a start
    backward: bool = False  # in the half of a bidirectional search that sets out from the goal


Listener = Callable[[Event], object]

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


def listener_for(trace: bool | Listener) -> tuple[Listener | None, list[Event] | None]:
    """Who hears the events, if anyone; and with `trace=True` the list that keeps them."""
    if trace is True:
        events: list[Event] = []
        return events.append, events
    return None if trace is False else trace, None

"""Holding back Ctrl-C from work that must not be left half done."""

# The `signal` module wraps these in enums, which takes longer than changing a cell.
from _signal import SIGINT, getsignal, signal  # type: ignore[import-not-found]
from collections.abc import Callable
from typing import Any


def uninterrupted(work: Callable[..., None], *arguments: Any) -> None:
    """Call `work`. A Ctrl-C meanwhile takes effect when it has returned."""
    handler, presses = getsignal(SIGINT), []
    try:
        if callable(handler):
            signal(SIGINT, lambda number, _: presses.append(number))
    except ValueError:  # this is not the main thread, which alone hears Ctrl-C
        handler = None
    try:
        work(*arguments)
    finally:
        if callable(handler):
            signal(SIGINT, handler)
        if presses:
            handler(SIGINT, None)

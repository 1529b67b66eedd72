"""How long work reports itself. The library is silent unless someone is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float, float | None], object]
"""Called with the task's name, the work done, and the work in all (None if unknown)."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watch_progress(watcher: Watcher) -> Iterator[None]:
    """Send the progress of long work done in this block to `watcher(task, done, total)`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(task: str, done: float, total: float | None = None) -> None:
    """Tell the watcher how far `task` has come. It is over when `done` reaches `total`."""
    watcher = _watcher.get()
    if watcher is not None:
        watcher(task, done, total)

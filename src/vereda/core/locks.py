"""Locks that a forked process can still take."""

import os
import threading
import weakref
from typing import Any

FORK_BARRIER = threading.RLock()
"""Held round brief work that a child must not inherit half done. A fork waits for it."""

_locks: weakref.WeakSet[Any] = weakref.WeakSet()


def new_lock() -> "threading.RLock":
    """It is free in a child, where the thread that held it does not exist."""
    lock = threading.RLock()
    _locks.add(lock)
    return lock


def _free_all() -> None:
    for lock in (FORK_BARRIER, *_locks):
        lock._at_fork_reinit()  # type: ignore[union-attr]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=FORK_BARRIER.acquire, after_in_parent=FORK_BARRIER.release, after_in_child=_free_all
    )

"""Keeps pattern databases in memory and in the cache folder, and builds those that are missing."""

import hashlib
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from vereda.core import progress
from vereda.core.errors import InputError
from vereda.core.folders import cache_folder
from vereda.puzzle.database_build import fill_table
from vereda.puzzle.effort import Effort
from vereda.puzzle.patterns import DatabaseLayout
from vereda.storage.atomic import write_atomically

BUILDING = "Building pattern databases (first need only)"
WAITING = "Waiting for pattern databases that are being built elsewhere"

_FORMAT = 1  # raise it when the meaning of an entry changes
_SETS_IN_MEMORY = 4
_SECONDS_BETWEEN_TRIES = 0.2

Entries = NDArray[np.uint8]

_loaded: dict[DatabaseLayout, Entries] = {}


def load_tables(layout: DatabaseLayout, effort: Effort) -> Entries:
    """The layout's tables, end to end. Building and waiting count toward the time limit."""
    entries = _loaded.get(layout)
    if entries is None:
        entries = _read(layout)
    if entries is None:
        with _locked(layout, effort):
            entries = _read(layout)  # whoever held the lock may have built them
            if entries is None:
                entries = build_tables(layout, effort)
                _write(layout, entries)
    _loaded[layout] = entries
    for oldest in list(_loaded)[:-_SETS_IN_MEMORY]:
        _loaded.pop(oldest, None)
    return entries


def build_tables(layout: DatabaseLayout, effort: Effort) -> Entries:
    entries = np.zeros(sum(layout.table_sizes), np.uint8)
    total = len(entries) + 1  # the bar stays up until the last layer is done
    try:
        for group, start, size in zip(
            layout.groups, layout.table_starts, layout.table_sizes, strict=True
        ):
            for share in fill_table(entries[start : start + size], layout, group):
                effort.check_time()
                progress.report(BUILDING, start + share * size, total)
    finally:
        progress.report(BUILDING, total, total)
    return entries


def file_of(layout: DatabaseLayout) -> Path:
    name = f"{layout.rows}x{layout.cols}-blank{layout.blank}-{_fingerprint(layout).hex()[:12]}"
    return cache_folder() / "puzzles" / f"{name}.zlib"


def _fingerprint(layout: DatabaseLayout) -> bytes:
    return hashlib.sha256(f"{_FORMAT} {layout}".encode()).digest()


def _read(layout: DatabaseLayout) -> Entries | None:
    """None unless the file is whole, passes zlib's checksum and was written for this layout."""
    fingerprint, size = _fingerprint(layout), sum(layout.table_sizes)
    unzipper = zlib.decompressobj()
    try:
        content = unzipper.decompress(file_of(layout).read_bytes(), size + len(fingerprint) + 1)
    except (OSError, zlib.error):
        return None
    if not unzipper.eof or content[size:] != fingerprint:
        return None
    return np.frombuffer(content, np.uint8, size).copy()


def _write(layout: DatabaseLayout, entries: Entries) -> None:
    # With nowhere to write, this process keeps its tables and the next one builds its own.
    with suppress(InputError), write_atomically(file_of(layout)) as stream:
        stream.write(zlib.compress(entries.tobytes() + _fingerprint(layout), level=1))


@contextmanager
def _locked(layout: DatabaseLayout, effort: Effort) -> Iterator[None]:
    """Spares a second builder the work. Writes are atomic, so going without the lock is safe."""
    lock = FileLock(file_of(layout).with_suffix(".lock"))
    with ExitStack() as stack:
        try:
            while not _take(lock, stack):
                progress.report(WAITING, 0)
                effort.check_time()
        finally:
            progress.report(WAITING, 1, 1)
        yield


def _take(lock: FileLock, stack: ExitStack) -> bool:
    """False while another builder holds the lock."""
    try:
        Path(lock.lock_file).parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(lock.acquire(timeout=_SECONDS_BETWEEN_TRIES))
    except Timeout:
        return False
    except (OSError, NotImplementedError):
        pass  # the folder is read-only, or its file system has no locks
    return True

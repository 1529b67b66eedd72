"""Running a job on a Dask cluster, which schedules the chunks and repeats lost ones."""

import math
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from vereda.batch.threads import Job, Progress
from vereda.core.errors import InputError, import_extra

_CONNECT_SECONDS = 10
_SECONDS_TO_NOTICE_A_DEATH = 2
_CHUNKS_PER_THREAD = 16
_FEWEST_CHUNKS = 64


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A Dask client of the scheduler at `address`, such as `tcp://127.0.0.1:8786`."""
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address!r}: {error}. "
            "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        ) from error
    with client:
        yield client


def run_on_cluster(
    job: Job, items: Sequence[Any], answers: Any, client: Any, progress: Progress
) -> None:
    """Fill `answers`, a list or an array as long as `items`."""
    if not isinstance(client, import_extra("distributed", "cluster").Client):
        raise InputError(f"client={client!r} must be a distributed.Client.")
    chunk_count = max(sum(client.nthreads().values()) * _CHUNKS_PER_THREAD, _FEWEST_CHUNKS)
    size = math.ceil(len(items) / chunk_count)
    firsts = range(0, len(items), size)
    with _on_every_worker(job, client) as name:
        futures = [
            client.submit(_do, name, first, _Chunk(items[first : first + size]), pure=False)
            for first in firsts
        ]
        try:
            for first in firsts:
                progress(first)
                # Dropping a future lets the cluster forget its answer.
                answers[first : first + size] = futures.pop(0).result()
        finally:
            client.cancel(futures)
    progress(len(items))


class _Chunk:
    """Hides items from Dask, which would take some names and tuples for its own keys and tasks."""

    def __init__(self, items: Sequence[Any]) -> None:
        self.items = items


@contextmanager
def _on_every_worker(job: Job, client: Any) -> Iterator[str]:
    """Send `job`, and so the map as it is now, once to each worker.

    A plugin also reaches workers that join or restart later. Scattered data would not: Dask
    drops its spare copies, and cannot rebuild it when the last holder dies.
    """
    from vereda.batch.dask_plugin import JobHolder

    name = f"vereda-{uuid.uuid4().hex}"
    try:
        try:
            client.register_plugin(JobHolder(job), name=name)
        except OSError:
            # Dask repeats tasks when a worker dies, but not this broadcast.
            time.sleep(_SECONDS_TO_NOTICE_A_DEATH)
            client.register_plugin(JobHolder(job), name=name)
        yield name
    finally:
        # A worker that dies just now takes its copy with it.
        with suppress(OSError, ValueError, KeyError):
            client.unregister_worker_plugin(name)


def _do(name: str, first: int, chunk: _Chunk) -> Any:
    worker = import_extra("distributed", "cluster").get_worker()
    return worker.plugins[name].job(first, chunk.items)

"""`find_paths` and `cost_matrix`, for any map that can answer one query and some matrix rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vereda.batch.cluster import run_on_cluster
from vereda.batch.jobs import Job, MatrixJob, MatrixRows, PathsJob, Progress
from vereda.batch.threads import run_on_threads, usable_cores
from vereda.core.checks import whole_number
from vereda.core.errors import InputError
from vereda.core.options import SearchKeywords, SearchOptions

MAX_MATRIX_ENTRIES = 250_000_000
MAX_WORKERS = 256


class BatchSpace(ABC):
    """A subclass has `find_path` and `_matrix_rows`, both safe on many threads, and it pickles."""

    find_path: Callable[..., Any]

    def find_paths(
        self,
        pairs: Iterable[Any],
        *,
        workers: int | None = None,
        client: Any = None,
        **options: Any,
    ) -> list[Any]:
        """`find_path(start, goal, **options)` for each `(start, goal)`, in order.

        Args:
            workers: how many threads. By default, one for each core.
            client: a Dask client, to run on its cluster instead.
        """
        shared = options.keys() & SearchKeywords.__annotations__
        SearchOptions(**{name: options[name] for name in shared})
        threads = _thread_count(workers, client)
        if callable(options.get("trace")):
            if client is not None:
                raise InputError("A trace= function cannot hear a cluster. Use trace=True.")
            threads = 1  # or the listener would hear several searches at once
        checked = [_pair(index, pair) for index, pair in enumerate(_listed("pairs", pairs))]
        results: list[Any] = [None] * len(checked)
        if checked:
            _run("Finding paths", PathsJob(self, options), checked, results, threads, client)
        return results

    def cost_matrix(
        self,
        sources: Iterable[Any],
        targets: Iterable[Any],
        *,
        workers: int | None = None,
        client: Any = None,
    ) -> NDArray[np.float64]:
        """The cheapest cost from each source (a row) to each target; `inf` where unreachable.

        Args:
            workers: how many threads. By default, one for each core.
            client: a Dask client, to run on its cluster instead.
        """
        threads = _thread_count(workers, client)
        rows, columns = _listed("sources", sources), _listed("targets", targets)
        check_matrix_size(len(rows), len(columns))
        matrix = np.empty((len(rows), len(columns)))
        if matrix.size:
            _run("Computing costs", MatrixJob(self, columns), rows, matrix, threads, client)
        return matrix

    def _find_each(self, pairs: Sequence[Any], options: dict[str, Any]) -> list[Any]:
        """Answers a chunk of pairs. A subclass may do so with fewer returns to Python."""
        return [self.find_path(start, goal, **options) for start, goal in pairs]

    @abstractmethod
    def _matrix_rows(self, targets: Sequence[Any]) -> MatrixRows:
        """Do the targets' share of the work. The result gives the rows of some sources."""


def check_matrix_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_MATRIX_ENTRIES:
        raise InputError(
            f"A matrix of {rows:,} x {columns:,} is over the limit of {MAX_MATRIX_ENTRIES:,} "
            "entries. Ask for fewer sources at a time."
        )


def _run(
    task: str, job: Job, items: Sequence[Any], answers: Any, threads: int, client: Any
) -> None:
    progress = Progress(task, len(items))
    if client is None:
        run_on_threads(job, items, answers, threads, progress)
    else:
        run_on_cluster(job, items, answers, client, progress)


def _thread_count(workers: int | None, client: Any) -> int:
    if workers is None:
        return usable_cores()
    if client is not None:
        raise InputError("Give workers= for threads here, or client= for a cluster, not both.")
    return min(whole_number("workers", workers, 1), MAX_WORKERS)


def _listed(argument: str, items: Iterable[Any]) -> list[Any]:
    if isinstance(items, np.ndarray) and items.ndim:
        return list(items) if items.ndim > 1 else list(items.tolist())
    if isinstance(items, str | bytes | np.ndarray) or not isinstance(items, Iterable):
        raise InputError(f"{argument}={items!r} must be a list. Write [{items!r}] for one.")
    return list(items)


def _pair(index: int, pair: Any) -> tuple[Any, Any]:
    is_row = isinstance(pair, tuple | list) or (isinstance(pair, np.ndarray) and pair.ndim > 0)
    if not is_row or len(pair) != 2:
        raise InputError(f"pairs[{index}]={pair!r} must be a (start, goal) pair.")
    return pair[0], pair[1]

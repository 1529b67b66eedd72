"""The two kinds of batch, as work that threads or a cluster can do a chunk at a time."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from vereda.core.errors import InputError
from vereda.core.progress import report
from vereda.core.result import Result

Job = Callable[[int, Sequence[Any]], Any]
"""Answers a chunk of items, given the index of its first one."""

MatrixRows = Callable[[Sequence[Any]], NDArray[np.float64]]

Answer = TypeVar("Answer")

_SECONDS_BEFORE_PROGRESS = 0.2


class PathsJob:
    def __init__(self, space: Any, options: dict[str, Any]) -> None:
        self._space = space
        self._options = options

    def __call__(self, first: int, pairs: Sequence[Any]) -> list[Result]:
        return _naming_the_bad_item("pairs", self._find, first, pairs)

    def _find(self, pairs: Sequence[Any]) -> list[Result]:
        results: list[Result] = self._space._find_each(pairs, self._options)
        return results


class MatrixJob:
    """Does the targets' share of the work once in each process, when it is first needed."""

    def __init__(self, space: Any, targets: Sequence[Any]) -> None:
        self._space = space
        self._targets = targets
        self._rows: MatrixRows | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return MatrixJob, (self._space, self._targets)

    def __call__(self, first: int, sources: Sequence[Any]) -> NDArray[np.float64]:
        with self._lock:
            if self._rows is None:
                self._rows = self._space._matrix_rows(self._targets)
        return _naming_the_bad_item("sources", self._rows, first, sources)


class Progress:
    """Reports a batch only once it has proved slow."""

    def __init__(self, task: str, total: int) -> None:
        self._task = task
        self._total = total
        self._due = time.monotonic() + _SECONDS_BEFORE_PROGRESS

    def __call__(self, done: int) -> None:
        if time.monotonic() >= self._due:
            report(self._task, done, self._total)


def _naming_the_bad_item(
    argument: str, work: Callable[[Sequence[Any]], Answer], first: int, items: Sequence[Any]
) -> Answer:
    try:
        return work(items)
    except InputError:
        for index, item in enumerate(items, first):
            try:
                work([item])
            except InputError as error:
                raise InputError(f"{argument}[{index}]: {error}") from None
        raise

"""What the commands print: answers on standard output, all else on standard error."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import Progress, TaskID

from vereda.core.progress import watch_progress

NO_PATH = 1
BAD_INPUT = 2
# As shells report a program that the signal ended.
INTERRUPTED = 130
CLOSED_PIPE = 141


class _Output(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which means that there is no path."""
        raise BrokenPipeError


# Markup is off so that users' names and files stay text.
output = _Output(markup=False, highlight=False, emoji=False, soft_wrap=True)
errors = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

_SECONDS_BETWEEN_LINES = 5.0


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show long work as bars on a terminal, and as occasional lines in a log."""
    bars = _Bars()
    try:
        with watch_progress(bars if errors.is_terminal else _Lines()):
            yield
    finally:
        bars.progress.live.stop()


class _Bars:
    def __init__(self) -> None:
        self.progress = Progress(console=errors, transient=True, redirect_stdout=False)
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, task: str, done: float, total: float | None) -> None:
        if task not in self._tasks:
            self._tasks[task] = self.progress.add_task(task, total=total)
            self.progress.start()
        self.progress.update(self._tasks[task], completed=done, total=total)
        if total is not None and done >= total:
            self.progress.remove_task(self._tasks.pop(task))
            if not self._tasks:
                self.progress.stop()


class _Lines:
    def __init__(self) -> None:
        self._last_shown: dict[str, float] = {}

    def __call__(self, task: str, done: float, total: float | None) -> None:
        now = time.monotonic()
        last = self._last_shown.get(task)
        is_due = last is None or (done > 0 and now - last >= _SECONDS_BETWEEN_LINES)
        if is_due and (total is None or done < total):
            self._last_shown[task] = now
            amount = f" {done / total:.0%}" if total else f" {done:,.0f}" if done else ""
            errors.print(f"{task}...{amount}")

"""What the commands print: answers on standard output, all else on standard error.

Rich is slow to import, so only what needs it does so.
"""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer

from vereda.core.progress import watch_progress

NO_PATH = 1
BAD_INPUT = 2
# As shells report a program that the signal ended.
INTERRUPTED = 130
CLOSED_PIPE = 141

_SECONDS_BETWEEN_LINES = 5.0
# So that a name in a user's file cannot steer the terminal.
_ESCAPED = {code: f"\\x{code:02x}" for code in (*range(9), *range(11, 32), *range(127, 160))}


def is_styled() -> bool:
    return sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))


def say(text: str = "", *, bold: bool = False) -> None:
    if bold and is_styled():
        typer.secho(text.translate(_ESCAPED), bold=True, color=True)
    else:
        print(text.translate(_ESCAPED), flush=True)


def tell(text: str) -> None:
    """Print something that is no part of the answer."""
    print(text.translate(_ESCAPED), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], figures: range) -> None:
    """`figures` are the places of the columns that are set to the right."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(headings):
        justify: Any = "right" if place in figures else "left"
        table.add_column(heading, justify=justify, no_wrap=place < figures.stop)
    for row in rows:
        table.add_row(*row)
    print_rich(table)


def print_rich(renderable: Any) -> None:
    from rich.console import Console

    class Output(Console):
        def on_broken_pipe(self) -> None:
            """Rich would exit with 1, which means that there is no path."""
            raise BrokenPipeError

    Output(markup=False, highlight=False, emoji=False, soft_wrap=True).print(renderable)


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show long work as bars on a terminal, and as occasional lines in a log."""
    bars = _Bars()
    try:
        with watch_progress(bars if sys.stderr.isatty() else _Lines()):
            yield
    finally:
        if bars.progress:
            bars.progress.live.stop()


class _Bars:
    def __init__(self) -> None:
        self.progress: Any = None
        self._tasks: dict[str, int] = {}

    def __call__(self, task: str, done: float, total: float | None) -> None:
        if self.progress is None:
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True)
            self.progress = Progress(console=console, transient=True, redirect_stdout=False)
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
            tell(f"{task}...{amount}")

"""What the suites share: their settings, the clock and the tables."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

console = Console(width=170, highlight=False, markup=False)


@dataclass
class Bench:
    """One run. `quick` shrinks every sample, to check that the suites work."""

    data: Path
    quick: bool = False
    warthog: Path | None = None
    warthog_jps: Path | None = None
    routingkit: Path | None = None
    chart: Path | None = None
    targets: list[tuple[str, float, float]] = field(default_factory=list)

    def target(self, label: str, measured: float, at_least: float) -> None:
        """Record a ratio for the closing table."""
        self.targets.append((label, measured, at_least))


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*header, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*(_cell(value) for value in row))
    console.print(f"\n## {title}", table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def each(call: Callable[..., object], queries: Sequence[tuple[Any, ...]]) -> Callable[[], float]:
    """A contender for `race`: the mean seconds of `call(*query)`."""

    def mean_seconds() -> float:
        began = time.perf_counter()
        for query in queries:
            call(*query)
        return (time.perf_counter() - began) / len(queries)

    return mean_seconds


def race(contenders: Mapping[str, Callable[[], float]], rounds: int = 3) -> dict[str, float]:
    """Each contender's best round. They take turns, so that noise falls on all alike."""
    laps = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {name: min(lap[name] for lap in laps) for name in contenders}

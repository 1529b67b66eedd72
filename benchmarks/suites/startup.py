"""Whole processes: what a short script and a command take, beside importing NumPy."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Bench, race, seconds, show

README = Path(__file__).parents[2] / "README.md"
SCRIPT = re.findall(r"```python\n(.*?)```", README.read_text("utf-8"), re.S)[0]
NUMPY = "import numpy"
MOST_TIMES_NUMPY = {"the README's script": 2, "vereda solve maze": 3.5, "vereda route town": 5}


def run(bench: Bench) -> None:
    if bench.installed:
        _installed(bench, bench.installed)
    sources = {"this checkout": README.with_name("src"), "the baseline": bench.baseline}
    compiling = {
        name: _process([sys.executable, "-c", SCRIPT], str(source))
        for name, source in sources.items()
        if source
    }
    times = race(compiling, 1 if bench.quick else 3)
    show("The README's script, compiling its kernels", ["", "Seconds"], times.items())
    if bench.baseline:
        bench.ratio("first search / the baseline", [times], "the baseline", "this checkout", 2)


def _installed(bench: Bench, programs: Path) -> None:
    python, vereda = programs / "python", programs / "vereda"
    commands = {
        NUMPY: [python, "-c", NUMPY],
        "the README's script": [python, "-c", SCRIPT],
        "vereda solve maze": [vereda, "solve", "maze"],
        "vereda route town": [vereda, "route", "town"],
        "warm_up()": [python, "-c", "import vereda; vereda.warm_up()"],
        "warm_up(everything=True)": [python, "-c", "import vereda; vereda.warm_up(True)"],
    }
    rounds = 1 if bench.quick else 15
    times = race({name: _process(command) for name, command in commands.items()}, rounds)
    rows = [[name, time, time / times[NUMPY]] for name, time in times.items()]
    show("A whole process, from an installed wheel", ["", "Seconds", "Times NumPy's"], rows)
    for name, most in MOST_TIMES_NUMPY.items():
        bench.ratio(f"{name} / importing NumPy", [times], NUMPY, name, 1 / most)


def _process(command: list, source: str = ""):
    """A contender that starts with an empty cache each time."""

    def time_once() -> float:
        with tempfile.TemporaryDirectory() as cache:
            settings = {"VEREDA_CACHE_DIR": cache, "NUMBA_CACHE_DIR": cache, "PYTHONPATH": source}
            return seconds(lambda: subprocess.check_output(command, env=os.environ | settings))

    return time_once

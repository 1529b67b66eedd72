"""What is compiled, when, and that nothing stale or unchecked runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numba

import vereda
from vereda.kernels.jit import inline_methods
from vereda.kernels.workspace import LAST_STAMP, STAMP_STEP

WATCHED = """
import numpy as np, vereda
tasks = []
with vereda.watch_progress(lambda task, *_: tasks.append(task)):
    from vereda.grid.paths import cells_between
    path = cells_between(np.array([[0, 0], [0, 2]]))
print(len(path), bool(tasks))
"""


def python(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_importing_and_help_leave_numba_alone():
    code = (
        "import sys, vereda, vereda.cli.app as cli\n"
        "cli.app(['--help'], standalone_mode=False)\n"
        "print('numba' in sys.modules)"
    )
    assert python(code)[-1] == "False"


def test_the_cache_is_outside_the_install_and_never_stale(tmp_path):
    copy, cache = tmp_path / "install" / "vereda", tmp_path / "cache"
    shutil.copytree(
        Path(vereda.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__")
    )
    files = set(copy.rglob("*"))
    settings = {
        "PYTHONPATH": str(copy.parent),
        "NUMBA_CACHE_DIR": str(cache),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    assert python(WATCHED, **settings) == ["3", "True"]
    assert python(WATCHED, **settings) == ["3", "False"]
    assert set(copy.rglob("*")) == files

    for file in cache.rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert python(WATCHED, **settings) == ["3", "True"]
    assert python(WATCHED, **settings) == ["3", "False"]

    helper = copy / "kernels" / "arrays.py"  # not the file that defines the kernel
    helper.write_text(helper.read_text() + "\n")
    assert python(WATCHED, **settings) == ["3", "True"]

    settings["NUMBA_CACHE_DIR"] = str(helper / "no folder can be here")
    assert python(WATCHED, **settings) == ["3", "True"]


def test_a_game_loads_nothing_after_warming_up():
    code = """
import vereda
from vereda.kernels import cache
vereda.warm_up()
cache._Cache.load_overload = lambda self, *_: print(self._name)
for rules in ({}, {"moves": 4}, {"stagger": "odd_rows"}):
    grid = vereda.Grid.from_text("S....\\n...#.\\n..G..\\n.....", **rules)
    for options in ({}, {"algorithm": "astar"}, {"tolerance": 1}, {"weight": 2}):
        grid.find_path(**options).path
    grid.find_path(goal=(1, 3), closest=True)
    grid.update({(0, 1): 3})
    grid.search().run()
"""
    assert python(code) == []


def test_stamps_wrap_round_safely():
    grid = vereda.Grid.from_text("....\n.##.\n....", moves=4)
    workspace = grid._layout.workspaces.borrow()
    workspace.memory.tally["stamp"] = LAST_STAMP - 2 * STAMP_STEP
    grid._layout.workspaces.give_back(workspace)
    assert [grid.find_path((0, 0), (2, 3)).cost for _ in range(5)] == [5] * 5
    assert workspace.memory.tally["stamp"] == 3 * STAMP_STEP


def test_a_method_does_not_hide_another_tuples_field():
    @inline_methods
    class WithMethod(NamedTuple):
        value: int

        def doubled(self):
            return 2 * self.value

    class WithField(NamedTuple):
        doubled: int

    add = numba.njit(lambda one, other: one.doubled() + other.doubled)
    assert add(WithMethod(3), WithField(1)) == 7

"""What is compiled, when, and that nothing stale, damaged or unchecked runs."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

from vereda.kernels import kernel

OWN_CODE = """
import sys
from typing import NamedTuple
from helpers import scaled
from vereda.kernels import kernel

class Shift(NamedTuple):
    by: int

    def of(self, number):
        return number + self.by

@kernel
def work(shift, number):
    return scaled(shift.of(number))

print(work(Shift(1), 2), "numba" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    """Runs the caller's own kernel in a new process. Gives its answer, and whether it compiled."""
    (tmp_path / "main.py").write_text(OWN_CODE)
    (tmp_path / "helpers.py").write_text("FACTOR = 10\ndef scaled(x): return FACTOR * x\n")

    def run(**settings):
        settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), **settings}
        command = [sys.executable, "-B", tmp_path / "main.py"]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        answer, compiled = done.stdout.split()
        return int(answer), compiled == "True"

    return run


def replace(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_an_edit_to_anything_that_a_kernel_uses_compiles_it_again(run, tmp_path):
    assert (run(), run()) == ((30, True), (30, False))
    replace(tmp_path / "helpers.py", "FACTOR = 10", "# A comment.\nFACTOR = 10")
    assert run() == (30, False)
    replace(tmp_path / "helpers.py", "10", "20")
    assert run() == (60, True)
    replace(tmp_path / "helpers.py", "*", "+")
    assert run() == (23, True)
    replace(tmp_path / "main.py", "number + self.by", "number - self.by")
    assert run() == (21, True)


@pytest.mark.parametrize(
    "damage",
    [lambda code: code[:40], lambda code: code[:200] + bytes([code[200] ^ 1]) + code[201:]],
    ids=["cut short", "one bit"],
)
def test_damaged_code_is_compiled_again(run, tmp_path, damage):
    run()
    (file,) = (tmp_path / "cache").rglob("*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert (run(), run()) == ((30, True), (30, False))


def test_it_runs_with_nowhere_to_write(run, tmp_path):
    assert run(NUMBA_CACHE_DIR=str(tmp_path / "main.py" / "no folder")) == (30, True)


def test_it_runs_with_numba_turned_off(run):
    assert run(NUMBA_DISABLE_JIT="1") == (30, True)


@kernel
def total(values, factor: float):
    answer = 0.0
    for value in values:
        answer += factor * value
    return answer


def test_each_type_of_argument_gets_its_own_code():
    for _ in range(2):
        for kind in (np.float64, np.uint8, np.float32):
            assert total(np.array([1, 2, 3], kind), 2) == 12


@pytest.mark.parametrize(
    "arguments",
    [(np.arange(6.0)[::2], 1), ([1.0], 1), (np.ones(2),), (np.ones(2), "1"), (None, 1)],
    ids=["strided", "a list", "too few", "text", "None"],
)
def test_arguments_that_native_code_would_misread_are_refused(arguments):
    total(np.ones(2), 1)
    with pytest.raises(TypeError):
        total(*arguments)


class WithMethod(NamedTuple):
    value: int

    def doubled(self):
        return 2 * self.value


class WithField(NamedTuple):
    doubled: int


def test_a_method_does_not_hide_another_tuples_field():
    add = kernel(lambda one, other: one.doubled() + other.doubled)
    assert add(WithMethod(3), WithField(1)) == 7

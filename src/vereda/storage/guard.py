"""Keeps a command from writing over a file that it reads, or writing one file twice.

Readers and `write_atomically` tell this module of every file. It acts only inside
`guarding_files`, so a program may still open a map and save it again under its name.
"""

import os
import stat
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from vereda.core.errors import InputError

_Name = str | os.PathLike[str]


@dataclass
class _Files:
    """Each file's name as it was given, by its `_identity`."""

    inputs: dict[Hashable, _Name] = field(default_factory=dict)
    planned: dict[Hashable, _Name] = field(default_factory=dict)
    written: list[_Name] = field(default_factory=list)


_files: ContextVar[_Files | None] = ContextVar("files", default=None)


@contextmanager
def guarding_files() -> Iterator[None]:
    token = _files.set(_Files())
    try:
        yield
    finally:
        _files.reset(token)


def note_input(file: _Name) -> None:
    """Call before reading `file`. Refuses it if it is a planned output."""
    if (files := _files.get()) and (identity := _identity(file)):
        files.inputs[identity] = file
        if identity in files.planned:
            raise _is_input(files.planned[identity], file)


def plan_output(file: _Name) -> None:
    """Call before any work, so that none is done for a file that will be refused."""
    if (files := _files.get()) and (identity := _identity(file)):
        _require_free(file, files.inputs, files.planned)
        files.planned[identity] = file


def note_output(file: _Name) -> None:
    """Call before writing `file`, planned or not."""
    if (files := _files.get()) and _identity(file):
        _require_free(file, files.inputs, {_identity(each): each for each in files.written})
        files.written.append(file)


def _require_free(
    file: _Name, inputs: dict[Hashable, _Name], outputs: dict[Hashable, _Name]
) -> None:
    identity = _identity(file)
    if identity in inputs:
        raise _is_input(file, inputs[identity])
    if identity in outputs:
        raise InputError(
            "Two outputs, {other} and {file}, are one file. Give each its own.",
            code="output_twice",
            file=file,
            other=outputs[identity],
        )


def _is_input(output: _Name, source: _Name) -> InputError:
    return InputError(
        "{file} is an input of this command{alias}. Write to another file.",
        code="output_is_input",
        file=output,
        alias="" if Path(output) == Path(source) else f", as {source}",
    )


def _identity(file: _Name) -> Hashable:
    """The same for every link to a file and spelling of its name. None if nothing can be lost."""
    try:
        status = Path(file).stat()
    except OSError:
        return os.path.normcase(os.path.realpath(file))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None

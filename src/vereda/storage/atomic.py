"""Replacing a file all at once, so that a crash or a full disk leaves the old one whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from vereda.core.errors import InputError
from vereda.storage.guard import note_output, plan_output

FilePath = str | os.PathLike[str]


def plan_write(file: FilePath) -> None:
    """Refuse now what `write_atomically` would refuse only once the work is done."""
    plan_output(file)
    given = Path(file)
    try:
        if given.is_dir():
            raise cannot_write(file, "it is a folder")
        if given.is_file() or not given.exists():
            tempfile.TemporaryFile(dir=Path(os.path.realpath(file)).parent).close()
    except OSError as error:
        raise cannot_write(file, cause_of(error)) from error


@contextmanager
def write_atomically(file: FilePath) -> Iterator[BinaryIO]:
    """Yield a binary stream whose content becomes `file` only if the block ends well."""
    note_output(file)
    given = Path(file)
    try:
        if given.exists() and not given.is_file():
            # A pipe or a device has nothing to lose, and must not be renamed over.
            with given.open("wb") as stream:
                yield stream
        else:
            yield from _replace(given.resolve())
    except OSError as error:
        raise cannot_write(file, cause_of(error)) from error


def cause_of(error: Exception) -> str:
    """Without the number and the file's name that an OSError prints."""
    return str(getattr(error, "strerror", None) or error)


def cannot_read(file: FilePath, error: Exception) -> InputError:
    cause = cause_of(error)
    return InputError("Cannot read {file}: {cause}.", code="cannot_read", file=file, cause=cause)


def cannot_write(file: FilePath, cause: str) -> InputError:
    return InputError("Cannot write {file}: {cause}.", code="cannot_write", file=file, cause=cause)


def _replace(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{os.urandom(6).hex()}.vereda-part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

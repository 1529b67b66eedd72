"""Replacing a file all at once, so that a crash or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from vereda.core.errors import InputError

FilePath = str | os.PathLike[str]


@contextmanager
def write_atomically(file: FilePath) -> Iterator[BinaryIO]:
    """Yield a binary stream whose content becomes `file` only if the block ends well."""
    given = Path(file)
    try:
        if given.exists() and not given.is_file():
            # A pipe or a device has nothing to lose, and must not be renamed over.
            with given.open("wb") as stream:
                yield stream
        else:
            yield from _replace(given.resolve())
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror or error}.") from error


def _replace(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{secrets.token_hex(6)}.vereda-part")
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

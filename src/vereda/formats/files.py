"""Reading a user's file, within a size limit."""

import gzip
import zlib
from pathlib import Path

from vereda.core.errors import InputError
from vereda.storage.atomic import FilePath

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 1024 * MEGABYTE


def read_bytes(file: FilePath, limit: int = MAX_FILE_BYTES) -> bytes:
    """The file's content, unzipped if its name ends in `.gz`."""
    path = Path(file)
    too_large = InputError(f"{file} holds more than the limit of {limit // MEGABYTE} MB.")
    try:
        if path.stat().st_size > limit:
            raise too_large
        pieces: list[bytes] = []
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            while piece := stream.read(MEGABYTE):
                pieces.append(piece)
                if (len(pieces) - 1) * MEGABYTE + len(piece) > limit:
                    raise too_large
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {file}: {cause}.") from error
    return b"".join(pieces)


def read_text(file: FilePath, limit: int = MAX_FILE_BYTES) -> str:
    """The file as UTF-8 text, less any byte-order mark."""
    try:
        return read_bytes(file, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{file}, line {line}: this is not UTF-8 text. Save it as UTF-8."
        ) from error

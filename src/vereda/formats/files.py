"""Reading a user's file, within a size limit."""

import gzip
import io
import zlib
from pathlib import Path

from vereda.core.errors import InputError
from vereda.storage.atomic import FilePath

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 1024 * MEGABYTE


def read_bytes(file: FilePath, limit: int = MAX_FILE_BYTES) -> bytes:
    """The file's content, unzipped if its name ends in `.gz`."""
    path = Path(file)
    is_zipped = path.suffix.lower() == ".gz"
    too_large = InputError(f"{file} holds more than the limit of {limit // MEGABYTE:,} MB.")
    content = io.BytesIO()
    try:
        if path.stat().st_size > limit:
            raise too_large
        with gzip.open(path) if is_zipped else path.open("rb") as stream:
            if is_zipped:  # seeking unzips without keeping, so a refusal takes no memory
                if stream.seek(limit + 1) > limit:
                    raise too_large
                stream.seek(0)
            while piece := stream.read(MEGABYTE):  # a pipe's size is known only by reading it
                content.write(piece)
                if content.tell() > limit:
                    raise too_large
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {file}: {cause}.") from error
    return content.getvalue()


def read_text(file: FilePath, limit: int = MAX_FILE_BYTES) -> str:
    """The file as UTF-8 text, less any byte-order mark."""
    try:
        return read_bytes(file, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{file}, line {line}: this is not UTF-8 text. "
            'Save it as UTF-8: in Excel, choose "CSV UTF-8".'
        ) from error

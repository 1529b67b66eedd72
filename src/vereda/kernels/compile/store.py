"""Where compiled kernels are kept: in the package if it was built, and else in the user's cache."""

import contextlib
import functools
import os
import zlib
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from vereda.kernels.compile.fingerprint import code_digest, digest

SHIPPED = os.path.join(os.path.dirname(__file__), "built")  # noqa: PTH118, PTH120 (slow to import)

_COMPILER = ("compiler", "entry_point", "instructions", "lowering", "references")


def find(name: str) -> bytes | None:
    """The object code of that name, unless it is missing or damaged."""
    folders: list[Callable[[], object]] = [lambda: SHIPPED, cache]
    for folder in folders:
        with contextlib.suppress(OSError), open(f"{folder()}/{name}.kernel", "rb") as file:  # noqa: PTH123
            checksum, code = file.read(4), file.read()
            if checksum == _checksum(name, code):
                return code
    return None


def keep(name: str, code: bytes) -> None:
    file = cache() / f"{name}.kernel"
    draft = file.with_suffix(f".{os.getpid()}")
    with contextlib.suppress(OSError):  # with nowhere to write, the next process compiles too
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_checksum(name, code) + code)
        draft.replace(file)


@functools.cache
def cache() -> Any:
    """A folder for each state of the compiler, whose code is read without importing it."""
    from vereda.core.folders import cache_folder

    specs: list[Any] = [find_spec(f"{__package__}.{module}") for module in _COMPILER]
    compiler = digest([code_digest(spec.loader.get_code(spec.name)) for spec in specs])
    return cache_folder(os.environ.get("NUMBA_CACHE_DIR")) / "kernels" / compiler


def _checksum(name: str, code: bytes) -> bytes:
    return zlib.crc32(code, zlib.crc32(name.encode())).to_bytes(4)

"""The disk cache of compiled kernels.

Numba's own cache looks only at the file that defines a kernel, so it would run stale code after
a helper in another file changed. Here the cache's folder is named after all the kernels' source.
"""

import functools
import hashlib
import re
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from vereda.core import progress
from vereda.core.folders import cache_folder

COMPILING = "Compiling for this machine (first run only)"

_PACKAGE = Path(__file__).parent.parent


def attach_cache(dispatcher: Any) -> None:
    dispatcher._cache = _Cache(dispatcher.py_func)


def source_digest(package: Path) -> str:
    """A hash of each file that holds compiled code, and of the files that those import from."""
    digest = hashlib.sha256()
    sources = {path: path.read_bytes() for path in package.rglob("*.py")}
    compiled = {path for path, text in sources.items() if b"kernels.jit import" in text}
    imported = {
        package.joinpath(*module.decode().split(".")).with_suffix(".py")
        for path in compiled
        for module in re.findall(rb"^from vereda\.([\w.]+) import", sources[path], re.MULTILINE)
    }
    for path in sorted(compiled | imported):
        digest.update(sources.get(path, b""))
    return digest.hexdigest()[:16]


@functools.cache
def _folder() -> Path:
    root = Path(numba.config.CACHE_DIR or cache_folder())
    checks = "-checked" if numba.config.BOUNDSCHECK else ""
    return root / "kernels" / f"{source_digest(_PACKAGE)}-numba{numba.__version__}{checks}"


class _Locator:
    def __init__(self, function: Any) -> None:
        self._module = function.__module__

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(_folder())

    def ensure_cache_path(self) -> None:
        _folder().mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return _folder().name

    def get_disambiguator(self) -> str:
        return str(self._module)


class _Implementation(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Gives each signature its own files. Numba numbers a function's signatures in the order they
    are saved, so two processes that compile at once could file one's code under the other's name.
    """

    _impl_class = _Implementation

    def load_overload(self, signature: Any, context: Any) -> Any:
        self._use_files_for(signature)
        try:
            compiled = super().load_overload(signature, context)
        except Exception:  # a damaged file can fail to unpickle in any way; compile it again
            compiled = None
        if compiled is None:
            progress.report(COMPILING, 0)
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self._use_files_for(signature)
        try:
            self._impl.locator.ensure_cache_path()
            self.flush()
            super().save_overload(signature, compiled)
        except OSError:
            pass  # with nowhere to write, the next process compiles too
        progress.report(COMPILING, 1, 1)

    def _use_files_for(self, signature: Any) -> None:
        key = f"{signature} {numba.config.CPU_NAME} {_processor()}"
        name = f"{self._impl.filename_base}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, name, _folder().name)


@functools.cache
def _processor() -> str:
    return str(numba.core.registry.cpu_target.target_context.codegen().magic_tuple())

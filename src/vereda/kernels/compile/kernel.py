"""The `kernel` decorator."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from vereda.core import progress
from vereda.core.locks import FORK_BARRIER
from vereda.kernels.compile import loader, store
from vereda.kernels.compile.fingerprint import KernelSource
from vereda.kernels.compile.kinds import FROM_PYTHON, Kind, kinds_of

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILING = "Compiling (first use only)"


def kernel(function: Function) -> Function:
    """Run `function` as native code, without the GIL.

    It takes, by position, numbers, C-ordered arrays, tuples and NamedTuples of those, and dicts
    from nodes to costs, which arrive as arrays of END records. It returns numbers, or tuples that
    may also hold parts of int64 arrays, of which the caller gets copies. It may call plain
    functions and its NamedTuples' methods, which are compiled into it, but it cannot allocate.

    Each combination of argument types has a native function of its own. That checks the types,
    and hands any others to the one that was loaded before it, and at last to `resolve`.
    """

    def resolve(*arguments: Any) -> Any:
        expected: list[Any] = []
        kinds = kinds_of(function, arguments, expected)
        with FORK_BARRIER:
            address = _address_of(function, kinds)
            native = loader.as_function(address, (caller.func, *FROM_PYTHON, *expected))
            caller.__setstate__((native, (), {}, vars(caller)))  # type: ignore[attr-defined]
        return native(*arguments)

    # A partial is the one callable that can be pointed elsewhere and costs no Python frame.
    caller = functools.partial(resolve)
    return cast(Function, functools.update_wrapper(caller, function))


@functools.cache
def _address_of(function: Callable[..., Any], kinds: tuple[Kind, ...]) -> int:
    source = KernelSource(function, kinds)
    code = store.find(source.name)
    if code is None:
        from vereda.kernels.compile.compiler import compile_kernel

        progress.report(COMPILING, 0)
        code = compile_kernel(source)
        store.keep(source.name, code)
        progress.report(COMPILING, 1, 1)
    return loader.load(source.name, code)

"""The decorators that compile Python with Numba, typed so that mypy sees through them."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import types
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import overload, register_jitable

from vereda.kernels.cache import attach_cache

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

# Without Numba's runtime nothing counts references, which would otherwise cost two atomic
# operations per array per call. In exchange the caller allocates every buffer.
_WITHOUT_ALLOCATION: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
INLINE_OPTIONS = {**_WITHOUT_ALLOCATION, "forceinline": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """An entry point from Python: cached on disk, releases the GIL, cannot allocate."""
    return _entry_point(function, _WITHOUT_ALLOCATION)


def allocating_kernel(function: Function) -> Function:
    """A `kernel` that may create arrays."""
    return _entry_point(function, {"error_model": "numpy"})


def inline(function: Function) -> Function:
    """A helper for kernels, merged into each caller. From Python it runs uncompiled."""
    return cast(Function, register_jitable(**INLINE_OPTIONS)(function))


def inline_methods(cls: Class) -> Class:
    """Let kernels call the public methods of a NamedTuple.

    The method is chosen by the tuple's class when the caller is compiled, so one loop serves
    every class that has it, at no cost per call. Methods of one name must have the same
    parameters.
    """
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            if name not in _methods:
                _register(name, inspect.signature(method))
            _methods[name][cls] = method
    return cls


def bind(entry_point: Function, *arguments: Any) -> Function:
    """Compile a kernel for arguments like these, and skip Numba's type matching on each call.

    Matching costs more than a short search. The caller must keep to the same types.
    """
    signature = tuple(numba.typeof(argument) for argument in arguments)
    return cast(Function, cast(Any, entry_point).compile(signature))


def _entry_point(function: Function, options: dict[str, Any]) -> Function:
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **options)(function)
    attach_cache(dispatcher)
    return cast(Function, dispatcher)


_methods: dict[str, dict[type, Callable[..., Any]]] = {}


def _register(name: str, signature: inspect.Signature) -> None:
    by_class = _methods[name] = {}

    def choose(self: Any, *arguments: Any) -> Callable[..., Any] | None:
        return by_class.get(self.instance_class)

    choose.__signature__ = signature  # type: ignore[attr-defined]
    settings: dict[str, Any] = {"strict": False, "jit_options": INLINE_OPTIONS}
    template: Any = make_overload_method_template(
        types.BaseNamedTuple, name, choose, "never", **settings
    )

    # Numba's `overload_method` would claim the name on every NamedTuple, and so hide their fields.
    class OnlyWhereDefined(template):  # type: ignore[misc]
        def _resolve(self, owner: Any, attribute: str) -> Any:
            is_defined = owner.instance_class in by_class
            return super()._resolve(owner, attribute) if is_defined else None

    infer_getattr(OnlyWhereDefined)
    overload(choose, **settings)(choose)

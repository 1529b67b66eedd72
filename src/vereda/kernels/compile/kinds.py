"""The types of a kernel's arguments, told without Numba."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

_ARRAY_API = np._core._multiarray_umath._ARRAY_API  # type: ignore[attr-defined]
FROM_PYTHON = (_ARRAY_API, np.ndarray, np.dtype(np.int64), IndexError)
"""What native code makes arrays with, and raises. Numba changes what the error's C name means."""


class NumberKind(NamedTuple):
    """If the parameter or field is `annotated` as this type, any number is converted to it."""

    type: type
    annotated: bool


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    dimensions: int
    is_writeable: bool


class TupleKind(NamedTuple):
    type: type
    items: tuple[Any, ...]


class EndsKind(NamedTuple):
    """A dict from nodes to costs."""


Kind = NumberKind | ArrayKind | TupleKind | EndsKind

_NUMBERS = {bool: np.bool_, int: np.integer, float: np.floating}


def kinds_of(
    function: Callable[..., Any], arguments: Sequence[Any], expected: list[Any]
) -> tuple[Kind, ...]:
    """Also lists, in `expected`, the classes and dtypes that the native function will check."""
    code = function.__code__
    if len(arguments) != code.co_argcount:
        raise TypeError(f"{code.co_name} takes {code.co_argcount} arguments.")
    return _kinds(arguments, code.co_varnames, function.__annotations__, expected)


def _kinds(
    values: Sequence[Any], names: Sequence[str], annotations: dict[str, Any], expected: list[Any]
) -> tuple[Kind, ...]:
    return tuple(
        _kind(value, name, annotations.get(name), expected)
        for value, name in zip(values, names, strict=False)
    )


def _kind(value: Any, name: str, annotation: Any, expected: list[Any]) -> Kind:
    if annotation in _NUMBERS:
        return NumberKind(annotation, annotated=True)
    expected.append(type(value))
    if isinstance(value, np.ndarray):
        if not (value.flags.c_contiguous and value.flags.aligned and value.dtype.isnative):
            raise TypeError(f"A kernel needs the array {name!r} in C order and aligned.")
        expected.append(value.dtype)
        return ArrayKind(value.dtype, value.ndim, value.flags.writeable)
    if isinstance(value, tuple):
        names = getattr(value, "_fields", [name] * len(value))
        annotations = getattr(type(value), "__annotations__", {})
        return TupleKind(type(value), _kinds(value, names, annotations, expected))
    if isinstance(value, dict):
        return EndsKind()
    for number, numpy_number in _NUMBERS.items():
        if isinstance(value, number | numpy_number):
            return NumberKind(number, annotated=False)
    raise TypeError(f"A kernel cannot take {name!r}, which is a {type(value).__name__}.")

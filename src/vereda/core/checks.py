"""Checks of single arguments, so that each mistake has one wording everywhere."""

import math
import sys
from collections.abc import Collection
from numbers import Integral, Real
from typing import SupportsFloat, cast

from vereda.core.errors import InputError


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name}={value!r} is unknown. Choose from: {', '.join(choices)}.")
    return value


def whole_number(name: str, value: object, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name}={value!r} must be a whole number, {least} or more.")
    return int(value)


def as_float(value: SupportsFloat) -> float:
    """A whole number beyond all floats becomes the greatest float, with its sign."""
    try:
        return float(value)
    except OverflowError:
        return -sys.float_info.max if cast(int, value) < 0 else sys.float_info.max


def number(name: str, value: object, least: float = 0.0, *, finite: bool = True) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        amount = as_float(value)
        if amount >= least and (math.isfinite(amount) or not finite):
            return amount
    kind = "a finite number" if finite else "a number"
    raise InputError(f"{name}={value!r} must be {kind}, {least:g} or more.")

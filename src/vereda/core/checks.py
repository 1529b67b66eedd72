"""Checks of single arguments, so that each mistake has one wording everywhere."""

import math
import sys
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any, SupportsFloat, cast

from vereda.core.errors import InputError, Option

# The abstract classes cover all, but are slow to test for.
REALS, INTEGERS = (float, int, Real), (int, Integral)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            "{given} is unknown. Choose from: {choices}.",
            code="unknown_choice",
            given=Option(name, value),
            choices=", ".join(choices),
        )
    return value


def whole_number(name: str, value: Any, least: int = 0) -> int:
    if type(value) is bool or not isinstance(value, INTEGERS) or int(value) < least:
        raise must_be(name, value, f"a whole number, {least} or more", "not_whole", least=least)
    return int(value)


def as_float(value: SupportsFloat) -> float:
    """A whole number beyond all floats becomes the greatest float, with its sign."""
    try:
        return float(value)
    except OverflowError:
        return -sys.float_info.max if cast(int, value) < 0 else sys.float_info.max


def number(name: str, value: Any, least: float = 0.0, *, finite: bool = True) -> float:
    if isinstance(value, REALS) and type(value) is not bool:
        amount = as_float(value)
        if amount >= least and (amount < math.inf or not finite):
            return amount
    kind = "a finite number" if finite else "a number"
    raise must_be(name, value, f"{kind}, {least:g} or more", "bad_number", least=least)


def must_be(name: str, value: object, wanted: str, code: str, **values: Any) -> InputError:
    given = Option(name, value)
    return InputError("{given} must be {wanted}.", code=code, given=given, wanted=wanted, **values)


def require_known(keywords: Iterable[str], known: Collection[str]) -> None:
    """Refuse a keyword that the call does not take, and name the one that was probably meant."""
    for keyword in keywords:
        if keyword not in known:
            from difflib import get_close_matches

            likely = get_close_matches(keyword, known, 1)
            raise InputError(
                "There is no option {given}. "
                + ("Did you mean {likely}?" if likely else "Choose from: {choices}."),
                code="unknown_option",
                given=Option(keyword),
                likely=Option(likely[0]) if likely else None,
                choices=", ".join(known),
            )

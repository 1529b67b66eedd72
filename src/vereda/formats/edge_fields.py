"""Node names and one-way marks, as files of edges spell them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

from vereda.core.errors import InputError
from vereda.formats.reading.numerals import readings

_PLAIN_INTEGER = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,][0-9]{1,30})?[eE]\+[0-9]{2}")
_FORWARD = ("yes", "y", "true", "1", "1.0")
_BACKWARD = ("-1", "-1.0", "reverse")
_BOTH = ("no", "n", "false", "0", "0.0", "alternating", "reversible")


def typed_names(texts: Iterable[str]) -> dict[str, Any]:
    """Each name as an integer if all are plain integers. One such as `007` keeps them all text.

    `7.0` is 7: that is how a data frame writes a column that once had a gap.
    """
    distinct = dict.fromkeys(texts)
    integers = {
        text: int(match[1]) for text in distinct if (match := _PLAIN_INTEGER.fullmatch(text))
    }
    return integers if len(integers) == len(distinct) else {text: text for text in distinct}


def tidy_name(text: str) -> str:
    """One spelling for names that look the same, and for a number however it was formatted."""
    if _SCIENTIFIC.fullmatch(text):
        value = Decimal(text.replace(",", "."))
        if int(value.as_tuple().exponent) > 0:
            raise InputError(
                f"{text!r} is a rounded number, which could stand for several nodes. "
                "Format the column as text, and save it again."
            )
        if value == int(value):
            return str(int(value))
    return " ".join(unicodedata.normalize("NFC", text).split())


def number_if_plain(text: str) -> float | str:
    """The number that XML or JSON holds as text. One such as `1,234` could be two, and stays."""
    for parse in (int, float):
        with suppress(ValueError):
            return parse(text)
    values = set(readings(text.strip()).values())
    return values.pop() if len(values) == 1 else text


def direction(mark: object, where: str) -> int:
    """What a `oneway` value means: 1 as written, -1 against that, 0 both ways."""
    text = "" if mark is None else str(mark).strip().lower()
    if text in _FORWARD:
        return 1
    if text in _BACKWARD:
        return -1
    if text in _BOTH or not text:
        return 0
    raise InputError(f"{where}: oneway is {mark!r}. Write yes, no, or -1 for the other way.")

"""Numbers as spreadsheets write them in different countries."""

import re


def _pattern(mark: str, separator: str) -> re.Pattern[str]:
    whole = rf"\d*|[1-9]\d{{0,2}}(?:[{separator}'\u2019\s]\d{{3}})+"
    return re.compile(rf"([-+]?)({whole})(?:[{mark}](\d*))?([eE][-+]?\d+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def readings(text: str, *, thousands: bool = True) -> dict[str, float]:
    """The value of `text` under each decimal mark that makes it a number."""
    values = {}
    for mark, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(text.replace("\u2212", "-")):
            sign, whole, fraction, exponent = match.groups("")
            digits = re.sub(r"\D", "", whole)
            if (digits or fraction) and (thousands or digits == whole):
                values[mark] = float(f"{sign}{digits}.{fraction}{exponent}")
    return values

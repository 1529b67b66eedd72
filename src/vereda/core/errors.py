"""The one exception that bad input raises, which each front words in its own terms."""

import importlib
import pickle
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any, Self


@dataclass(frozen=True)
class Option:
    """An option as a message names it. Without a value, it is the name alone."""

    name: str
    value: Any = ...

    def __str__(self) -> str:
        return f"{self.name}=" if self.value is ... else f"{self.name}={self.value!r}"


class InputError(ValueError):
    """Bad input. The message names the value, where it is and what to do.

    A sentence alone is taken as it stands. With a `code`, the message is a template for
    `str.format`, filled from the other keywords:

        InputError("{radius:option} needs a frame.", code="needs_frame", radius=radius)

        Field            Keyword                  In Python     On the command line
        {radius:option}  radius=1.4               radius=1.4    --radius 1.4
        {radius:option}  none                     radius=       --radius
        {given}          given=Option("wall", 0)  wall=0        --wall 0
        {cause}          another InputError       its message   its message, reworded too
        {count:,}        count=1200               1,200         1,200

    A template is never an f-string: pass users' text as a value, so that its braces stay text.

    Attributes:
        code: names the kind of fault for programs. None for a sentence alone.
        values: the keywords.
        where: the places that `at` has put before the message, outermost first.
    """

    def __init__(self, message: str, /, *, code: str | None = None, **values: Any) -> None:
        self.code, self.values = code, values
        self.where: tuple[str, ...] = ()
        self._message, self._hidden = message, ""
        super().__init__(self.worded(str))

    def at(self, place: object) -> Self:
        """The same error, with a place such as a file and line before its message."""
        return self._with(where=(str(place), *self.where))

    def hiding(self, text: str) -> Self:
        """The same error, less any `text`, such as a folder that its reader does not know."""
        return self._with(_hidden=text)

    def _with(self, **changes: Any) -> Self:
        changed = type(self)(str(self))
        vars(changed).update(vars(self), **changes)
        changed.args = (changed.worded(str),)
        return changed

    def worded(self, spell: Callable[[Option], str]) -> str:
        """The message, with each option as `spell` writes it."""
        is_template = self.code is not None or self.values
        pieces = _filled(self._message, self.values, spell) if is_template else [self._message]
        return ": ".join([*self.where, "".join(pieces)]).replace(self._hidden, "")

    def __reduce__(self) -> tuple[Any, ...]:
        values = {name: _portable(value) for name, value in self.values.items()}
        return type(self), self.args, {**vars(self), "values": values}


def _filled(template: str, values: dict[str, Any], spell: Callable[[Option], str]) -> Iterator[str]:
    formatter = string.Formatter()
    for text, name, spec, conversion in formatter.parse(template):
        yield text
        if name is None:
            continue
        if spec == "option":
            value = Option(name, values.get(name, ...))
        else:
            value, _ = formatter.get_field(name, (), values)
        if isinstance(value, Option):
            yield spell(value)
        elif isinstance(value, InputError):
            yield value.worded(spell)
        else:
            yield format(formatter.convert_field(value, conversion), spec or "")


def _portable(value: Any) -> Any:
    """A value that cannot be pickled, such as a lambda, must not stop a worker's error."""
    try:
        pickle.dumps(value)
    except Exception:
        return replace(value, value=repr(value.value)) if isinstance(value, Option) else repr(value)
    return value


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            "This needs Vereda's '{extra}' extra ({module} is not installed). "
            'In a clone of Vereda, run: pip install ".[{extra}]"',
            code="missing_extra",
            extra=extra,
            module=error.name,
        ) from error

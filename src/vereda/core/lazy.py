"""Attributes that are worked out when they are first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):  # noqa: N801 (a decorator)
    """`functools.cached_property` without the lock that it has in Python 3.11.

    That lock is shared by all instances, costs more than a short path, and stays taken in a fork.
    """

    def __init__(self, make: Callable[[Any], Value]) -> None:
        self._make, self._name, self.__doc__ = make, make.__name__, make.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._make(instance)
        object.__setattr__(instance, self._name, value)  # a frozen dataclass too
        return value

"""The one exception that bad input raises."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """Bad input. The message names the value, where it is and what to do."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs Vereda's '{extra}' extra ({error.name} is not installed). "
            f'In a clone of Vereda, run: pip install ".[{extra}]"'
        ) from error

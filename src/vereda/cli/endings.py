"""Ending without a traceback on Ctrl-C, a closed pipe, a full disk or too little memory."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from vereda.cli.console import CLOSED_PIPE, INTERRUPTED
from vereda.core.errors import InputError
from vereda.storage.atomic import cannot_write

_SHOW_CURSOR = "\x1b[?25h"  # which a progress bar hides


@contextmanager
def quiet_endings() -> Iterator[None]:
    previous_hook = sys.unraisablehook

    def stop_if_interrupted(unraisable: Any) -> None:
        # Python prints and then ignores a Ctrl-C that lands in one of the compiler's callbacks.
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            if sys.stderr.isatty():
                print(_SHOW_CURSOR, end="", file=sys.stderr, flush=True)
            os._exit(INTERRUPTED)
        previous_hook(unraisable)

    sys.unraisablehook = stop_if_interrupted
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        raise typer.Exit(CLOSED_PIPE) from None
    except MemoryError:
        raise InputError(
            "There is not enough memory for this. Try a smaller map.", code="no_memory"
        ) from None
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        _drop_output()
        raise cannot_write("the output", os.strerror(errno.ENOSPC)) from None
    finally:
        sys.unraisablehook = previous_hook


def _drop_output() -> None:
    """Or Python would try to write it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

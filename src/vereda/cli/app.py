"""Gathers the commands into one program."""

import functools
import importlib
import pkgutil
import re
from collections.abc import Callable, Collection
from typing import Any

import typer

from vereda.cli import commands
from vereda.cli.console import BAD_INPUT, errors, progress_bars
from vereda.core.errors import InputError

app = typer.Typer(
    help="Cheapest paths on grids, graphs, roads and puzzles.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _group() -> None:
    """Keeps the command's name required, however few commands there are."""


def _with_progress_and_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            with progress_bars():
                command(**arguments)
        except InputError as error:
            errors.print(f"Error: {_in_command_terms(str(error), arguments)}")
            raise typer.Exit(BAD_INPUT) from None

    return run


def _in_command_terms(message: str, arguments: Collection[str]) -> str:
    """Spell the library's `max_nodes=` as the command's own `--max-nodes`."""

    def respell(match: re.Match[str]) -> str:
        name, has_value = match[1], bool(match[2])
        return f"--{name.replace('_', '-')}{' ' * has_value}" if name in arguments else match[0]

    if "(--" in message:  # it gives both spellings already
        return message
    return re.sub(r"(?<![\w/'-])([a-z_]+)=(?=([^\s.,;]?))", respell, message)


for _module in pkgutil.iter_modules(commands.__path__):
    _command = importlib.import_module(f"{commands.__name__}.{_module.name}").command
    app.command(_module.name)(_with_progress_and_errors(_command))


def main() -> None:
    app(prog_name="vereda")

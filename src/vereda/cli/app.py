"""Gathers the commands into one program."""

import functools
import importlib
import io
import pkgutil
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from vereda.cli import commands
from vereda.cli.console import BAD_INPUT, errors, output, progress_bars
from vereda.cli.endings import quiet_endings
from vereda.cli.spelling import in_command_terms
from vereda.core.errors import InputError

app = typer.Typer(
    help="Cheapest paths on grids, graphs, roads and puzzles.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        output.print(f"vereda {version('vereda')}")
        raise typer.Exit


@app.callback()
def _group(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Holds the options that belong to no command."""


def _with_progress_and_errors(name: str, command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            with quiet_endings(), progress_bars():
                command(**arguments)
        except InputError as error:
            typed = map(str, arguments.values())
            errors.print(f"Error: {in_command_terms(str(error), _flags(name), typed)}")
            raise typer.Exit(BAD_INPUT) from None

    return run


def _flags(command: str) -> dict[str, str]:
    """The command's flags, by their parameter's name and by their own."""
    group: Any = typer.main.get_command(app)
    return {
        keyword: flag
        for parameter in group.commands[command].params
        if (flag := parameter.opts[0]).startswith("--")
        for keyword in (parameter.name, flag[2:].replace("-", "_"))
    }


for _module in pkgutil.iter_modules(commands.__path__):
    _command = importlib.import_module(f"{commands.__name__}.{_module.name}").command
    app.command(_module.name)(_with_progress_and_errors(_module.name, _command))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that its encoding lacks
    app(prog_name="vereda")

"""Gathers the commands into one program."""

import importlib
import io
import pkgutil
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from vereda.cli import commands
from vereda.cli.console import say
from vereda.cli.runner import as_command


class _Commands(TyperGroup):
    """Each module in `commands` is a command, and is imported only when it is asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        names = self.list_commands(ctx)
        # For a misspelt name, Typer needs them all to suggest one.
        for name in [cmd_name] if cmd_name in names else names:
            module = importlib.import_module(f"{commands.__name__}.{name}")
            self.add_command(as_command(name, module.command))
        return self.commands.get(cmd_name)


app = typer.Typer(
    cls=_Commands,
    help="Cheapest paths on grids, graphs, roads and puzzles.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        say(f"vereda {version('vereda')}")
        raise typer.Exit


@app.callback()
def _group(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Holds the options that belong to no command."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that its encoding lacks
    app(prog_name="vereda")

"""What every command shares: its messages, and the ways in which it ends."""

import os
import re
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from vereda.cli.app import app
from vereda.cli.grid_options import GridOptions
from vereda.cli.runner import as_command
from vereda.cli.spelling import in_command_terms
from vereda.core.errors import InputError, Option

FLAGS = {"max_nodes": "--max-nodes", "weight": "--weight", "start": "--from", "wall": "--wall"}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and devices")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("SMA* needs max_nodes=, the most.", "SMA* needs --max-nodes, the most."),
        ("weight=0.5 must be 1. Leave weight= out.", "--weight 0.5 must be 1. Leave --weight out."),
        ("The graph's start='a' isn't there.", "The graph's --from 'a' isn't there."),
        ("Say wall=0 (--wall 0), or weight=2.", "Say --wall 0, or --weight 2."),
        ("Name it with map_file= (--map).", "Name it with --map."),
        ("start='a weight=2' is no node.", "--from 'a weight=2' is no node."),
    ],
)
def test_keywords_become_flags(message, expected):
    assert in_command_terms(message, FLAGS, []) == expected


@pytest.mark.parametrize(
    "message",
    [
        "Use trace= to watch it.",
        "Cannot read maps/weight=2.txt.",
        "Cannot read old.weight=2.txt.",
        "Cannot read my weight=2.txt.",
        "line 3: 'go start=here' is no number.",
        """line 3: "it's start=here" is no number.""",
    ],
)
def test_other_text_stays(message):
    assert in_command_terms(message, FLAGS, ["my weight=2.txt"]) == message


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["solve", "maze", "--weight", "0.5"], "--weight 0.5 must be"),
        (["solve", "maze", "-a", "sma"], "needs --max-nodes,"),
        (["solve", "maze", "-a", "best"], "--algorithm 'best' is unknown"),
        (["solve", "weight=2.txt"], "Cannot read weight=2.txt:"),
        (["solve", "[red]map:smile:.txt"], "Cannot read [red]map:smile:.txt:"),
    ],
)
def test_an_error_is_one_line_in_the_terms_of_the_command(arguments, expected):
    outcome = CliRunner().invoke(app, arguments)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    [line] = outcome.stderr.splitlines()
    assert line.startswith("Error: ") and expected in line


def test_a_coded_error_is_worded_with_the_commands_own_flags(capsys):
    def command(reading: GridOptions):
        raise InputError(
            "{name}: {radius:option}, {step_costs:option}, {wall_tiles:option}, "
            "{given}, {x:option}",
            code="trial",
            name="{wall}",
            radius=np.float64(1.4),
            step_costs=(1.0, 2.5),
            given=Option("values", "walls"),
            x=True,
        )

    assert as_command("trial", command).main([], standalone_mode=False) == 2
    expected = "{wall}: --radius 1.4, --step-costs 1,2.5, --wall-tile, --values 'walls', x=True"
    assert capsys.readouterr().err == f"Error: {expected}\n"


def test_a_name_cannot_steer_the_terminal():
    assert "a\\x1b[2J.txt" in CliRunner().invoke(app, ["solve", "a\x1b[2J.txt"]).stderr


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("solve maze --radius 1 --radius=0", "--radius"),
        ("solve maze -a bfs --algorithm astar", "--algorithm"),
        ("solve maze --layer-cost Mud=2 --layer-cost Mud=3", "--layer-cost"),
        ("route town -o a.gpx -o a.geojson", "--out"),
        ("isochrone town --minutes 1 --from -20,-25 --from -20,-24.999", "--from"),
        ("matrix town a.csv --to b.csv --to c.csv", "--to"),
        ("puzzle 123/405 --goal 123/450 --goal 012/345", "--goal"),
    ],
)
def test_no_repeated_option_is_dropped(line, flag, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = CliRunner().invoke(app, line.split())
    assert outcome.exit_code == 2
    assert re.search(f"{flag} (takes one value|.* the only cost)", outcome.stderr)


def test_a_switch_may_be_repeated():
    assert CliRunner().invoke(app, ["solve", "maze", "--json", "--json"]).exit_code == 0


def test_the_help_lists_every_command():
    listed = CliRunner().invoke(app, ["--help"]).stdout
    assert all(f" {name} " in listed for name in ("solve", "route", "isochrone", "lab"))
    assert "No such command" in CliRunner().invoke(app, ["solv"]).stderr


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("solve maze", ["rich.console", "vereda.render.plot", "vereda.roads"]),
        ("solve maze --json", ["rich", "vereda.render"]),
        ("route town", ["rich", "PIL", "vereda.render", "vereda.grid"]),
    ],
)
def test_a_command_imports_only_what_its_job_needs(line, unwanted):
    script = (
        "import sys, typer\nbefore = set(sys.modules)\nfrom vereda.cli.app import app\n"
        "app(standalone_mode=False)\nprint(*sys.modules.keys() - before)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *line.split()], capture_output=True, text=True, check=True
    )
    modules = done.stdout.splitlines()[-1].split()
    commands = [name for name in modules if name.startswith("vereda.cli.commands.")]
    assert commands == [f"vereda.cli.commands.{line.split()[0]}"]
    assert not set(modules) & set(unwanted)


def test_a_missing_argument_is_named():
    assert "Missing argument" in CliRunner().invoke(app, ["solve"]).stderr


def test_version(monkeypatch):
    monkeypatch.setattr(metadata, "version", {"vereda": "1.2.3"}.get)
    assert CliRunner().invoke(app, ["--version"]).stdout == "vereda 1.2.3\n"


def run(body, stdout=subprocess.PIPE, **environment):
    """Run the program with one more command, whose code is `body`."""
    script = (
        "import ctypes, signal\n"
        "from vereda.cli import app, console, runner\n"
        f"def command():\n    {body}\n"
        "app.app = runner.as_command('trial', command)\n"
        "app.main()"
    )
    return subprocess.run(
        [sys.executable, "-c", script],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


WAYS_TO_PRINT = ["console.say('a')", "console.print_rich('a')", "console.print_json(1)"]


@on_linux
@pytest.mark.parametrize("body", WAYS_TO_PRINT)
def test_a_closed_pipe_is_silent_and_does_not_mean_no_path(body):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(body, writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@on_linux
@pytest.mark.parametrize("body", WAYS_TO_PRINT)
def test_a_full_disk_is_named(body):
    with Path("/dev/full").open("w") as full:
        done = run(body, full)
    assert done.returncode == 2
    assert done.stderr == "Error: Cannot write the output: No space left on device.\n"


@on_linux
@pytest.mark.parametrize("call", ["{}", "ctypes.CFUNCTYPE(None)(lambda: {})()"])
def test_ctrl_c_is_silent_even_in_a_callback_from_c(call):
    done = run(call.format("signal.raise_signal(signal.SIGINT)") + "; print('went on')")
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


@on_linux
def test_running_out_of_memory_is_one_line():
    done = run("bytearray(1 << 60)")
    assert done.returncode == 2
    assert done.stderr.startswith("Error: There is not enough memory")


@on_linux
def test_a_name_that_the_output_cannot_encode_is_escaped():
    done = run("console.say('S\\xe3o')", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stdout) == (0, "S\\xe3o\n")

"""`solve`, `compare` and `scenario`."""

import json
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from typer.testing import CliRunner

from vereda import read_grid
from vereda.cli.app import app
from vereda.core.catalogue import CATALOGUE
from vereda.render import palette


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    outcome = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert outcome.exit_code == status, outcome.output
    return outcome


def answer(line, status=0):
    return json.loads(run(f"{line} --json", status).stdout, parse_constant=pytest.fail)


def test_solve_draws_a_small_map_and_says_the_cost():
    text = run("solve maze").stdout
    assert "".join(text.splitlines()[:9]).count("*") == 20
    assert "cost 21 (optimal)" in text


@pytest.mark.parametrize(
    ("rows", "options", "status", "cost"),
    [
        ("S#/.G", "", "found", 2),
        ("S#/#G", "--corner-cutting always", "found", 2**0.5),
        ("S#/.G", "--corner-cutting One-Side --step-costs 3,4", "found", 5),
        ("S3", "--to '(0, 1)' --terrain mean", "found", 2),
        ("S../.#G/...", "--stagger odd_rows", "found", 3),
        (".S#./..#./....", "--moves 4 --to 0,3 --to 2,0", "found", 3),
        ("S..#./...#./...#G", "--moves 4 --closest", "partial", 4),
        ("S....G", "--tolerance 2", "found", 3),
        ("S.#G./...../..#../..#../...../.....", "--moves 4 --unit-size 2", "found", 11),
        ("S.#./..../#.../...G", "--moves 4 --turn-cost 2", "found", 10),
        ("S..../...../....G", "--smooth", "found", 20**0.5),
        ("S..../...../....G", "-a THETA", "found", 20**0.5),
        ("S,1,G/0,0,0", "--wall 1 --moves 4", "found", 4),
        ("S#G", "", "unreachable", None),
        ("S....G", "--max-cost 4", "stopped", None),
        ("S....G", "-a astar --max-expansions 2", "stopped", None),
    ],
)
def test_solve_options(tmp_path, rows, options, status, cost):
    (tmp_path / "a.txt").write_text(rows.replace("/", "\n"))
    exit_status = int(cost is None)
    found = answer(f"solve a.txt {options}", exit_status)
    assert (found["status"], found["cost"]) == (status, pytest.approx(cost))
    assert "expanded" in run(f"solve a.txt {options} --plot a.png", exit_status).stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve nowhere.map", "Cannot read nowhere.map"),
        ("solve maze --from 4", "two numbers"),
        ("solve maze --from a,b", "must be numbers"),
        ("solve maze --from 1.5,2", "whole numbers"),
        ("solve maze --from -1,0", "outside"),
        ("solve maze --from 1,0", "wall"),
        ("solve maze --from-xy 1,1", "no scale in metres"),
        ("solve maze -a fastest", "Choose from"),
        ("solve maze --plot a.pdf", ".png"),
        ("solve maze --plot gone/a.png", "Cannot write"),
        ("compare maze --from 1,0", "wall"),
        ("compare maze --heuristic guess", "guess"),
        ("compare maze -a astar,fastest", "fastest"),
        ("scenario nowhere.scen", "Cannot read"),
    ],
)
def test_bad_input_gets_one_message(line, message):
    outcome = run(f"{line} --json", 2)
    assert outcome.stdout == ""
    assert message in outcome.stderr.splitlines()[-1]


@pytest.mark.parametrize("options", ["", "--moves 8", "--moves 8 --smooth", "-a bidirectional"])
def test_plot_shows_the_explored_area_and_changes_no_answer(options):
    plain, plotted = (answer(f"solve wall {options} {plot}") for plot in ("", "--plot a.png"))
    assert {**plain, "seconds": 0} == {**plotted, "seconds": 0}
    image = np.array(Image.open("a.png"))
    assert (image == palette.EXPANDED).all(axis=-1).sum() > 2000


def test_index_is_not_shown_as_a_search_that_did_not_run():
    grid = read_grid("swamp")
    grid.prepare()
    grid.save("a.vereda")
    assert "o expanded" not in run("solve a.vereda --plot a.gif").stdout
    assert "o expanded" in run("solve a.vereda -a astar").stdout


def test_solve_in_metres(data):
    line = f"solve {data}/ros/tb3_sandbox.yaml --radius 0.15"
    found = answer(f"{line} --from-xy -2,-0.5 --to-xy 1.8,0.5")
    ends = np.array(found["points"])[[0, -1]]
    assert ends == pytest.approx(np.array([(-2, -0.5), (1.8, 0.5)]), abs=0.026)
    assert "--from-xy -2,-0.5" in run(f"{line} --from -2,-0.5 --to-xy 1.8,0.5", 2).stderr
    assert "--to-xy X,Y" in run(f"{line} --from-xy -2,-0.5", 2).stderr
    run(f"{line} --from-xy -8,-8 --to-xy -7,-7", 2)
    run(f"{line} --from-xy -8,-8 --to-xy -7,-7 --unknown free")


def test_solve_tiled_options(data):
    line = f"solve {data}/tiled/tiled-examples/desert.tmx --from 0,0 --to 0,3"
    assert "'Ground'" in run(line, 2).stderr
    assert answer(f"{line} --wall-tile 10 --layer-cost Ground=2")["cost"] == 6


def test_compare_runs_or_explains_every_algorithm():
    table = answer("compare swamp")
    costs = {result["algorithm"]: result["cost"] for result in table["results"]}
    assert costs.keys() | table["skipped"].keys() == CATALOGUE.keys()
    assert "jps" in table["skipped"]
    assert (costs["astar"], costs["dijkstra"], costs["bfs"]) == (19, 19, 55)


def test_compare_table():
    text = run("compare maze -a astar,greedy -a jps").stdout
    rows = [line.split() for line in text.splitlines()]
    assert ["A*", "21"] in [row[:2] for row in rows]
    assert ["Greedy", "best-first", "23"] in [row[:3] for row in rows]
    assert "Skipped jps: " in text


def test_compare_gives_each_algorithm_only_its_own_options():
    astar, dijkstra = answer("compare wall -a astar,dijkstra --weight 2")["results"]
    assert (astar["bound"], dijkstra["bound"]) == (2, 1)


@pytest.mark.parametrize(
    "name",
    [
        *("16room_000", "AR0011SR", "Aftershock", "Berlin_0_1024", "arena"),
        *("brc202d", "den520d", "lak203d", "maze512-8-0", "random512-20-0"),
    ],
)
@pytest.mark.parametrize(("algorithm", "every"), [("auto", 13), ("astar", 131)])
def test_published_lengths(data, name, algorithm, every):
    outcome = answer(f"scenario {data}/movingai/{name}.map.scen -a {algorithm} --every {every}")
    assert outcome["matched"] == outcome["rows"] - outcome["bad_reference"] > 0


def test_bad_reference_rows_are_reported_as_such(data):
    assert "Bad reference rows: 10\n" in run(f"scenario {data}/movingai/lak203d.map.scen").stdout


def test_the_mismatches_of_battleground_are_too_short_for_scipy_too(data):
    outcome = answer(f"scenario {data}/movingai/battleground.map.scen", 1)
    too_short = [row for row in outcome["problems"] if row["verdict"] == "mismatched"]
    lines = (data / "movingai/battleground.map").read_text().splitlines()[4:]
    land = np.pad(np.isin([list(line) for line in lines], [".", "S"]), 1)
    width, land = land.shape[1], land.ravel()
    graph = 0
    for down, right in ((0, 1), (width, 0), (width, 1), (width, -1)):
        tails = np.flatnonzero(land)
        tails = tails[land[tails + down] & land[tails + right] & land[tails + down + right]]
        costs = np.full(len(tails), 2**0.5 if down and right else 1)
        graph += csr_array((costs, (tails, tails + down + right)), (land.size, land.size))
    assert (len(too_short), outcome["bad_reference"]) == (55, 15)
    for row in too_short[::5]:
        start, goal = ((r + 1) * width + c + 1 for r, c in (row["start"], row["goal"]))
        optimum = dijkstra(graph, directed=False, indices=start)[goal]
        assert row["published"] + 0.5 < optimum == pytest.approx(row["cost"])


def test_wrong_diagonals_are_mismatches(data):
    read_grid(data / "movingai/battleground.map", step_costs=(1, 1, 1.5)).save("a.vereda")
    outcome = answer(f"scenario {data}/movingai/battleground.map.scen --map a.vereda --every 10", 1)
    assert outcome["mismatched"] > 0.9 * outcome["rows"]


@pytest.mark.parametrize(
    ("length", "verdict"),
    [(4, "matched"), (2, "mismatched"), (1.5, "mismatched"), (5, "mismatched"), (0, "mismatched")],
)
def test_a_row_that_ends_on_a_wall_excuses_no_other(tmp_path, length, verdict):
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
    (tmp_path / "a.scen").write_text(f"0 a.map 3 2 0 0 2 0 {length}\n0 a.map 3 2 0 0 1 0 1\n")
    outcome = answer("scenario a.scen", int(verdict == "mismatched"))
    assert (outcome[verdict], outcome["bad_reference"]) == (1, 1)


def test_a_false_wall_gives_mismatches(data):
    grid = read_grid(data / "movingai/arena.map")
    grid.update({(row, 10): np.inf for row in range(44)})
    grid.save("a.vereda")
    outcome = answer(f"scenario {data}/movingai/arena.map.scen --map a.vereda", 1)
    excused = [row for row in outcome["problems"] if row["verdict"] == "bad_reference"]
    assert outcome["mismatched"] > 100
    assert excused and all(10 in (row["start"][1], row["goal"][1]) for row in excused)


def test_wrong_length_is_a_mismatch(data, tmp_path):
    shutil.copy(data / "movingai/arena.map", "other.map")
    rows = (data / "movingai/arena.map.scen").read_text()
    (tmp_path / "a.scen").write_text(rows.replace("\t62.1543", "\t62.1544"))
    assert "--map" in run("scenario a.scen", 2).stderr
    outcome = answer("scenario a.scen --map other.map", 1)
    assert [(row["line"], row["verdict"]) for row in outcome["problems"]] == [(161, "mismatched")]


def test_inexact_search_is_held_to_its_own_guarantee(data):
    outcome = answer(f"scenario {data}/movingai/den520d.map.scen --weight 1.5 --every 20")
    assert outcome["within_guarantee"] > outcome["mismatched"] == 0


def test_solve_takes_names_from_a_tiled_map(data):
    town = f"solve {data}/tiled/tuxemon/tuxemon-town.tmx"
    assert answer(f"{town} --from 'spawn point' --to 4,10")["path"][0] == [38, 11]
    assert "a wall" in run(f"{town} --from 4,10 --to 38,11 --block 'Spawn Point'", 1).stdout


def test_solve_keeps_the_radius_clear_of_an_added_obstacle(data):
    trip = f"solve {data}/ros/tb3_sandbox.yaml --from-xy -2,-0.5 --to-xy 1.8,-0.5 --radius 0.15"
    gaps = [
        np.hypot(*(np.array(answer(f"{trip} {block}")["points"]) - (0.5, -0.5)).T).min()
        for block in ("", "--block-xy 0.5,-0.5,0.2")
    ]
    assert gaps[0] < 0.1 and gaps[1] >= 0.35
    assert "within the radius" in run(f"{trip} --block-xy 1.9,-0.5", 1).stdout


@pytest.mark.parametrize("text", ["1", "1,2,3,4", "1.5,2", "99,0", "1,2,-1", "door", "1,nan"])
def test_solve_refuses_a_bad_obstacle(text):
    message = run(f"solve maze --block {text}", 2).stderr
    assert "--block" in message or "The obstacle" in message

"""An option that is not given keeps its saved value."""

from pathlib import Path

import numpy as np
import pytest

from tests.cli.test_grid_commands import answer, run
from vereda import XY, Graph, Grid, InputError, WorldFrame, read_grid
from vereda.formats.scene import Scene, scene_text

RULES = {"moves": 4, "corner_cutting": "always", "step_costs": (2, 3, 4), "terrain": "mean"}
OTHERS = {"moves": 8, "corner_cutting": "one_side", "step_costs": (5, 6, 7), "terrain": "entered"}


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def two_rooms(**rules):
    walls = np.zeros((9, 15))
    walls[:, 7] = 1
    walls[4, 7] = 0
    return Grid.from_walls(walls, **rules)


@pytest.mark.parametrize("command", ["solve", "compare -a astar"])
@pytest.mark.parametrize(
    ("option", "status"), [("", 1), ("--clearance 1", 1), ("--moves 4", 1), ("--radius 0", 0)]
)
def test_the_robot_stays_out_of_the_gap(command, option, status):
    two_rooms().inflated(1.4).save("m.vereda")
    run(f"{command} m.vereda --from 4,3 --to 4,11 {option}", status)


@pytest.mark.parametrize("metres", [None, 0.05])
@pytest.mark.parametrize("given", [{"radius": 0.7}, {"clearance": 1}, {"radius": 0}, {}])
def test_each_measure_of_the_robot_is_kept(metres, given):
    grid, scale = two_rooms(), metres or 1
    grid.frame = metres and WorldFrame(metres, XY(0, 0), 0, 9)
    saved = {"radius": 1.4 * scale, "clearance": 2 * scale, "clearance_cost": 7}
    given = {name: cells * scale for name, cells in given.items()}
    grid.inflated(**saved).save("m.vereda")
    expected = grid.inflated(**saved | given).costs
    np.testing.assert_allclose(read_grid("m.vereda", **given).costs, expected)


@pytest.mark.parametrize("file", ["m.vereda", "m.json"])
@pytest.mark.parametrize("rule", RULES)
def test_each_rule_is_kept(file, rule):
    grid = two_rooms(**RULES)
    grid.save("m.vereda")
    Path("m.json").write_text(scene_text(Scene(grid)))
    changed = read_grid(file, radius=1, **{rule: OTHERS[rule]})
    assert changed.rules == two_rooms(**RULES | {rule: OTHERS[rule]}).rules
    assert read_grid(file, **{rule: None}).rules == grid.rules


def test_step_costs_outlast_a_change_of_the_cells_shape():
    two_rooms(step_costs=(2, 2)).save("m.vereda")
    assert answer("solve m.vereda --from 0,0 --to 0,3 --stagger odd_rows")["cost"] == 6
    two_rooms(step_costs=(2, 3)).save("m.vereda")
    with pytest.raises(InputError, match="step_costs"):
        read_grid("m.vereda", stagger="odd_rows")


def test_the_saved_values_given_again_keep_the_index():
    two_rooms(moves=4).inflated(1.4).prepare().save("m.vereda")
    assert read_grid("m.vereda", moves=4, radius=1.4, clearance=0).is_prepared


def test_matrix_and_prepare_change_only_what_is_given():
    two_rooms(step_costs=(2, 3)).inflated(1.4).save("m.vereda")
    Path("cells.csv").write_text("row,col\n4,3\n5,4\n4,11\n")
    run("prepare m.vereda --moves 4 -o four.vereda")
    for line in ("m.vereda cells.csv --moves 4", "four.vereda cells.csv"):
        assert answer(f"matrix {line}")["costs"][0] == [0, 5, None]
    assert answer("matrix four.vereda cells.csv --radius 0")["costs"][0] == [0, 5, 16]


@pytest.mark.parametrize("option", ["--radius 0", "--undirected", "--snap-limit 5"])
def test_a_saved_graph_refuses_what_it_cannot_change(option):
    Graph.from_edges([("a", "b")]).save("g.vereda")
    Path("nodes.csv").write_text("node\na\n")
    message = run(f"matrix g.vereda nodes.csv {option}", 2).stderr
    assert f"{option.split()[0]} does not apply" in message

"""No command writes over a file that it reads."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import vereda
from tests.cli.test_grid_commands import run
from vereda.storage.atomic import write_atomically

TILESET = '<tileset name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>'
TEMPLATE = '<template><object width="16" height="16"/></template>'
LEVEL = """<map version="1.10" orientation="orthogonal" renderorder="right-down" width="3"
 height="3" tilewidth="16" tileheight="16" infinite="0" nextlayerid="3" nextobjectid="2">
<tileset firstgid="1" source="tiles.tsx"/>
<objectgroup id="1" name="walls"><object id="1" template="crate.tx" x="16" y="16"/></objectgroup>
</map>"""
TEXTS = {
    "floor.yaml": "image: floor.png\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n"
    "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
    "level.tmx": LEVEL,
    "tiles.tsx": TILESET,
    "crate.tx": TEMPLATE,
    "cells.csv": "row,col\n0,0\n2,2\n",
    "edges.csv": "from,to,cost\na,b,1\n",
    "nodes.csv": "node\na\nb\n",
    "places.csv": "id,x,y\na,0,0\nb,1,0\n",
    "stops.csv": "lat,lon\n-20,-25\n",
    "street.osm": '<osm version="0.6"><node id="1" lat="-20" lon="-25"/>'
    '<node id="2" lat="-20" lon="-25.001"/><way id="1"><nd ref="1"/><nd ref="2"/>'
    '<tag k="highway" v="residential"/></way></osm>',
}
TRIP = "--from 0,0 --to 2,2"


@pytest.fixture(autouse=True)
def _among_maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in TEXTS.items():
        Path(name).write_text(text)
    Image.fromarray(np.full((3, 3), 254, np.uint8)).save("floor.png")
    vereda.Profile.named("bike").save("bike.toml")
    vereda.Grid.from_text("...\n...\n...").save("saved.vereda")
    Path("folder").mkdir()


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def refusal(line):
    before = contents()
    outcome = run(line, 2)
    assert contents() == before and outcome.stdout == ""
    return outcome.stderr


@pytest.mark.parametrize(
    ("line", "source"),
    [
        (f"solve floor.png {TRIP} --plot", "floor.png"),
        (f"solve floor.yaml {TRIP} --plot", "floor.png"),
        (f"solve saved.vereda {TRIP} --plot", "saved.vereda"),
        ("matrix floor.yaml cells.csv -o", "floor.png"),
        ("matrix level.tmx cells.csv -o", "tiles.tsx"),
        ("matrix level.tmx cells.csv -o", "crate.tx"),
        ("matrix edges.csv nodes.csv --to places.csv -o", "places.csv"),
        ("matrix edges.csv nodes.csv --coordinates places.csv -o", "places.csv"),
        ("matrix town stops.csv --profile bike.toml -o", "bike.toml"),
        ("matrix street.osm stops.csv -o", "street.osm"),
        ("route town --profile bike.toml --plot", "bike.toml"),
        ("isochrone town --from -20,-25 --minutes 1 --profile bike.toml --plot", "bike.toml"),
        ("prepare saved.vereda -o", "saved.vereda"),
    ],
)
def test_an_input_is_refused_under_any_name(line, source, monkeypatch):
    for space in (vereda.Grid, vereda.Graph, vereda.Roads):
        for work in ("find_path", "cost_matrix", "prepare"):
            monkeypatch.setattr(space, work, lambda *_, **__: pytest.fail("The work began."))
    Path("soft.png").symlink_to(source)
    Path("hard.png").hardlink_to(source)
    spellings = [source, f"folder/../{source}", Path(source).absolute()]
    is_allowed_name = source.endswith(".png") or "--plot" not in line
    for name in ["soft.png", "hard.png", *(spellings if is_allowed_name else [])]:
        assert f"{name} is an input" in refusal(f"{line} {name}")


TILE_IMAGE = '<tile id="0"><image source="../art.png" width="16" height="16"/></tile>'
JSON_TILESET = {"tilewidth": 16, "tileheight": 16, "image": "../art.png"}


@pytest.mark.parametrize(
    ("tileset", "layer"),
    [
        (TILESET.replace("/>", '><image source="../art.png"/></tileset>'), ""),
        (TILESET.replace("/>", f">{TILE_IMAGE}</tileset>"), ""),
        (json.dumps(JSON_TILESET), ""),
        (json.dumps({"tiles": [{"id": 0, "image": "../art.png"}]}), ""),
        (TILESET, '<imagelayer id="2" name="sky"><image source="art.png"/></imagelayer>'),
    ],
)
@pytest.mark.parametrize("flags", ["", "--layer walls"])
def test_a_tiled_maps_art_is_an_input(tileset, layer, flags):
    shutil.copy("floor.png", "art.png")
    Path("folder/tiles.tsx").write_text(tileset)
    level = LEVEL.replace("tiles.tsx", "folder/tiles.tsx").replace("</map>", f"{layer}</map>")
    Path("level.tmx").write_text(level)
    assert "art.png is an input" in refusal(f"solve level.tmx {TRIP} {flags} --plot art.png")
    run(f"solve level.tmx {TRIP} {flags} --plot path.png", 0)


@pytest.mark.parametrize("other", ["a.png", "folder/../a.png", "link.png"])
@pytest.mark.parametrize("exists", [False, True])
def test_two_outputs_are_not_one_file(other, exists):
    Path("link.png").symlink_to("a.png")
    if exists:
        Path("a.png").write_text("old")
    assert "are one file" in refusal(f"route town --out a.png --plot {other}")


@pytest.mark.parametrize("target", ["gone/a.csv", "folder", "cells.csv/a", "x" * 300])
def test_an_impossible_output_is_refused_before_the_map_is_read(target):
    assert f"Cannot write {target}" in refusal(f"matrix missing.map cells.csv -o {target}")


def test_other_files_are_replaced_and_a_device_may_be_written():
    shutil.copy("floor.png", "copy.png")
    run(f"solve floor.yaml {TRIP} --plot copy.png")
    assert Image.open("copy.png").size > (3, 3)
    run("matrix floor.yaml cells.csv -o /dev/null")
    assert json.loads(run("matrix level.tmx cells.csv --json").stdout)["costs"][0][1] == 4


@pytest.mark.parametrize(("target", "message"), [("floor.png", "an input"), ("a", "one file")])
def test_a_command_that_declares_nothing_is_guarded(target, message, capsys):
    from vereda.cli.runner import as_command

    def careless():
        vereda.read_grid("floor.yaml")
        for name in ("a", target):
            with write_atomically(name) as stream:
                stream.write(name.encode())

    before = contents()
    assert as_command("careless", careless).main([], standalone_mode=False) == 2
    assert message in capsys.readouterr().err
    assert contents() == before | {Path("a"): b"a"}


def test_a_program_may_save_a_map_under_its_own_name():
    vereda.open_saved("saved.vereda").with_rules(moves=4).save("saved.vereda")
    assert vereda.open_saved("saved.vereda").rules.moves == 4

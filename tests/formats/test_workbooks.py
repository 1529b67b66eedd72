"""Workbooks are read wherever a CSV is, and the commands have every option that a refusal names."""

import datetime
import json
import math
import random
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from typer.testing import CliRunner

from vereda import InputError, read_graph, read_grid, read_points
from vereda.cli.app import app
from vereda.lab.uploads import open_uploads

EDGES = [["Trips"], [], ["From", "To", "Cost"], [1, 2, 1.234], [2, 3, "2,5"]]
NODES = [["id", "x", "y"], [1, 0, 0], [2, 1, 0], [3, 2, 0]]
MATRIX = [[], [None, "S", 1.234, "#"], [None, 4, 1, "G"]]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def book(name="a.xlsx", **sheets):
    workbook = openpyxl.Workbook()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save(name)
    return name


def run(line, status=0):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join((result.stderr if status else result.stdout).split())


def test_each_reader_finds_its_own_sheet():
    stops = [["name", "lat", "lon"], ["João", -23.55, -46.633]]
    file = book(notes=[["Read me"]], edges=EDGES, stops=stops, hidden=EDGES)
    assert list(read_graph(file).edges()) == [(1, 2, 1.234), (2, 3, 2.5)]
    assert read_points(file)[:2] == (["João"], [(-23.55, -46.633)])
    file = book(edges=EDGES, nodes=NODES)
    assert read_graph(file, coordinates=file).coordinates(3) == (2, 0)
    grid = read_grid(book(notes=[["Read me"]], map=MATRIX))
    assert (grid.costs.tolist(), grid.goal) == ([[1, 1.234, math.inf], [4, 1, 1]], (1, 2))


def test_of_two_sheets_that_fit_the_caller_chooses():
    file = book(old=EDGES[:4], new=EDGES)
    with pytest.raises(InputError, match=r"'old', 'new'\. Choose one with sheet="):
        read_graph(file)
    assert [len(read_graph(file, sheet=name)) for name in ("old", "NEW")] == [2, 3]
    with pytest.raises(InputError, match=r"'nwe'.*old, new"):
        read_graph(file, sheet="nwe")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([3, "#N/A", 1], "the target is '#N/A'"),
        ([3, 4, datetime.time(1, 30)], "the cost '01:30:00' is not a number"),
        ([3, 4, "1.200"], "the mark in '1.200'"),
        ([1234567890123456789, 4, 1], "'.*' is a rounded number"),
    ],
)
def test_a_fault_names_its_sheet_and_row(row, message):
    with pytest.raises(InputError, match=f"sheet 'edges', row 5: {message}"):
        read_graph(book(edges=[*EDGES[:4], row]))


def test_an_empty_row_in_a_matrix_is_refused():
    with pytest.raises(InputError, match="row 2: 0 cells"):
        read_grid(book(map=[[1, 1], [], [1, 1]]))


def test_limits():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = 1
    workbook.save("sparse.xlsx")
    with pytest.raises(InputError, match="limit"):
        read_grid("sparse.xlsx")
    with zipfile.ZipFile(book(map=MATRIX), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(17 << 20))
    with pytest.raises(InputError, match="unzips to over the limit of 16 MB"):
        read_grid("a.xlsx", max_cells=100)


def test_damaged_workbooks_raise_only_input_errors():
    content, chance, refused = Path(book(edges=EDGES)).read_bytes(), random.Random(0), 0
    for _ in range(150):
        at = chance.randrange(len(content))
        damaged = content[:at] + chance.randbytes(2) + content[at + chance.choice([2, 2, 500]) :]
        Path("a.xlsx").write_bytes(damaged)
        try:
            assert len(read_graph("a.xlsx")) == 3
        except InputError:
            refused += 1
    assert refused > 20


def test_commands_take_workbooks():
    book(edges=EDGES, starts=[["node"], [1]], ends=[["node"], [2], [3]])
    assert json.loads(run("route a.xlsx --from 1 --to 3 --json"))["cost"] == 3.734
    matrix = "matrix a.xlsx a.xlsx --kind graph"
    assert "with --points-sheet" in run(matrix, 2)
    costs = json.loads(run(f"{matrix} --points-sheet starts --to-sheet ends --json"))["costs"]
    assert costs == [[1.234, 3.734]]
    assert "written as CSV" in run(f"{matrix} --out costs.xlsx", 2)
    book(small=[["S", "G"]], large=MATRIX)
    assert "with --sheet" in run("solve a.xlsx", 2)
    assert json.loads(run("solve a.xlsx --sheet small --json"))["cost"] == 1


@pytest.mark.parametrize(
    ("command", "text", "named", "flags"),
    [
        ("solve", "S;1.200;G", "--decimal '.'", "--decimal ."),
        ("solve", "S,NA,G", "--missing", "--missing open"),
        ("solve", "at,a,b\n1,S,5\n2,5,G", "--header", "--header both"),
        ("route", "a,b\nb,c", "--header 'none'", "--header none"),
        ("route", "shop,home\na,c", "--source and --target", "--source shop --target home"),
        ("route", "from,to\na,Sé\nSe,c", "--spelling 'ignore'", "--spelling ignore"),
        ("route", "from,to\na,NA\nNA,c", "--missing 'keep'", "--missing keep"),
        ("route", "from,to,speed\na,c,50", "--cost None", "--cost None"),
        ("route", "from,to,dir\na,c,FT", "--directed or --undirected", "--directed"),
    ],
)
def test_a_refusal_names_the_flag_that_settles_it(command, text, named, flags):
    Path("a.csv").write_text(text, "utf-8")
    line = f"{command} a.csv" + (" --from a --to c" if command == "route" else "")
    assert named in run(line, 2)
    assert json.loads(run(f"{line} {flags} --json"))["cost"] > 0


def test_the_lab_asks_which_sheet():
    content = np.frombuffer(Path(book(small=[["S", "G"]], large=MATRIX)).read_bytes(), np.uint8)
    files = [{"name": "a.xlsx", "content": content}]
    assert open_uploads({"files": files, "options": {}})["options"] == ["sheet"]
    assert list(open_uploads({"files": files, "options": {"sheet": "large"}})["shape"]) == [2, 3]

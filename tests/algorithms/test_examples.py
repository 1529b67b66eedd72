import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def output_of(name, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("sliding_puzzle", ["5 moves", "unreachable, after all 360 boards"]),
        ("knight", ["chebyshev:\nChecked only", "Not admissible", "No overestimate", "11 jumps"]),
        ("word_ladder", ["6 changes: boat > bolt > "]),
        ("bridge_crossing", ["17 minutes"]),
    ],
)
def test_an_example_prints_the_known_answer(name, phrases, capsys):
    output = output_of(name, capsys)
    assert [phrase for phrase in phrases if phrase not in output] == []


def test_the_binary_matrix_example_beats_breadth_first(capsys):
    cells, expanded, bfs_cells, bfs_expanded = map(
        int, re.findall(r"\d+", output_of("binary_matrix", capsys))
    )
    assert cells == bfs_cells == 10
    assert expanded < bfs_expanded

import os
import subprocess
import sys
from collections import deque

import numpy as np
import pytest
from filelock import FileLock

from vereda import SlidingPuzzle, watch_progress
from vereda.core.folders import cache_folder
from vereda.puzzle import database_cache
from vereda.puzzle.database_build import fill_table
from vereda.puzzle.database_cache import BUILDING, file_of
from vereda.puzzle.patterns import DatabaseLayout, layout_and_views

PUZZLE = SlidingPuzzle(2, 5)
HARD = (0, 5, 3, 2, 1, 9, 4, 8, 7, 6)  # 55 moves, the most that any 2 x 5 board needs


def layout_of(puzzle):
    return layout_and_views(puzzle._frame)[0]


def solve_afresh():
    """The result, and whether it built databases, as a new process would find them."""
    database_cache._loaded.clear()
    tasks = set()
    with watch_progress(lambda task, done, total: tasks.add(task)):
        return PUZZLE.solve(HARD), BUILDING in tasks


@pytest.mark.parametrize(("rows", "cols", "group"), [(3, 4, (1, 4, 5)), (4, 5, (1, 5))])
def test_a_table_matches_a_plain_search_in_which_other_tiles_move_free(rows, cols, group):
    cells = rows * cols
    expected, done, queue = {}, set(), deque([(0, group, 0)])
    while queue:
        moves, tiles, blank = queue.popleft()
        if (tiles, blank) not in done:
            done.add((tiles, blank))
            expected.setdefault(sum(cell * cells**n for n, cell in enumerate(tiles)), moves)
            for cell in near(blank, rows, cols):
                if cell in tiles:
                    queue.append((moves + 1, tuple(blank if t == cell else t for t in tiles), cell))
                else:
                    queue.appendleft((moves, tiles, cell))
    table = np.zeros(cells ** len(group), np.uint8)
    assert list(fill_table(table, DatabaseLayout(rows, cols, 0, (group,)), group))[-1] == 1
    assert {index: table[index] for index in expected} == expected


def near(cell, rows, cols):
    row, col = divmod(cell, cols)
    return [c for c in range(rows * cols) if abs(c // cols - row) + abs(c % cols - col) == 1]


@pytest.mark.parametrize(("rows", "cols", "sets"), [(4, 4, 3), (5, 5, 6), (3, 4, 4), (8, 2, 4)])
def test_goals_share_databases_whose_groups_hold_each_tile_once(rows, cols, sets):
    goals = [np.roll(range(rows * cols), blank) for blank in range(rows * cols)]
    layouts = {layout_of(SlidingPuzzle(rows, cols, goal)) for goal in goals}
    assert layouts == {layout_of(SlidingPuzzle(cols, rows, goal)) for goal in goals}
    assert len(layouts) == sets
    for layout in layouts:
        assert sorted([layout.blank, *sum(layout.groups, ())]) == list(range(rows * cols))
        assert sum(layout.table_sizes) <= 64_000_000


def test_an_easy_board_builds_nothing(empty_cache):
    for puzzle in (SlidingPuzzle(4, 4), SlidingPuzzle(5, 5)):
        assert puzzle.solve(puzzle.shuffled(1, moves=26))
    assert not any(empty_cache.iterdir())


def test_the_cache_spares_the_build_and_changes_nothing_else(empty_cache):
    (cold, built), (warm, built_again) = solve_afresh(), solve_afresh()
    assert (built, built_again, cold.cost) == (True, False, 55)
    assert (cold.path, cold.generated) == (warm.path, warm.generated)


@pytest.mark.parametrize("damage", ["emptied", "cut short", "bit flipped", "another goal's"])
def test_a_damaged_file_is_rebuilt(empty_cache, damage):
    other = SlidingPuzzle(2, 5, goal=np.roll(range(10), 1))
    PUZZLE.prepare()
    other.prepare()
    file = file_of(layout_of(PUZZLE))
    whole = file.read_bytes()
    damaged = {
        "emptied": b"",
        "cut short": whole[:-2],
        "bit flipped": whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:],
        "another goal's": file_of(layout_of(other)).read_bytes(),
    }
    file.write_bytes(damaged[damage])
    result, built = solve_afresh()
    assert (result.cost, built, file.read_bytes()) == (55, True, whole)


def test_an_unwritable_cache_still_solves(empty_cache):
    (empty_cache / "puzzles").write_text("a file where the folder should be")
    assert solve_afresh()[0].cost == 55


def test_an_interrupted_build_leaves_nothing_half_made(empty_cache):
    def interrupt(task, done, total):
        if task == BUILDING and total / 2 < done < total:
            raise KeyboardInterrupt

    with watch_progress(interrupt), pytest.raises(KeyboardInterrupt):
        PUZZLE.prepare()
    assert not file_of(layout_of(PUZZLE)).exists()
    assert PUZZLE.solve(HARD).cost == 55


def test_the_time_limit_covers_waiting_for_another_builder(empty_cache):
    (empty_cache / "puzzles").mkdir()
    with FileLock(file_of(layout_of(PUZZLE)).with_suffix(".lock")):
        result = PUZZLE.solve(HARD, heuristic="pattern_database", time_limit=0.05)
    assert result.reason == "time_limit"


def test_of_two_processes_only_one_builds(tmp_path):
    script = f"""
import vereda
tasks = set()
with vereda.watch_progress(lambda task, done, total: tasks.add(task)):
    print(vereda.SlidingPuzzle(2, 5).solve({HARD}).cost, {BUILDING!r} in tasks)
"""
    kernels = str(cache_folder(os.environ.get("NUMBA_CACHE_DIR")))
    environment = {**os.environ, "VEREDA_CACHE_DIR": str(tmp_path), "NUMBA_CACHE_DIR": kernels}
    command = [sys.executable, "-c", script]
    runs = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    printed = sorted(run.communicate()[0].decode().strip() for run in runs)
    assert printed == ["55.0 False", "55.0 True"]

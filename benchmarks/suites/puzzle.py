"""Korf's fifteen-puzzles: building the databases, all 100, and one against `slidingpuzzle`."""

import numpy as np
import slidingpuzzle

from benchmarks.harness import Bench, each, race, seconds, show
from vereda.puzzle.database_cache import build_tables, file_of
from vereda.puzzle.effort import Effort
from vereda.puzzle.frame import Board, Frame
from vereda.puzzle.patterns import layout_and_views
from vereda.puzzle.puzzle import SlidingPuzzle

RACED_INSTANCE = 12


def run(bench: Bench) -> None:
    instances = _read_instances(bench)
    puzzle = SlidingPuzzle(4, 4)
    puzzle.solve(instances[0][0])  # loads the databases and the compiled search
    _databases(SlidingPuzzle(3, 4) if bench.quick else puzzle)
    _all_instances(puzzle, instances[:3] if bench.quick else instances)
    if bench.quick:
        _against_peer(bench, puzzle, puzzle.shuffled(0, moves=16), "An easy board")
    else:
        board, _ = instances[RACED_INSTANCE - 1]
        _against_peer(bench, puzzle, board, f"Korf's instance {RACED_INSTANCE}")


def _read_instances(bench: Bench) -> list[tuple[Board, int]]:
    """Turned half round and renumbered, because the peer's one goal has the blank last."""
    rows = np.loadtxt(bench.data / "puzzle" / "korf100.txt", dtype=int).tolist()
    return [(tuple(-tile % 16 for tile in reversed(row[1:17])), row[17]) for row in rows]


def _databases(puzzle: SlidingPuzzle) -> None:
    layout, _ = layout_and_views(Frame(puzzle.rows, puzzle.cols, puzzle.goal))
    puzzle.prepare()
    build_tables(layout_and_views(Frame(2, 2, (1, 2, 3, 0)))[0], Effort())  # compiles the builder
    row = [
        f"{puzzle.rows} x {puzzle.cols}",
        seconds(lambda: build_tables(layout, Effort())),
        sum(layout.table_sizes) / 1e6,
        file_of(layout).stat().st_size / 1e6,
    ]
    show("Pattern databases", ["Puzzle", "Build (s)", "Memory (MB)", "Disk (MB)"], [row])


def _all_instances(puzzle: SlidingPuzzle, instances: list[tuple[Board, int]]) -> None:
    results = [puzzle.solve(board) for board, _ in instances]
    if [result.cost for result in results] != [length for _, length in instances]:
        raise AssertionError("a solution differs from its published length")
    times = [result.seconds for result in results]
    row = [len(results), sum(result.generated for result in results), sum(times), max(times)]
    show("Korf's instances", ["Solved", "Generated", "Total (s)", "Slowest (s)"], [row])


def _against_peer(bench: Bench, puzzle: SlidingPuzzle, board: Board, title: str) -> None:
    ours = puzzle.solve(board)
    our_seconds = race({"vereda": each(puzzle.solve, [(board,)] * 10)})["vereda"]
    answers = []
    peer_board = np.reshape(board, (4, 4))
    peer_seconds = seconds(lambda: answers.append(slidingpuzzle.search(peer_board, "a*")))
    rows = [
        ("Vereda", int(ours.cost), ours.generated, our_seconds * 1000),
        ("slidingpuzzle A*", len(answers[0].solution), answers[0].generated, peer_seconds * 1000),
    ]
    show(title, ["Solver", "Moves", "Generated", "Time (ms)"], rows)
    if not bench.quick:
        bench.target(f"{title} against slidingpuzzle's A*", peer_seconds / our_seconds, 1000)

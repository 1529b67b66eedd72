"""A robot that assumes unseen ground is open, and plans again whenever it sees a new wall."""

import math
import time
from statistics import median

import numpy as np

import vereda
from benchmarks.harness import Bench, show

TRIPS = 20
SENSOR_RANGE = 10  # cells, in a square round the robot; it sees through walls
MAPS = {"brc202d": "movingai/brc202d.map", "warehouse": "ros/warehouse.yaml"}


def run(bench: Bench) -> None:
    vereda.warm_up(everything=True)
    rows = []
    for name, file in list(MAPS.items())[bench.quick :]:
        truth = vereda.read_grid(bench.data / file)
        trips = [
            _drive(truth.walls, *ends) for ends in _long_trips(truth, 1 if bench.quick else TRIPS)
        ]
        totals = {}
        for planner in ("D* Lite", "A* afresh"):
            times, counts = zip(*(plan for trip in trips for plan in trip[planner]), strict=True)
            row = [median(times) * 1e6, sum(times), int(median(counts)), sum(counts)]
            rows.append([name, planner, len(times), *row])
            totals[planner] = sum(counts)
        bench.target(f"{name}: A* / D* Lite expansions", totals["A* afresh"] / totals["D* Lite"], 1)
    header = [
        "Map",
        "Planner",
        "Plans",
        "Median µs",
        "Total s",
        "Median expanded",
        "Total expanded",
    ]
    show(f"Replanning, sensor range {SENSOR_RANGE} cells", header, rows)


def _long_trips(truth, count):
    """Seeded pairs that lie at least half the map's longer side apart."""
    rng, cells, trips = np.random.default_rng(0), np.argwhere(~truth.walls), []
    while len(trips) < count:
        start, goal = map(tuple, rng.choice(cells, 2).tolist())
        if math.dist(start, goal) >= max(truth.shape) / 2 and truth.find_path(start, goal):
            trips.append((start, goal))
    return trips


def _drive(walls, position, goal):
    """Both planners answer at each discovery, on the same map; the robot follows D* Lite."""
    known, is_known = vereda.Grid.from_walls(np.zeros_like(walls)), np.zeros_like(walls)
    planner = known.replanner(position, goal)
    planners = {
        "D* Lite": planner.plan,
        "A* afresh": lambda: known.find_path(planner.position, goal, algorithm="astar"),
    }
    plans, ahead = {name: [] for name in planners}, None
    while position != goal:
        top, left = (max(at - SENSOR_RANGE, 0) for at in position)
        view = np.s_[top : position[0] + SENSOR_RANGE + 1, left : position[1] + SENSOR_RANGE + 1]
        found = np.argwhere(walls[view] & ~is_known[view]) + np.array([top, left])
        is_known[view] = True
        if len(found) or ahead is None:
            known.update(dict.fromkeys(map(tuple, found.tolist()), math.inf))
            planner.move_to(position)
            results = []
            for name, plan in planners.items():
                began = time.perf_counter()
                results.append(plan())
                plans[name].append((time.perf_counter() - began, results[-1].expanded))
            assert math.isclose(results[0].cost, results[1].cost)
            ahead = map(tuple, results[0].path[1:])
        position = next(ahead)
    return plans

"""From the states that a search found to the roads that they stand for."""

import math

import numpy as np

from vereda.kernels.jit import allocating_kernel, inline
from vereda.roads.arrays import Floats, Ints
from vereda.roads.streets import Streets
from vereda.roads.turns import Turns

Spot = tuple[int, float, float]
"""An end of the route: its lane, its mark (-1 on a junction), and its metres along the lane."""


@allocating_kernel
def follow(
    streets: Streets, turns: Turns, by_time: bool, states: Ints, start: Spot, goal: Spot
) -> tuple[Ints, Floats, Ints, Floats]:
    """The nodes passed and their positions; each street's name, and its metres and seconds.

    With no states, the route stays on the start's lane.
    """
    lanes = np.full(len(states) + 1, goal[0])
    lanes[0] = start[0]
    for step in range(1, len(states)):
        lanes[step] = _cheapest_lane(streets, turns, by_time, states[step - 1], states[step])
    points = _points_passed(streets, lanes, start[1], goal[1])

    names, totals = np.empty(len(lanes), np.int64), np.zeros((len(lanes), 2))
    count = 0
    for step, lane in enumerate(lanes):
        name = streets.name[lane >> 1]
        if count == 0 or name != names[count - 1]:
            names[count] = name
            count += 1
        metres = goal[2] if step == len(lanes) - 1 else streets.length[lane >> 1]
        if step == 0:
            metres -= start[2]
        else:
            totals[count - 1, 1] += streets.delay[streets.origin[lane]]
        totals[count - 1, 0] += metres
        totals[count - 1, 1] += metres / streets.speed[lane]

    nodes, positions = np.empty(len(points), np.int64), np.empty((len(points), 2))
    for index, point in enumerate(points):
        nodes[index] = streets.node[point]
        positions[index, 0] = streets.position[point, 0]
        positions[index, 1] = streets.position[point, 1]
    return nodes, positions, names[:count], totals[:count]


@inline
def _cheapest_lane(streets: Streets, turns: Turns, by_time: bool, tail: int, head: int) -> int:
    best, best_lane = math.inf, 0
    for move in range(turns.first_move[tail], turns.first_move[tail + 1]):
        lane = turns.move_lane[move]
        cost = streets.length[lane >> 1] / (streets.speed[lane] if by_time else 1.0)
        if turns.move_head[move] == head and cost < best:
            best, best_lane = cost, lane
    return best_lane


@allocating_kernel
def _points_passed(streets: Streets, lanes: Ints, start_mark: float, goal_mark: float) -> Ints:
    room = 0
    for lane in lanes:
        room += streets.first_point[(lane >> 1) + 1] - streets.first_point[lane >> 1]
    points = np.empty(room, np.int64)
    count = 0
    for step, lane in enumerate(lanes):
        low, high = streets.first_point[lane >> 1], streets.first_point[(lane >> 1) + 1] - 1
        first, direction = (high, -1) if lane & 1 else (low, 1)
        # A lane's first point was the last of the lane before.
        for index in range(min(step, 1), high - low + 1):
            point = first + direction * index
            if step == len(lanes) - 1 and goal_mark >= 0 and (point - goal_mark) * direction > 0:
                break
            if step > 0 or start_mark < 0 or (point - start_mark) * direction >= 0:
                points[count] = point
                count += 1
    return points[:count]

"""From the states that a search found to the roads that they stand for."""

import math

import numpy as np

from vereda.kernels.jit import allocating_kernel, inline
from vereda.roads.arrays import Floats, Ints
from vereda.roads.network import Streets, Turns

Spot = tuple[int, float, float]
"""An end of the route: its lane, its mark (-1 on a junction), and its metres along the lane."""


@allocating_kernel
def unpack_route(
    streets: Streets, turns: Turns, by_time: bool, states: Ints, start: Spot, goal: Spot
) -> tuple[Ints, Floats, Ints, Floats]:
    """The nodes passed and their positions; each street's name, and its metres and seconds.

    With no states, the route stays on the start's lane.
    """
    lanes, delays = np.full(len(states) + 1, goal[0]), np.zeros(len(states) + 1)
    lanes[0] = start[0]
    for step, tail in enumerate(states, 1):
        head = states[step] if step < len(states) else -1
        lanes[step], delays[step] = _cheapest_move(streets, turns, by_time, tail, head, goal[0])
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
        totals[count - 1, 0] += metres
        totals[count - 1, 1] += delays[step] + metres / streets.speed[lane]

    nodes, positions = np.empty(len(points), np.int64), np.empty((len(points), 2))
    for index, point in enumerate(points):
        nodes[index] = streets.node[point]
        positions[index, 0] = streets.position[point, 0]
        positions[index, 1] = streets.position[point, 1]
    return nodes, positions, names[:count], totals[:count]


@inline
def _cheapest_move(
    streets: Streets, turns: Turns, by_time: bool, tail: int, head: int, goal_lane: int
) -> tuple[int, float]:
    """Its lane and its delay. With no `head`, the move into the goal's lane."""
    best, best_lane, best_delay = math.inf, goal_lane, 0.0
    for move in range(turns.first_move[tail], turns.first_move[tail + 1]):
        lane, delay = turns.move_lane[move], turns.move_delay[move]
        metres = streets.length[lane >> 1]
        cost = metres / streets.speed[lane] + delay if by_time else metres
        if (lane == goal_lane if head < 0 else turns.move_head[move] == head) and cost < best:
            best, best_lane, best_delay = cost, lane, delay
    return best_lane, best_delay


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

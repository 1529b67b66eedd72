"""The graph that is searched, which holds legal moves only.

A *state* is the end of a lane, with what the driver must remember there: how much of a
restriction was just driven, and whether the trip has entered roads that it may not leave again.
A *move* turns into a lane and drives to its end. Since the rules are in the graph, every
algorithm, the hierarchy, matrices and isochrones obey them alike.
"""

from typing import NamedTuple

import numpy as np

from vereda.roads.arrays import Flags, Ints, group_starts, spread
from vereda.roads.restrictions import TurnRules
from vereda.roads.streets import Streets, Survey, start_points
from vereda.roads.zones import access_depths


class Turns(NamedTuple):
    point: Ints  # by state: where it is
    state_after: Ints  # by lane: the state at its end, for a trip that starts on it
    state_after_entry: Ints  # by lane: the same, for a trip that starts at its junction
    is_entrance: Flags  # by lane: it leads from the public roads into local ones
    first_move: Ints  # by state, and one more
    move_tail: Ints
    move_head: Ints
    move_lane: Ints
    move_is_arriving: Flags  # by move: the trip may not come out again
    first_entry: Ints  # by lane, and one more: its range of `entries`
    entries: Ints  # the moves, in order of lane


class _Moves(NamedTuple):
    """States below the number of lanes are those lanes, with nothing else to remember."""

    lane: Ints  # by state
    tails: Ints
    heads: Ints


def build_turns(
    streets: Streets, survey: Survey, rules: TurnRules, u_turns_anywhere: bool
) -> Turns:
    moves = _obey(rules, _possible_moves(streets, survey, u_turns_anywhere))
    depth, barrier_depth = access_depths(streets, survey)
    tails, heads = _keep_out_through_traffic(moves, streets, survey, depth, barrier_depth)

    # The second half of the states repeats the first, for trips that are arriving.
    half, lanes = len(moves.lane), np.arange(len(streets.speed))
    lane, is_arriving = np.tile(moves.lane, 2), np.arange(2 * half) >= half
    exists = (streets.speed[lane] > 0) & (~is_arriving | (depth[lane // 2] > 0))
    identity = np.arange(2 * half)
    if u_turns_anywhere:
        # With no rule to mind, the lane that one came by makes no difference, so walkers get
        # one state for each junction.
        is_free = np.tile(~np.isin(np.arange(half), [r[0] for r in rules.runs]), 2)
        is_free &= identity % half < len(lanes)
        place = streets.origin[lane ^ 1] * (depth.max() + 1) + depth[lane // 2]
        identity = np.where(is_free, 2 * half + 2 * place + is_arriving, identity)
    _, firsts, numbers = np.unique(identity[exists], return_index=True, return_inverse=True)
    state = np.zeros(2 * half, np.int64)
    state[exists] = numbers

    kept = np.unique(state[tails] * len(lanes) + lane[heads], return_index=True)[1]
    move_tail, move_lane = state[tails[kept]], lane[heads[kept]]
    is_entrance = _entrances(streets, survey, depth)
    return Turns(
        point=start_points(streets)[lane[exists][firsts] ^ 1],
        state_after=state[lanes],
        state_after_entry=state[lanes + half * is_entrance],
        is_entrance=is_entrance,
        first_move=group_starts(move_tail, len(firsts)),
        move_tail=move_tail,
        move_head=state[heads[kept]],
        move_lane=move_lane,
        move_is_arriving=is_arriving[heads[kept]],
        first_entry=group_starts(move_lane, len(lanes)),
        entries=np.argsort(move_lane, kind="stable"),
    )


def lane_turns(streets: Streets, turns: Turns) -> tuple[Ints, Ints]:
    """Each lane with each lane that a trip starting on it may turn into."""
    lanes = np.flatnonzero(streets.speed > 0)
    states = turns.state_after[lanes]
    owners, moves = spread(turns.first_move[states], turns.first_move[states + 1])
    return lanes[owners], turns.move_lane[moves]


def _possible_moves(streets: Streets, survey: Survey, u_turns_anywhere: bool) -> _Moves:
    """Every turn that one-way rules, barriers and the rule on U-turns leave, in order of tail."""
    lanes = np.arange(len(streets.speed))
    end = streets.origin[lanes ^ 1]
    passing = np.flatnonzero((streets.speed > 0) & np.isfinite(streets.delay[end]))
    owners, slots = spread(streets.first_exit[end[passing]], streets.first_exit[end[passing] + 1])
    tails, heads = passing[owners], streets.exits[slots]
    is_kept = streets.speed[heads] > 0
    if not u_turns_anywhere:
        # Compared by node, since a way may be mapped twice.
        second_node = streets.node[start_points(streets) + np.where(lanes & 1, -1, 1)]
        turns_back = second_node[heads] == second_node[tails ^ 1]
        goes_on = survey.is_cut[end]
        goes_on[tails[is_kept & ~turns_back]] = True
        is_kept &= ~(turns_back & goes_on[tails])
    return _Moves(lanes, tails[is_kept], heads[is_kept])


def _obey(rules: TurnRules, moves: _Moves) -> _Moves:
    """Add a state for each step along via ways, and drop the moves that break a restriction."""
    lane_count = len(moves.lane)
    long_runs = [run for run in rules.runs if len(run) > 1]
    states = {run: lane_count + index for index, run in enumerate(long_runs)}
    first = group_starts(moves.tails, lane_count)
    ruled = []
    for run in rules.runs:
        for lane in moves.heads[first[run[-1]] : first[run[-1] + 1]].tolist():
            if (after := rules.after(run, lane)) is not None:
                ruled.append((states.get(run, run[0]), states.get(after, lane)))
    tails, heads = np.array(ruled, np.int64).reshape(-1, 2).T
    is_free = ~np.isin(moves.tails, [run[0] for run in rules.runs])
    return _Moves(
        np.append(moves.lane, np.array([run[-1] for run in long_runs], np.int64)),
        np.append(moves.tails[is_free], tails),
        np.append(moves.heads[is_free], heads),
    )


def _keep_out_through_traffic(
    moves: _Moves, streets: Streets, survey: Survey, depth: Ints, barrier_depth: Ints
) -> tuple[Ints, Ints]:
    """The moves between two copies of the states. Going deeper leads into the second copy,
    and nothing leads out of that."""
    from_lane, to_lane = moves.lane[moves.tails], moves.lane[moves.heads]
    junction = streets.origin[to_lane]
    before, after = depth[from_lane // 2], depth[to_lane // 2]
    between = np.where(survey.is_local_barrier[junction], barrier_depth[junction], before)
    is_open = streets.speed[from_lane] > 0
    leaving = is_open & ~((before < between) & (between > after))
    arriving = is_open & (before > 0) & (before <= between) & (between <= after)
    goes_deeper = (before < between) | (between < after)
    half = len(moves.lane)
    return (
        np.append(moves.tails[leaving], moves.tails[arriving] + half),
        np.append((moves.heads + half * goes_deeper)[leaving], moves.heads[arriving] + half),
    )


def _entrances(streets: Streets, survey: Survey, depth: Ints) -> Flags:
    """A junction with a public road is itself public: being there gives no right to cut through."""
    lane_depth, is_local = np.repeat(depth, 2), np.repeat(survey.is_local, 2)
    public_depth = np.full(len(streets.delay), depth.max())
    np.minimum.at(public_depth, streets.origin[~is_local], lane_depth[~is_local])
    is_deeper = lane_depth > public_depth[streets.origin]
    return np.asarray(is_local & is_deeper & ~survey.is_local_barrier[streets.origin])

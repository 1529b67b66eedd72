"""A planning problem: four walkers, one torch, and a bridge that bears two at a time.

The torch goes with every crossing, and a pair walks at the slower one's pace.
"""

from itertools import combinations, pairwise
from typing import NamedTuple

import vereda

MINUTES = {"runner": 1, "hiker": 2, "porter": 5, "mule": 10}
EVERYONE = frozenset(MINUTES)


class State(NamedTuple):
    waiting: frozenset[str]
    torch_is_across: bool


def crossings(state):
    # Sorted, because the order of a set of strings, and so the plan, would vary from run to run.
    with_torch = sorted(EVERYONE - state.waiting if state.torch_is_across else state.waiting)
    for party in (*combinations(with_torch, 1), *combinations(with_torch, 2)):
        after = State(state.waiting.symmetric_difference(party), not state.torch_is_across)
        yield after, max(MINUTES[walker] for walker in party)


def slowest_waiting(state):
    return max((MINUTES[walker] for walker in state.waiting), default=0)


result = vereda.find_path(
    State(EVERYONE, torch_is_across=False),
    None,
    crossings,
    is_goal=lambda state: not state.waiting,
    heuristic=slowest_waiting,
)
for before, after in pairwise(result.path):
    party = " and ".join(sorted(before.waiting ^ after.waiting))
    print("over:" if after.torch_is_across else "back:", party)
print(f"{result.cost:g} minutes")

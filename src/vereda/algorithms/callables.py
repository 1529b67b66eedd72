"""The caller's functions, with checks on what they return."""

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from numbers import Number
from types import FunctionType
from typing import Any

from vereda.core.errors import InputError
from vereda.core.options import Heuristic
from vereda.core.problem import Problem, Successors

NOT_A_NUMBER = (TypeError, ValueError, ArithmeticError)

_brief = reprlib.Repr()
_brief.maxtuple = _brief.maxlist = 16
_brief.maxstring = _brief.maxother = 80
show = _brief.repr


def require_hashable(name: str, state: object) -> None:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"{name} is {show(state)}, which is not hashable. "
            "Make states of tuples, strings, numbers or frozensets, not lists, sets or arrays."
        ) from None


def require_function(name: str, value: object) -> None:
    if not callable(value):
        raise InputError(f"{name}={show(value)} must be a function that takes a state.")
    if isinstance(value, FunctionType):  # inspect.signature would cost more than a short search
        code = value.__code__
        required = code.co_varnames[: code.co_argcount - len(value.__defaults__ or ())]
        if len(required) > 1:
            rest = ", ".join(required[1:])
            raise InputError(
                f"{name} takes ({', '.join(required)}), but is called with one state. "
                f"Wrap it: {name}=lambda state: your_function(state, {rest})."
            )


def goal_test(problem: Problem) -> Callable[[Any], bool]:
    return {problem.goal}.__contains__ if problem.is_goal is None else problem.is_goal


def checked_steps(
    neighbours: Successors, state: Any, name: str = "successors"
) -> Iterator[tuple[Any, float]]:
    """`neighbours(state)`, with costs as floats. A step of infinite cost is no step."""
    steps = neighbours(state)
    if isinstance(steps, dict | str) or not isinstance(steps, Iterable):
        advice = "Return its .items()." if isinstance(steps, dict) else "Return [] for none."
        raise InputError(
            f"{name}({show(state)}) returned {show(steps)}, not (state, cost) pairs. {advice}"
        )
    for step in steps:
        try:
            neighbour, cost = step
            hash(neighbour)
            cost = float(cost) if cost >= 0 else math.nan
        except NOT_A_NUMBER:
            cost = math.nan
        if cost < math.inf:
            yield neighbour, cost
        elif math.isnan(cost):
            raise _bad_step(name, state, step)


def _bad_step(name: str, state: Any, step: Any) -> InputError:
    where = f"{name}({show(state)})"
    if not isinstance(step, tuple | list) or len(step) != 2:
        return InputError(f"{where} gave {show(step)}. It must give (state, cost) pairs.")
    require_hashable(f"A state from {where}", step[0])
    return InputError(
        f"{where} gave the cost {show(step[1])} for {show(step[0])}. "
        "It must give (state, cost) pairs, and each cost must be a number, 0 or more."
    )


def blame_missing_costs(problem: Problem, error: Exception) -> None:
    """A bare (row, col) passes for (state, cost), and only fails later in the caller's code."""
    start = problem.start
    if not (isinstance(start, tuple) and len(start) == 2 and isinstance(start[0], Number)):
        return
    first = None
    with suppress(*NOT_A_NUMBER, StopIteration):
        first, _ = step = next(iter(problem.successors(start)))
    if isinstance(first, Number):
        raise InputError(
            f"successors({show(start)}) gave {show(step)}, which looks like a state with "
            f"no cost. It must give (state, cost) pairs, such as ({show(step)}, 1)."
        ) from error


def checked_estimate(value: Any, state: Any, name: str = "heuristic") -> float:
    try:
        if value >= -math.inf:
            return float(value)
    except NOT_A_NUMBER:
        pass
    raise InputError(f"{name}({show(state)}) returned {show(value)}. It must return a number.")


def lower_bound(
    heuristic: Heuristic | None, is_end: Callable[[Any], bool], name: str = "heuristic"
) -> Heuristic:
    """`heuristic` as a bound on a cost: a float, never negative, and infinite at a dead end."""
    if heuristic is None:
        return lambda state: 0.0
    inf = math.inf

    def estimate(state: Any) -> float:
        value = heuristic(state)
        if type(value) is not float or value != value:
            value = checked_estimate(value, state, name)
        if value == inf and is_end(state):
            raise InputError(f"{name}({show(state)}) returned inf where the search ends. Return 0.")
        # A negative estimate at a goal would let a dear path jump the queue.
        return value if value > 0.0 else 0.0

    return estimate

"""How far a search may go, and the reason that it gives when it has gone that far."""

from typing import Final

NO_LIMIT: Final = 1 << 62
"""More expansions than any search makes, as a number that kernels can add to."""

COST_TOLERANCE: Final = 1e-11
"""Sums of the same costs in another order differ in their last bits."""

OVER_COST_LIMIT: Final = "max_cost"


class Budget:
    """
    Attributes:
        cost_limit: the dearest path to accept: `max_cost` with room for rounding, or `inf`.
        max_expansions: stop after expanding this many states.
        time_limit: stop after this many seconds.
    """

    cost_limit: float
    max_expansions: int
    time_limit: float

    def spent(self, expanded: int, seconds: float) -> str | None:
        """The option that stops a search which has done this much, if any does."""
        if expanded >= self.max_expansions:
            return "max_expansions"
        return "time_limit" if seconds >= self.time_limit else None


def cost_limit_for(max_cost: float) -> float:
    return max_cost * (1 + COST_TOLERANCE)

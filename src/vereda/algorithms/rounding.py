"""Telling a real difference in cost from the noise of floating-point sums."""

STEP_NOISE = 1e-15
"""The relative error that one more step can add to g + h: a few units in the last place."""

SUM_NOISE = 1e-13
"""The relative difference between two sums of the same steps in another order."""


def slack(cost: float, noise: float = SUM_NOISE) -> float:
    """How far from `cost` another may lie and still be equal. Whole numbers always differ."""
    return min(abs(cost) * noise, 0.5) if type(cost) is float else 0


def is_cheaper(cost: float, than: float, noise: float = SUM_NOISE) -> bool:
    return than - cost > slack(than if type(than) is float else cost, noise)

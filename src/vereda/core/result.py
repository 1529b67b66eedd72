"""What every search returns."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from vereda.core.trace import Event


class Status(StrEnum):
    FOUND = "found"
    UNREACHABLE = "unreachable"
    PARTIAL = "partial"
    STOPPED = "stopped"


class Guarantee(StrEnum):
    OPTIMAL = "optimal"
    BOUNDED = "bounded"
    NONE = "none"


class Result:
    """A path, or the reason why there is none. Truthy when the goal was found.

    Attributes:
        status: `found`, `unreachable` (proven), `partial` (ends at the closest point)
            or `stopped` (cut off).
        cost: of `path`; `inf` if there is none.
        algorithm: the one that ran.
        expanded: states taken from the open list, the goal included.
        generated: states put on it, the start included.
        bound: `cost` is at most this many times the optimum; `inf` if nothing is promised.
        assumes: what the guarantee needs of the caller's own heuristic:
            `admissible`, `consistent` or None.
        reason: the option that stopped the search, such as `max_expansions`.
        trace: the search's events, if it ran with `trace=True`.
    """

    def __init__(
        self,
        status: Status,
        path: Any,
        cost: float,
        algorithm: str,
        expanded: int = 0,
        generated: int = 0,
        seconds: float = 0.0,
        bound: float = 1.0,
        assumes: str | None = None,
        reason: str | None = None,
        trace: Sequence[Event] | None = None,
    ) -> None:
        self.status = status
        self._path = path
        self.cost = cost
        self.algorithm = algorithm
        self.expanded = expanded
        self.generated = generated
        self.seconds = seconds
        self.bound = bound if reason is None else math.inf
        self.assumes = assumes
        self.reason = reason
        self.trace = trace

    @classmethod
    def like(cls, other: "Result", path: Any) -> Any:
        """`other` as this class, with its path in a domain's own terms."""
        result = cls.__new__(cls)
        vars(result).update(vars(other), _path=path)
        return result

    @property
    def path(self) -> Any:
        """Every state from start to end, both included; empty if there is none."""
        return self._path

    @property
    def guarantee(self) -> Guarantee:
        """`optimal`, `bounded` (within `bound` times the optimum) or `none`."""
        if self.bound == 1:
            return Guarantee.OPTIMAL
        return Guarantee.BOUNDED if self.bound < math.inf else Guarantee.NONE

    def to_dict(self) -> dict[str, Any]:
        """The fields as strict JSON has them: None stands for an infinite cost or bound."""
        return {
            "status": self.status.value,
            "cost": self.cost if self.cost < math.inf else None,
            "guarantee": self.guarantee.value,
            "bound": self.bound if self.bound < math.inf else None,
            "assumes": self.assumes,
            "reason": self.reason,
            "algorithm": self.algorithm,
            "expanded": self.expanded,
            "generated": self.generated,
            "seconds": self.seconds,
            "path": list(self.path),
        }

    def __bool__(self) -> bool:
        return self.status is Status.FOUND

    def __repr__(self) -> str:
        outcome = f"{self.status} by {self.reason}" if self.reason else self.status
        return (
            f"<{type(self).__name__} {outcome}: cost={self.cost:g}, guarantee={self.guarantee}, "
            f"algorithm={self.algorithm}, expanded={self.expanded}>"
        )

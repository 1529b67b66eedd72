"""Portals as kernels read them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vereda.kernels.arrays import Array, first_at_least, record, unsigned

PortalCosts = Mapping[tuple[int, int], float]
"""By the indices of an entry and an exit."""

_PORTAL = record(entry="i8", exit="i8", cost="f8")
_FLAGS_A_PORTAL = 16


class Portals(NamedTuple):
    """
    Attributes:
        table: sorted by entry.
        may_enter: a flag for the low bits of each entry, which spares most cells a search of it.
    """

    table: Array
    may_enter: Array

    def first_from(self, cell: int) -> int:
        """The position of the first portal from `cell`. If it has none, the entry is another's."""
        if not self.may_enter[unsigned(cell & (len(self.may_enter) - 1))]:
            return len(self.table)
        return first_at_least(self.table["entry"], cell)


NO_PORTALS = Portals(np.empty(0, _PORTAL), np.zeros(1, bool))


def listed_portals(costs: PortalCosts, is_backward: bool) -> Portals:
    """Backward, each leads from its exit to its entry."""
    ends, table = np.array(list(costs)), np.empty(len(costs), _PORTAL)
    table["entry"], table["exit"] = ends.T[::-1] if is_backward else ends.T
    table["cost"] = list(costs.values())
    may_enter = np.zeros(1 << (_FLAGS_A_PORTAL * len(table)).bit_length(), bool)
    may_enter[table["entry"] & (len(may_enter) - 1)] = True
    return Portals(table[np.lexsort((table["exit"], table["entry"]))], may_enter)

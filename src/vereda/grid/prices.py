"""What steps cost on a map as it stands: the spaces to search, and the heuristics that fit them."""

import functools
import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from vereda.core.checks import one_of
from vereda.core.options import COST_TOLERANCE
from vereda.grid.heuristics import HEURISTICS, Metric, open_ground
from vereda.grid.moves import Moves
from vereda.grid.rules import COL_STEPS, ROW_STEPS, Rules, StepCosts, per_move
from vereda.grid.spaces import Cells, WithPortals, offered_moves
from vereda.kernels.arrays import Array

# With steps cut to this many bits, sums of up to 32,768 of them are exact. Paths of equal cost then
# tie exactly, whatever their order of steps. Reported costs use the uncut steps.
_STEP_BITS = 38

_NO_TERRAIN = np.empty(0)


def cut(cost: float) -> float:
    fraction, exponent = math.frexp(cost)
    return math.ldexp(math.floor(math.ldexp(fraction, _STEP_BITS)), exponent - _STEP_BITS)


class Prices:
    """
    Attributes:
        cells: the space with cut step costs, for searching.
        exact_cells: the same with the true ones, for pricing a path.
        metric: the default heuristic, which no path without portals can beat.
    """

    def __init__(
        self,
        rules: Rules,
        moves: Moves,
        portals: Mapping[tuple[int, int], float],
        terrain: Array | None,
        cheapest: float,
    ) -> None:
        self.rules, self._moves, self.portals = rules, moves, dict(portals)
        self.cheapest, self.is_uniform, self.has_bars = cheapest, terrain is None, moves.has_bars
        self._terrain = _NO_TERRAIN if terrain is None else terrain
        folded, left_over = (cheapest, 1.0) if terrain is None else (1.0, cheapest)
        self._exact_steps = exact_steps = _scaled(rules.step_costs, folded)
        self._steps = (cut(exact_steps[0]), cut(exact_steps[1]), cut(exact_steps[2]))
        self._left_share = 0.5 if rules.terrain == "mean" else 0.0
        self.cells = self._cells(moves.forward, self._steps, self._left_share)
        self.exact_cells = self._cells(moves.forward, exact_steps, self._left_share)
        self.least_steps = _scaled(self._steps, left_over)
        self.metric = open_ground(rules, self.least_steps)
        self.key_span = max(self.least_steps) * 16
        self._spaces: dict[tuple[bool, bool], Cells | WithPortals] = {}
        self.fan_out = 8 + _most_at_one_cell(portals)

    def space(self, backward: bool = False, is_exact: bool = False) -> Cells | WithPortals:
        """A backward space leads from each cell to those that can step into it."""
        key = (backward, is_exact)
        if key not in self._spaces:
            moves = self._moves.backward if backward else self._moves.forward
            left_share = 1 - self._left_share if backward else self._left_share
            cells = self._cells(moves, self._exact_steps if is_exact else self._steps, left_share)
            portals = self.reversed_portals if backward else self.portals
            self._spaces[key] = self._with_portals(cells, portals)
        return self._spaces[key]

    @functools.cached_property
    def reversed_portals(self) -> dict[tuple[int, int], float]:
        return {(exit_, entry): cost for (entry, exit_), cost in self.portals.items()}

    @functools.cached_property
    def counting_steps(self) -> Cells | WithPortals:
        """Every step costs 1, which makes Dijkstra's search breadth-first."""
        cells = self._cells(self._moves.forward, (1.0, 1.0, 1.0), 0.0, is_flat=True)
        return self._with_portals(cells, dict.fromkeys(self.portals, 1.0))

    @property
    def are_steps_alike(self) -> bool:
        steps = self.least_steps[: 2 if self.rules.moves == 4 else 3]
        return self.is_uniform and len({*steps, *self.portals.values()}) == 1

    @functools.cached_property
    def obstacle_to_jumps(self) -> str | None:
        """Why Jump Point Search would be wrong here, if it would."""
        rules = self.rules
        horizontal, vertical, diagonal = rules.step_costs
        needs = {
            "all open cells to cost the same": self.is_uniform,
            "8 moves": rules.moves == 8,
            "corner_cutting='never'": rules.corner_cutting == "never",
            "a diagonal step that costs more than either straight one and less than both": (
                max(horizontal, vertical) < diagonal < horizontal + vertical
            ),
            "a map without thin walls, one-way steps or portals": not (
                self.has_bars or self.portals
            ),
        }
        return next((need for need, is_met in needs.items() if not is_met), None)

    def named_metric(self, name: str) -> Metric:
        return HEURISTICS[one_of("heuristic", name, HEURISTICS)](cut(math.sqrt(2)))

    def overestimate(self, metric: Metric) -> float:
        """The greatest factor by which `metric` can exceed the cost of a step, or 1."""
        least = per_move(self.least_steps)
        factors = [
            metric.between(parity, parity, parity + ROW_STEPS[move], parity + COL_STEPS[move])
            / least[move]
            for parity in (0, 1)
            for move in self.rules.moves_at(parity, parity)
        ]
        width = int(self._moves.offsets[4])
        factors += [
            metric.between(*divmod(entry - width - 1, width), *divmod(exit_ - width - 1, width))
            / cost
            for (entry, exit_), cost in self.portals.items()
        ]
        return max(factors) if max(factors) > 1 + COST_TOLERANCE else 1.0

    def _cells(
        self, moves: Array, steps: StepCosts, left_share: float, is_flat: bool = False
    ) -> Cells:
        terrain = _NO_TERRAIN if is_flat else self._terrain
        offered = offered_moves(per_move(steps), len(terrain) == 0, left_share)
        step_costs = np.array(per_move(steps))
        return Cells(moves, self._moves.offsets, step_costs, terrain, left_share, offered)

    def _with_portals(
        self, cells: Cells, portals: Mapping[tuple[int, int], float]
    ) -> Cells | WithPortals:
        if not portals:
            return cells
        ends = sorted(portals)
        entries, exits = np.array(ends).T.copy()
        costs = np.array([portals[pair] for pair in ends])
        return WithPortals(cells, self._moves.is_open, entries, exits, costs)


def _scaled(steps: StepCosts, factor: float) -> StepCosts:
    return steps[0] * factor, steps[1] * factor, steps[2] * factor


def _most_at_one_cell(portals: Mapping[tuple[int, int], float]) -> int:
    return max(Counter(cell for ends in portals for cell in ends).values(), default=0)

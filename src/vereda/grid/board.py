"""A grid's map and the ways to change it. `Grid` adds the questions."""

import gc
import math
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack

import numpy as np

from vereda.core.checks import number, whole_number
from vereda.core.errors import InputError
from vereda.core.interrupts import uninterrupted
from vereda.grid import cells, fields
from vereda.grid.bodies import Disc, Follower, Square
from vereda.grid.frame import WorldFrame
from vereda.grid.layout import Layout
from vereda.grid.obstacles import Obstacle, Underlay, footprint, listed
from vereda.grid.query import Locator
from vereda.grid.rules import GREATEST_COST, LEAST_COST, MOVE_OF, Cell, RuleKeywords, Rules
from vereda.kernels.arrays import Array


class Board:
    """
    Attributes:
        start, goal: the ends that the map's file holds, if any. They stand in for missing ones.
        frame: where the grid lies in the world, if it does.
    """

    def __init__(self, costs: Array, rules: Rules, robot: Disc | None = None) -> None:
        """Use `from_walls`, `from_costs` or `from_text`, which check their input."""
        self.start: Cell | None = None
        self.goal: Cell | None = None
        self.frame: WorldFrame | None = None
        self._ground = Layout(costs, rules)
        self._robot = robot
        self._unit_locators: weakref.WeakSet[Locator] = weakref.WeakSet()
        self._inflated = None if robot is None else Follower(self._ground, robot)
        self._layout = self._ground if self._inflated is None else self._inflated.layout
        self._units: dict[int, Follower] = {}
        self._underlay = Underlay(self._ground)

    @classmethod
    def from_walls(cls, walls: Any, **rules: Unpack[RuleKeywords]) -> Self:
        """A grid in which each true or non-zero cell is a wall, and the others cost 1."""
        return cls(cells.read_walls(walls), Rules.checked(**rules))

    @classmethod
    def from_costs(cls, costs: Any, wall: float = math.inf, **rules: Unpack[RuleKeywords]) -> Self:
        """A grid of terrain costs, in which cells that hold `wall` (or `inf`) are walls."""
        return cls(cells.read_costs(costs, wall), Rules.checked(**rules))

    @classmethod
    def from_text(cls, text: str, **rules: Unpack[RuleKeywords]) -> Self:
        """A drawing: `.` costs 1, a digit costs that, `#` is a wall, `S` and `G` are the ends."""
        costs, start, goal = cells.read_text(text)
        board = cls(costs, Rules.checked(**rules))
        board.start, board.goal = start, goal
        return board

    @property
    def shape(self) -> tuple[int, int]:
        return self._layout.rows, self._layout.cols

    @property
    def rules(self) -> Rules:
        return self._layout.rules

    @property
    def costs(self) -> Array:
        """A copy of the cells' costs, with `inf` for walls. To change one, use `update`."""
        return self._layout.costs()

    @property
    def walls(self) -> Array:
        """A new boolean array that is true at the walls."""
        walls: Array = self._layout.unpadded(self._layout.is_open) == 0
        return walls

    @property
    def margin(self) -> Array:
        """A new boolean array that is true at those `walls` that only a robot's radius closes."""
        margin: Array = self._layout.unpadded(self._ground.is_open > self._layout.is_open)
        return margin

    @property
    def portals(self) -> dict[tuple[Cell, Cell], float]:
        cell_at = self._layout.cell_at
        return {(cell_at(a), cell_at(b)): cost for (a, b), cost in self._layout.portals.items()}

    @property
    def barred_steps(self) -> list[tuple[Cell, Cell]]:
        """The steps that thin walls and one-way steps forbid."""
        layout, barred = self._layout, self._layout.moves.barred
        return [
            (layout.cell_at(index), layout.cell_at(index + int(layout.offsets[move])))
            for index in ([] if barred is None else np.flatnonzero(barred).tolist())
            for move in range(8)
            if barred is not None and barred[index] >> move & 1
        ]

    def cost_at(self, point: Any) -> float:
        return self._layout.cost_of(self._locator().index(point))

    def cells_at(self, points: Any, role: str = "point") -> list[Cell]:
        """The distinct cells of a cell, an `XY` or a list of them. `role` names them in errors."""
        locator = self._locator()
        return sorted({locator.cell(point, role) for point in listed(points)})

    def nearest_open(self, point: Any, unit_size: int = 1) -> Cell:
        """`point`'s cell if the unit or robot fits there, and else the nearest where it does.

        From open floor, that is the cheapest to walk to, so it is never behind a wall.
        """
        locator = self._locator(whole_number("unit_size", unit_size, 1))
        with self._ground.lock:
            return fields.nearest_open(self._ground, locator.layout, locator.cell(point, "point"))

    def with_rules(self, **rules: Unpack[RuleKeywords]) -> Self:
        """A separate grid with the same map, and some of the rules changed."""
        return self._copy(self.rules.changed(rules), self._robot)

    def inflated(self, radius: float, clearance: float = 0, clearance_cost: float = 3) -> Self:
        """A separate grid for a round robot. Lengths are metres if there is a frame, else cells.

        It keeps the robot off every wall and the map's edge, also off walls that `update` adds.
        Within `clearance` of touching, cells cost more: `clearance_cost` times at the closest.
        """
        scale = 1.0 if self.frame is None else self.frame.resolution
        widest = float(sum(self.shape))
        robot = Disc(
            min(number("radius", radius) / scale, widest),
            min(number("clearance", clearance) / scale, widest),
            min(number("clearance_cost", clearance_cost, 1), 1e12),
        )
        return self._copy(self.rules, robot)

    def update(self, changes: Mapping[Any, float]) -> None:
        """Set cells' costs, as `{(row, col): cost}`; `inf` closes a cell. All change, or none."""
        if not isinstance(changes, Mapping):
            raise InputError(f"update takes {{(row, col): cost}}, not {type(changes).__name__}.")
        locator, costs = self._locator(), {}
        for point, cost in changes.items():
            cell = locator.cell(point)
            costs[self._ground.index_of(cell)] = cells.read_cost(cell, cost)
        with self._ground.lock:
            self._underlay.forget(costs)
            self._set_costs(costs)

    def block(self, points: Any, radius: float = 0) -> Obstacle:
        """Close the cells at a point or at many, until the obstacle's `remove` is called.

        `radius` is in metres round an `XY`, which may lie off the map, and in cells round a cell.
        """
        obstacle = Obstacle(
            footprint(self._locator(), points, number("radius", radius)), self._lift
        )
        with self._ground.lock:
            self._set_costs(self._underlay.cover(obstacle))
        return obstacle

    def add_thin_wall(self, cell: Any, neighbour: Any) -> None:
        """Forbid the step between two neighbours, both ways."""
        self._set_bars(cell, neighbour, there=True, back=True)

    def add_one_way(self, cell: Any, neighbour: Any) -> None:
        """Allow the step from `cell` to `neighbour`, and forbid the step back."""
        self._set_bars(cell, neighbour, there=False, back=True)

    def open_step(self, cell: Any, neighbour: Any) -> None:
        """Take away a thin wall or a one-way rule."""
        self._set_bars(cell, neighbour, there=False, back=False)

    def add_portal(self, entry: Any, exit: Any, cost: float = 1.0, two_way: bool = False) -> None:
        """Let a unit go from `entry` to `exit` in one step, for `cost`, while both are open."""
        ends = (self._locator().index(entry, "entry"), self._locator().index(exit, "exit"))
        if ends[0] == ends[1]:
            raise InputError(f"A portal must join two cells, but both its ends are {entry}.")
        price = min(number("cost", cost, LEAST_COST), GREATEST_COST)
        self._set_portal(ends, price, two_way)

    def remove_portal(self, entry: Any, exit: Any, two_way: bool = False) -> None:
        ends = (self._locator().index(entry, "entry"), self._locator().index(exit, "exit"))
        if ends not in self._layout.portals:
            raise InputError(f"There is no portal from {entry} to {exit}.")
        self._set_portal(ends, math.inf, two_way)

    @uninterrupted()
    def _set_portal(self, ends: tuple[int, int], cost: float, two_way: bool) -> None:
        self._require_no_bodies()
        self._layout.set_portals(dict.fromkeys([ends, ends[::-1]] if two_way else [ends], cost))

    def _lift(self, obstacle: Obstacle) -> None:
        with self._ground.lock:
            self._set_costs(self._underlay.uncover(obstacle))

    @uninterrupted()
    def _set_costs(self, costs: Mapping[int, float]) -> None:
        changed = self._ground.set_costs(costs)
        if self._inflated is not None:
            changed = self._inflated.follow(changed)
        for unit in self._units.values():
            unit.follow(changed)

    def _locator(self, unit_size: int = 1) -> Locator:
        """Reads points, for the layout on which a unit of this size moves."""
        if unit_size == 1:
            return Locator(self._layout, self.frame)
        unit = self._units.get(unit_size)
        if unit is None:
            with self._ground.lock:
                if unit_size not in self._units:
                    self._units[unit_size] = Follower(self._layout, Square(unit_size))
                unit = self._units[unit_size]
        locator = Locator(unit.layout, self.frame)
        self._unit_locators.add(locator)
        return locator

    @uninterrupted()
    def _set_bars(self, point: Any, other: Any, there: bool, back: bool) -> None:
        steps = {self._step(point, other): there, self._step(other, point): back}
        self._require_no_bodies()
        self._layout.set_bars(steps)

    def _step(self, point: Any, other_point: Any) -> tuple[int, int]:
        """The index of a cell, and the move to its neighbour."""
        cell, other = self._locator().cell(point), self._locator().cell(other_point)
        move = MOVE_OF.get((other[0] - cell[0], other[1] - cell[1]))
        if move is None or move not in self.rules.moves_at(*cell):
            raise InputError(f"{cell} and {other} are not neighbours. A portal can join far cells.")
        return self._layout.index_of(cell), move

    def _require_no_bodies(self) -> None:
        """Forget the layouts of large units, which no link can go on, if nothing follows them."""
        refusal = "Thin walls, one-way steps and portals cannot go on a grid"
        if self._robot is not None:
            raise InputError(f"{refusal} that is inflated for a robot.")
        with self._ground.lock:
            if self._unit_locators:
                gc.collect()  # a past error's traceback may be all that holds one
            if self._unit_locators:
                raise InputError(
                    f"{refusal} while a search, flow field or replanner with a unit_size is still "
                    "in use. Delete that, or put them on a copy: grid.with_rules()."
                )
            self._units.clear()

    def _copy(self, rules: Rules, robot: Disc | None) -> Self:
        with self._ground.lock:
            copy = type(self)(self._ground.costs(), rules, robot)
            copy.start, copy.goal, copy.frame = self.start, self.goal, self.frame
            copy._add_links(self.barred_steps, self._ground.portals)
        return copy

    def _add_links(self, barred: Sequence[Any], portals: Mapping[tuple[int, int], float]) -> None:
        if barred or portals:
            self._require_no_bodies()
        if barred:
            self._layout.set_bars({self._step(*step): True for step in barred})
        if portals:
            self._layout.set_portals(portals)

"""What a grid holds, and the ways to change it. `Grid` adds the questions."""

import gc
import math
import weakref
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, Self, Unpack

import numpy as np

from vereda.core.checks import number, require_known
from vereda.core.errors import InputError
from vereda.core.interrupts import uninterrupted
from vereda.core.locks import FORK_BARRIER
from vereda.grid.map import arrays
from vereda.grid.map.bodies import Body, Disc, Square, costmap_for, costs_to_follow
from vereda.grid.map.costmap import Costmap
from vereda.grid.map.frame import WorldFrame
from vereda.grid.map.points import Locator, listed
from vereda.grid.map.portals import PortalCosts
from vereda.grid.map.rules import (
    GREATEST_COST,
    LEAST_COST,
    MOVE_OF,
    USUAL_RULES,
    Cell,
    RuleKeywords,
    Rules,
)
from vereda.grid.obstacles import Obstacle, Obstacles, footprint
from vereda.grid.search.planner import GridPlanner
from vereda.kernels.arrays import Array
from vereda.maps.base import Map

_COST_KEYWORDS = ("wall", *RuleKeywords.__annotations__)


class EditableGrid(Map):
    """It has a planner for the bare `_ground`, for any robot on that, and for each size of unit.

    Attributes:
        start, goal: the ends that the map's file holds, if any. They stand in for missing ones.
    """

    _planner: GridPlanner

    def __init__(self, ground: arrays.Ground, rules: Rules, robot: Disc | None = None) -> None:
        """Use `from_walls`, `from_costs` or `from_text`, which check their input."""
        super().__init__()
        self.start: Cell | None = None
        self.goal: Cell | None = None
        self._locator = Locator(ground.rows, ground.cols)
        self._ground = self._planner = GridPlanner(
            Costmap(ground, rules), self._locator, self._lock
        )
        self._robot = robot
        if robot is not None:
            self._planner = self._planner_for(robot)
        self._units: dict[int, GridPlanner] = {}
        self._obstacles = Obstacles()

    @classmethod
    def from_walls(cls, walls: Any, **rules: Unpack[RuleKeywords]) -> Self:
        """A grid in which each true or non-zero cell is a wall, and the others cost 1."""
        return cls(arrays.read_walls(walls), Rules.checked(**rules) if rules else USUAL_RULES)

    @classmethod
    def from_costs(cls, costs: Any, wall: float = math.inf, **rules: Unpack[RuleKeywords]) -> Self:
        """A grid of terrain costs, in which cells that hold `wall` (or `inf`) are walls."""
        require_known(rules, _COST_KEYWORDS)
        return cls(arrays.read_costs(costs, wall), Rules.checked(**rules) if rules else USUAL_RULES)

    @classmethod
    def from_text(cls, text: str, **rules: Unpack[RuleKeywords]) -> Self:
        """A drawing: `.` costs 1, a digit costs that, `#` is a wall, `S` and `G` are the ends."""
        ground, start, goal = arrays.read_text(text)
        grid = cls(ground, Rules.checked(**rules))
        grid.start, grid.goal = start, goal
        return grid

    @property
    def shape(self) -> tuple[int, int]:
        return self._locator.rows, self._locator.cols

    @property
    def rules(self) -> Rules:
        return self._ground.costmap.rules

    @property
    def frame(self) -> WorldFrame | None:
        """Where the grid lies in the world, if it does."""
        return self._locator.frame

    @frame.setter
    def frame(self, frame: WorldFrame | None) -> None:
        if frame is not None and getattr(frame, "rows", None) != self.shape[0]:
            raise InputError(
                "This grid has {rows} rows, so its frame must be a WorldFrame with rows={rows}, "
                "not {frame!r}.",
                code="frame_does_not_fit",
                rows=self.shape[0],
                frame=frame,
            )
        with self._lock:
            self._locator.frame = frame
            for planner in (self._planner, *self._units.values()):
                planner.plans.clear()

    @property
    def costs(self) -> Array:
        """The cells' costs now, with `inf` for walls. Read-only: to change one, use `update`."""
        return _read_only(self._planner.costmap.costs())

    @property
    def walls(self) -> Array:
        """A read-only boolean array that is true at the walls."""
        costmap = self._planner.costmap
        return _read_only(costmap.unpadded(costmap.is_open) == 0)

    @property
    def margin(self) -> Array:
        """A read-only boolean array, true at the `walls` that only a robot's radius closes."""
        ground, costmap = self._ground.costmap, self._planner.costmap
        return _read_only(costmap.unpadded(ground.is_open > costmap.is_open))

    @property
    def radius(self) -> float:
        """Of the robot that the grid is `inflated` for: metres if there is a frame, else cells."""
        return self._robot.radius * self._cell_size if self._robot else 0.0

    @property
    def clearance(self) -> float:
        return self._robot.clearance * self._cell_size if self._robot else 0.0

    @property
    def _cell_size(self) -> float:
        return 1.0 if self.frame is None else self.frame.resolution

    @property
    def obstacles(self) -> list[Obstacle]:
        """Those that `block` has added and that are still there, the oldest first."""
        return [Obstacle(self, number) for number in list(self._obstacles.covered)]

    @property
    def portals(self) -> Mapping[tuple[Cell, Cell], float]:
        """Each one's cost, by its entry and exit. Read-only."""
        at, portals = self._ground.costmap.cell_at, self._ground.costmap.portals
        return MappingProxyType({(at(a), at(b)): cost for (a, b), cost in portals.items()})

    @property
    def barred_steps(self) -> list[tuple[Cell, Cell]]:
        """The steps that thin walls and one-way steps forbid."""
        at, moves = self._ground.costmap.cell_at, self._ground.costmap.moves
        return [(at(index), at(index + moves.offsets.item(move))) for index, move in moves.bars()]

    def cost_at(self, point: Any) -> float:
        return self._planner.costmap.cost_of(self._locator.index(point))

    def cells_at(self, points: Any, role: str = "point") -> list[Cell]:
        """The distinct cells of a cell, an `XY` or a list of them. `role` names them in errors."""
        return sorted({self._locator.cell(point, role) for point in listed(points)})

    def with_rules(self, **rules: Unpack[RuleKeywords]) -> Self:
        """A separate grid with the same map, and some of the rules changed."""
        return self._copy(self.rules.changed(rules), self._robot)

    def inflated(
        self,
        radius: float | None = None,
        clearance: float | None = None,
        clearance_cost: float | None = None,
    ) -> Self:
        """A separate grid for a round robot. Lengths are metres if there is a frame, else cells.

        It keeps the robot off every wall and the map's edge, also off walls that `update` adds.
        Within `clearance` of touching, cells cost more: `clearance_cost` times at the closest.
        What is not given is as this grid has it: at first no radius, no clearance, and 3.
        """
        lengths = {"radius": radius, "clearance": clearance}
        changes = {
            name: min(number(name, length) / self._cell_size, float(sum(self.shape)))
            for name, length in lengths.items()
            if length is not None
        }
        if clearance_cost is not None:
            changes["clearance_cost"] = min(number("clearance_cost", clearance_cost, 1), 1e12)
        return self._copy(self.rules, (self._robot or Disc(0.0, 0.0, 3.0))._replace(**changes))

    def update(self, changes: Mapping[Any, float]) -> None:
        """Set cells' costs, as `{(row, col): cost}`; `inf` closes a cell. All change, or none.

        A cell under an obstacle stays closed, and has its new cost once that is removed.
        """
        if not isinstance(changes, dict | Mapping):
            raise InputError(f"update takes {{(row, col): cost}}, not {type(changes).__name__}.")
        costs = {}
        for point, cost in changes.items():
            costs[self._locator.index(point)] = arrays.read_cost(point, cost)
        self._change(self._set_ground, costs)

    def block(self, points: Any, radius: float = 0) -> Obstacle:
        """Close the cells at a point or at many, until the obstacle's `remove` is called.

        `radius` is in metres round an `XY`, which may lie off the map, and in cells round a cell.
        """
        cells = footprint(self._ground.costmap, self._locator, points, number("radius", radius))
        with self._lock:
            obstacle = Obstacle(self, self._obstacles.count)
            self._change(self._cover, obstacle.number, cells)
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
        ends = (self._locator.index(entry, "entry"), self._locator.index(exit, "exit"))
        if ends[0] == ends[1]:
            raise InputError(f"A portal must join two cells, but both its ends are {entry}.")
        price = min(number("cost", cost, LEAST_COST), GREATEST_COST)
        self._link({}, dict.fromkeys([ends, ends[::-1]][: 1 + bool(two_way)], price))

    def remove_portal(self, entry: Any, exit: Any, two_way: bool = False) -> None:
        ends = (self._locator.index(entry, "entry"), self._locator.index(exit, "exit"))
        if ends not in self._ground.costmap.portals:
            raise InputError(f"There is no portal from {entry} to {exit}.")
        self._link({}, dict.fromkeys([ends, ends[::-1]][: 1 + bool(two_way)], math.inf))

    def _change(self, work: Callable[..., None], *arguments: Any) -> None:
        """Every change goes through here, so that no search, Ctrl-C or fork meets it half done."""
        with self._lock, FORK_BARRIER:
            try:
                self._version |= 1
                uninterrupted(work, *arguments)
            finally:
                self._version += 1

    def _set_ground(self, costs: dict[int, float]) -> None:
        under = self._obstacles.under
        for index in costs.keys() & under.keys() if under else ():
            under[index] = costs.pop(index)
        self._set_costs(costs)

    def _cover(self, obstacle: int, cells: Iterable[int]) -> None:
        cost_of = self._ground.costmap.cost_of
        self._obstacles.add(obstacle, {index: cost_of(index) for index in cells})
        self._set_costs(dict.fromkeys(cells, math.inf))

    def _remove(self, obstacle: int) -> None:
        self._change(lambda: self._set_costs(self._obstacles.remove(obstacle)))

    def _set_costs(self, costs: Mapping[int, float]) -> None:
        ground, planner = self._ground, self._planner
        costs = {cell: cost for cell, cost in costs.items() if cost != ground.costmap.cost_of(cell)}
        ground.set_costs(costs)
        if planner is not ground:
            costs = costs_to_follow(planner.costmap, ground.costmap, costs)
            planner.set_costs(costs)
        for unit in self._units.values():
            unit.set_costs(costs_to_follow(unit.costmap, planner.costmap, costs))

    def _planner_for(self, body: Body) -> GridPlanner:
        return GridPlanner(costmap_for(body, self._planner.costmap), self._locator, self._lock)

    def _unit_planner(self, unit_size: int) -> GridPlanner:
        if unit_size == 1:
            return self._planner
        with self._lock:
            if unit_size not in self._units:
                self._units[unit_size] = self._planner_for(Square(unit_size))
            return self._units[unit_size]

    def _set_bars(self, point: Any, other: Any, there: bool, back: bool) -> None:
        self._link({self._step(point, other): there, self._step(other, point): back}, {})

    def _step(self, point: Any, other_point: Any) -> tuple[int, int]:
        """The index of a cell, and the move to its neighbour."""
        cell, other = self._locator.cell(point), self._locator.cell(other_point)
        move = MOVE_OF.get((other[0] - cell[0], other[1] - cell[1]))
        if move is None or move not in self.rules.moves_at(*cell):
            raise InputError(f"{cell} and {other} are not neighbours. A portal can join far cells.")
        return self._locator.index(cell), move

    def _link(self, bars: Mapping[tuple[int, int], bool], portals: PortalCosts) -> None:
        with self._lock:
            if bars or portals:
                self._require_no_bodies()
            if bars:
                self._change(self._ground.set_bars, bars)
            if portals:
                self._change(self._ground.set_portals, portals)

    def _require_no_bodies(self) -> None:
        """Forget the planners of large units, which no link can go on, if nothing uses them."""
        refusal = "Thin walls, one-way steps and portals cannot go on a grid"
        if self._robot is not None:
            raise InputError(f"{refusal} that is inflated for a robot.")
        in_use, self._units = weakref.WeakValueDictionary(self._units), {}
        if in_use:
            gc.collect()  # a past error's traceback may be all that holds one
        self._units.update(in_use)
        if self._units:
            raise InputError(
                f"{refusal} while a search, flow field or replanner with a unit_size is still "
                "in use. Delete that, or put them on a copy: grid.with_rules()."
            )

    def _copy(self, rules: Rules, robot: Disc | None) -> Self:
        with self._lock:
            costmap, obstacles = self._ground.costmap, self._obstacles
            copy = type(self)(arrays.read_costs(costmap.costs()), rules, robot)
            copy.start, copy.goal, copy.frame = self.start, self.goal, self.frame
            copy._link({copy._step(*step): True for step in self.barred_steps}, costmap.portals)
            for obstacle, cells in obstacles.covered.items():
                copy._obstacles.add(obstacle, {cell: obstacles.under[cell] for cell in cells})
        return copy


def _read_only(array: Array) -> Array:
    array = np.ascontiguousarray(array)
    array.flags.writeable = False
    return array

"""The options of the commands that open a grid."""

from typing import Annotated, Any

import typer

from vereda.formats.builtin import BUILTIN_MAPS

_ENDS, _RULES, _FILE = "Start and goal", "Movement", "Reading the map"


def _option(panel: str, metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)


MapArgument = Annotated[
    str,
    typer.Argument(metavar="MAP", help=f"A grid file, or one of: {', '.join(BUILTIN_MAPS)}."),
]

FromOption = Annotated[
    list[str] | None,
    _option(_ENDS, "ROW,COL", "The start, or a name in a Tiled map. Repeatable.", "--from"),
]
ToOption = Annotated[
    list[str] | None,
    _option(_ENDS, "ROW,COL", "The goal, or a name. Repeat it for the nearest.", "--to"),
]
FromXyOption = Annotated[
    list[str] | None, _option(_ENDS, "X,Y", "The start in metres, on a ROS map.", "--from-xy")
]
ToXyOption = Annotated[
    list[str] | None, _option(_ENDS, "X,Y", "The goal in metres, on a ROS map.", "--to-xy")
]
ToleranceOption = Annotated[
    float, _option(_ENDS, "DISTANCE", "Stop this near the goal.", "--tolerance")
]
ClosestOption = Annotated[
    bool,
    typer.Option(
        "--closest", help="If the goal is cut off, get as close as possible.", rich_help_panel=_ENDS
    ),
]

MovesOption = Annotated[int | None, _option(_RULES, "4|8", "The neighbours of a cell.", "--moves")]
CornerCuttingOption = Annotated[
    str | None, _option(_RULES, "RULE", "never, one_side or always.", "--corner-cutting")
]
StepCostsOption = Annotated[
    str | None, _option(_RULES, "H,V,D", "Horizontal, vertical and diagonal.", "--step-costs")
]
TerrainOption = Annotated[
    str | None,
    _option(_RULES, "RULE", "A step pays for the cell 'entered', or their 'mean'.", "--terrain"),
]
StaggerOption = Annotated[
    str | None,
    _option(
        _RULES, "LAYOUT", "Hexes: odd_rows, even_rows, odd_columns or even_columns.", "--stagger"
    ),
]
UnitSizeOption = Annotated[
    int, _option(_RULES, "CELLS", "The side of a square unit, held by its top left.", "--unit-size")
]
TurnCostOption = Annotated[float, _option(_RULES, "COST", "Added for each turn.", "--turn-cost")]
SmoothOption = Annotated[
    bool,
    typer.Option("--smooth", help="Pull the path straight, at any angle.", rich_help_panel=_RULES),
]
RadiusOption = Annotated[
    float,
    _option(_RULES, "DISTANCE", "Keep this far from walls: metres on a ROS map.", "--radius"),
]
ClearanceOption = Annotated[
    float, _option(_RULES, "DISTANCE", "Prefer to keep this much further away.", "--clearance")
]

BlockOption = Annotated[
    list[str] | None,
    _option(_FILE, "ROW,COL[,R]", "Close a cell, those within R, or a Tiled name.", "--block"),
]
BlockXyOption = Annotated[
    list[str] | None,
    _option(_FILE, "X,Y[,R]", "Add an obstacle of radius R, in metres. Repeatable.", "--block-xy"),
]
FormatOption = Annotated[
    str | None, _option(_FILE, "NAME", "Only if the file's kind is not plain.", "--format")
]
WallOption = Annotated[
    float | None, _option(_FILE, "NUMBER", "Matrix: the number that marks a wall.", "--wall")
]
ValuesOption = Annotated[
    str | None, _option(_FILE, "KIND", "Matrix: its numbers are 'walls' or 'costs'.", "--values")
]
UnknownOption = Annotated[
    str | None,
    _option(
        _FILE, "KIND", "ROS: unknown cells are 'blocked' (the default) or 'free'.", "--unknown"
    ),
]
LayerOption = Annotated[
    list[str] | None, _option(_FILE, "NAME", "Tiled: a layer of walls. Repeatable.", "--layer")
]
WallPropertyOption = Annotated[
    str | None, _option(_FILE, "NAME", "Tiled: the property of wall tiles.", "--wall-property")
]
WallTileOption = Annotated[
    list[int] | None, _option(_FILE, "ID", "Tiled: a wall tile. Repeatable.", "--wall-tile")
]
CostPropertyOption = Annotated[
    str | None, _option(_FILE, "NAME", "Tiled: the property that holds costs.", "--cost-property")
]
LayerCostOption = Annotated[
    list[str] | None,
    _option(_FILE, "NAME=COST", "Tiled: what a layer costs. Repeatable.", "--layer-cost"),
]

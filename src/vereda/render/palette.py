"""The colours of every picture. Their hues and lightness stay apart for colour-blind eyes."""

from collections.abc import Iterable

Colour = tuple[int, int, int]

PAPER = (255, 255, 255)
INK = (38, 46, 60)
WALL = (48, 57, 74)
MARGIN = (150, 158, 174)
LAND, LANE, ROAD = (247, 245, 240), (207, 203, 194), (163, 158, 147)
PORTAL = (0, 114, 178)
CHEAP_GROUND = (250, 249, 245)
DEAR_GROUND = (158, 134, 96)
EXPANDED = (158, 208, 242)
EXPANDED_BACKWARD = (226, 184, 218)
FRONTIER = (250, 224, 110)
FORGOTTEN = (218, 230, 240)
PATH = (206, 76, 0)
START = (0, 138, 100)
GOAL = (122, 36, 140)

FIELD_RAMP = ((255, 250, 205), (190, 228, 182), (112, 196, 196), (72, 146, 196), (92, 100, 178))
"""From near the goal to far from it."""
BEYOND_FIELD = (214, 214, 214)
RULE_LIGHTNESS = 0.9
"""Of the lines between cells, against the cell's own colour."""


def as_hex(colour: Iterable[float]) -> str:
    return "#" + bytes(map(int, colour)).hex()

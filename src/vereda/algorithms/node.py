"""A way to reach a state. It is a plain tuple, which Python builds fastest."""

from typing import Any, Final, TypeAlias

Node: TypeAlias = tuple[float, float, float, Any, Any]
"""`(f, g, h, state, parent node or None)`.

A node never changes, so its g is always the cost of the path that its parents spell.
"""

F: Final = 0
G: Final = 1
H: Final = 2
STATE: Final = 3
PARENT: Final = 4


def path_of(node: Node | None) -> list[Any]:
    states = []
    while node:
        states.append(node[STATE])
        node = node[PARENT]
    states.reverse()
    return states

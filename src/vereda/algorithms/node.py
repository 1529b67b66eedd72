"""A way to reach a state. It is a plain tuple, which Python builds and compares fastest."""

from typing import Any, Final, TypeAlias

Node: TypeAlias = tuple[float, float, int, float, float, Any, Any]
"""`(f, tie-break, serial number, g, h, state, parent node or None)`.

Nodes sort by their first three fields. No two share a serial number, so states are never compared.
A node never changes, so its g is always the cost of the path that its parents spell.
"""

F: Final = 0
SERIAL: Final = 2
G: Final = 3
H: Final = 4
STATE: Final = 5
PARENT: Final = 6


def lineage(node: Node) -> list[Node]:
    """The nodes from the start to `node`."""
    nodes = [node]
    while (parent := nodes[-1][PARENT]) is not None:
        nodes.append(parent)
    return nodes[::-1]


def path_of(node: Node) -> list[Any]:
    return [ancestor[STATE] for ancestor in lineage(node)]

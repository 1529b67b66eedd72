"""The options that settle how a CSV file or a workbook is read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from vereda.cli.groups import panel
from vereda.core.errors import InputError, Option

_table = panel("Tables and workbooks")


@dataclass(frozen=True)
class TableOptions:
    sheet: Annotated[str | None, _table("NAME", "The workbook's sheet that holds the map.")] = None
    header: Annotated[
        str | None, _table("PART", "Which hold labels: the first row, column, both or none.")
    ] = None
    decimal: Annotated[
        str | None, _table("MARK", "The decimal mark, . or , where 1,234 is in doubt.")
    ] = None
    missing: Annotated[
        str | None,
        _table("RULE", "Empty and NA cells: wall, open or skip. Nodes called NA: keep or skip."),
    ] = None


@dataclass(frozen=True)
class PointsOptions:
    points_sheet: Annotated[str | None, _table("NAME", "The sheet that holds the points.")] = None
    to_sheet: Annotated[str | None, _table("NAME", "The sheet that holds the targets.")] = None
    points_header: Annotated[str | None, _table("PART", "--header, for the points.")] = None
    points_decimal: Annotated[str | None, _table("MARK", "--decimal, for the points.")] = None


def renamed(error: InputError, rename: Callable[[Option], Option]) -> InputError:
    """`error`, for a command whose options have other names than the reader's."""

    class RenamedError(InputError):
        def worded(self, spell: Callable[[Option], str]) -> str:
            return error.worded(lambda option: spell(rename(option)))

    return RenamedError(str(error), code=error.code)

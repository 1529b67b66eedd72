"""`vereda prepare`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from vereda.cli import grid_options, options, spaces
from vereda.cli.console import output, print_json
from vereda.cli.summary import format_seconds
from vereda.core.errors import InputError


def command(
    file: Annotated[str, typer.Argument(help="An OpenStreetMap extract, a graph or a grid.")],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="FILE", help="By default the map's name with .vereda, here."
        ),
    ] = None,
    as_json: options.JsonOption = False,
    kind: spaces.KindOption = None,
    profile: spaces.ProfileOption = None,
    optimize: spaces.OptimizeOption = None,
    coordinates: spaces.CoordinatesOption = None,
    coordinate_system: spaces.CoordinateSystemOption = None,
    cost: spaces.CostOption = None,
    undirected: spaces.UndirectedOption = False,
    letter_case: spaces.LetterCaseOption = None,
    moves: grid_options.MovesOption = None,
    corner_cutting: grid_options.CornerCuttingOption = None,
    stagger: grid_options.StaggerOption = None,
    radius: grid_options.RadiusOption = 0.0,
    wall: grid_options.WallOption = None,
    values: grid_options.ValuesOption = None,
    layer: grid_options.LayerOption = None,
) -> None:
    """Build a map's fastest exact index and save both, for the other commands to open."""
    from vereda.formats.saved import is_saved

    target = out or _default_name(file, profile, optimize)
    spaces.refuse_overwrite(target, file, profile, coordinates)
    # A map can refer to files of its own, such as an image, so no other kind of file is replaced.
    if target.is_file() and target.stat().st_size and not is_saved(target):
        raise InputError(f"{target} exists and is not a saved map. Write to a .vereda file.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.")
    space = spaces.open_space(
        file,
        kind=kind,
        profile=profile,
        optimize=optimize,
        coordinates=coordinates,
        coordinate_system=coordinate_system,
        cost=cost,
        undirected=undirected,
        letter_case=letter_case,
        moves=moves,
        corner_cutting=corner_cutting,
        stagger=stagger,
        radius=radius or None,
        wall=wall,
        values=values,
        layer=layer or None,
    )
    began = time.perf_counter()
    space.prepare()
    seconds = time.perf_counter() - began
    space.save(target)
    held, size = spaces.kind_of(space), target.stat().st_size
    if as_json:
        print_json({"file": str(target), "kind": held, "bytes": size, "seconds": seconds})
    else:
        output.print(f"Prepared the {held} in {format_seconds(seconds)}.", style="bold")
        output.print(f"  Saved as {target} ({size / 1e6:,.2f} MB)")


def _default_name(file: str, profile: str | None, optimize: str | None) -> Path:
    """Settings are part of the name, so that preparing for bikes does not replace the cars."""
    name = Path(file).name.removesuffix(".gz").removesuffix(".bz2")
    parts = [Path(name).stem.removesuffix(".osm"), profile and Path(profile).stem, optimize]
    return Path("-".join(filter(None, parts)) + ".vereda")

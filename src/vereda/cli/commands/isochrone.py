"""`vereda isochrone`."""

from pathlib import Path
from typing import Annotated

import typer

from vereda.cli import options, spaces, travel
from vereda.cli.console import output, print_json
from vereda.core.checks import number
from vereda.core.errors import InputError


def command(
    file: Annotated[
        str, typer.Argument(help="An OpenStreetMap extract, saved roads, or the built-in town.")
    ],
    start: Annotated[str, typer.Option("--from", metavar="LAT,LON", help="The start.")],
    minutes: Annotated[
        list[float] | None, typer.Option(help="The travel time. Repeat it for several areas.")
    ] = None,
    metres: Annotated[
        list[float] | None,
        typer.Option("--metres", "--meters", help="The distance by road, in place of a time."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write a .geojson file.")
    ] = None,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
    profile: spaces.ProfileOption = None,
    snap_limit: spaces.SnapLimitOption = None,
) -> None:
    """Find everywhere that can be reached by road within a time or a distance."""
    from vereda.formats.geojson_writer import feature_collection
    from vereda.formats.places import parse_lat_lon
    from vereda.formats.saved import is_saved

    if bool(minutes) == bool(metres):
        raise InputError("Give either --minutes or --metres.")
    limits = [60 * number("--minutes", m) for m in minutes or ()]
    limits += [number("--metres", m) for m in metres or ()]
    point = parse_lat_lon(start, "--from")
    travel.check_suffix(out, travel.GEOJSON)
    travel.check_suffix(plot, travel.PICTURES)
    for target in (out, plot):
        spaces.refuse_overwrite(target, file, profile)
    wanted = "fastest" if minutes else "shortest"
    optimize = None if is_saved(file) else wanted
    roads = spaces.open_space(
        file, ["roads"], profile=profile, optimize=optimize, snap_limit=snap_limit
    )
    if roads.optimize != wanted:
        raise InputError(
            f"{file} was saved for the {roads.optimize} routes. Give "
            f"{'--metres' if minutes else '--minutes'}, or prepare it with --optimize {wanted}."
        )

    # The largest comes first, so that a map draws the smaller ones over it.
    areas = [roads.isochrone(point, limit) for limit in sorted(limits, reverse=True)]
    if out:
        travel.write_shape(roads, areas, out)
    if plot:
        travel.write_shape(roads, areas[0], plot)
    if as_json:
        print_json(feature_collection(areas))
        return
    output.print(f"From {travel.describe_snap(areas[0].start)}", style="bold")
    in_words = travel.format_duration if minutes else travel.format_metres
    for area in reversed(areas):
        output.print(
            f"  Within {in_words(area.limit)}: {travel.format_metres(area.length)} of road"
        )
    if areas[0].attribution:
        output.print(f"  {areas[0].attribution}")

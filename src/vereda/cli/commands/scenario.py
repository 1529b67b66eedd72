"""`vereda scenario`: a MovingAI scenario file against its published lengths."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vereda.cli.console import NO_PATH, print_json, say
from vereda.cli.groups import Without
from vereda.cli.judge import Judge, Verdict
from vereda.cli.options import Json, Search
from vereda.cli.summary import algorithm_title, format_seconds
from vereda.core.errors import InputError
from vereda.core.progress import report

if TYPE_CHECKING:
    from vereda.formats.scenario import Scenario

MOST_ROWS_LISTED = 20
_QUIET_ROWS = 200


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.scen", help="The scenario file.")],
    search: Annotated[Search, Without("max_cost")],
    map_file: Annotated[
        Path | None, typer.Option("--map", help="The map, if it is not beside the file.")
    ] = None,
    every: Annotated[
        int, typer.Option("--every", metavar="N", min=1, help="Run only every Nth row.")
    ] = 1,
    as_json: Json = False,
) -> None:
    """Check a MovingAI scenario file's queries against their published lengths."""
    from vereda.formats.scenario import read_scenario

    scenario = read_scenario(file, map_file)
    outcome = _run(scenario, Judge(scenario, search.keywords()), every)
    if outcome["bad_reference"] == outcome["rows"] and outcome["algorithm"] is None:
        first = outcome["problems"][0]
        raise InputError(
            "{cause}, and no other row fits the map either. Name the right map with --map.",
            code="wrong_map",
            cause=first["cause"],
        ).at(f"{file}, line {first['line']}")
    if as_json:
        print_json(outcome)
    else:
        _print(outcome)
    if outcome["mismatched"]:
        raise typer.Exit(NO_PATH)


def _run(scenario: "Scenario", judge: Judge, every: int) -> dict[str, Any]:
    # Grouped by map, so that each is read once.
    queries = sorted(scenario.queries[::every], key=lambda query: query.map_key)
    rows = []
    for query in queries:
        rows.append(judge(query))
        if len(queries) > _QUIET_ROWS:
            report("Running the scenario", len(rows), len(queries))
    rows.sort(key=lambda row: row.query.line)
    counts = Counter(row.verdict for row in rows)
    return {
        "rows": len(rows),
        **{verdict.value: counts[verdict] for verdict in Verdict},
        "algorithm": min(judge.algorithms, default=None),
        "expanded": sum(row.expanded for row in rows),
        "seconds": sum(row.seconds for row in rows),
        "rescaled": scenario.rescaled,
        "problems": [row.to_dict() for row in rows if row.cause],
    }


def _print(outcome: dict[str, Any]) -> None:
    valid = outcome["rows"] - outcome["bad_reference"]
    say(f"{outcome['matched']:,} of {valid:,} valid rows match.", bold=True)
    if count := outcome["within_guarantee"]:
        say(f"{count:,} differ, within what this search guarantees.")
    work = f"{outcome['expanded']:,} expanded, {format_seconds(outcome['seconds'])}"
    say(f"{algorithm_title(outcome['algorithm'])}: {work}")
    for name, (own, wanted) in outcome["rescaled"].items():
        sizes = [" x ".join(map(str, shape)) for shape in (own, wanted)]
        say(f"{name} has {sizes[0]} cells, and was rescaled to the rows' {sizes[1]}.")
    for verdict, heading in (("mismatched", "Mismatches"), ("bad_reference", "Bad reference rows")):
        problems = [row for row in outcome["problems"] if row["verdict"] == verdict]
        if problems:
            say(f"{heading}: {len(problems):,}")
        for row in problems[:MOST_ROWS_LISTED]:
            say(f"  line {row['line']}: {row['cause']}")
        if len(problems) > MOST_ROWS_LISTED:
            say(f"  and {len(problems) - MOST_ROWS_LISTED:,} more, which --json lists")

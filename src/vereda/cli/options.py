"""The options that several commands share, so that each has one name and one help text."""

from pathlib import Path
from typing import Annotated

import typer

from vereda.core.catalogue import CATALOGUE, EXPONENTIAL_BUDGET
from vereda.core.options import QUEUES, SearchKeywords

_SEARCH, _BUDGETS = "Search", "Budgets"

AlgorithmOption = Annotated[
    str,
    typer.Option(
        "--algorithm",
        "-a",
        metavar="NAME",
        help=f"auto (the fastest exact one), {', '.join(CATALOGUE)}.",
        rich_help_panel=_SEARCH,
    ),
]
HeuristicOption = Annotated[
    str | None,
    typer.Option(
        "--heuristic",
        metavar="NAME",
        help="The estimate of the cost to go. The default never overestimates.",
        rich_help_panel=_SEARCH,
    ),
]
WeightOption = Annotated[
    float | None,
    typer.Option(
        "--weight",
        help="Search faster for a path within this factor of the cheapest.",
        rich_help_panel=_SEARCH,
    ),
]
QueueOption = Annotated[
    str,
    typer.Option(
        "--queue",
        metavar="NAME",
        help=f"The open list: {' or '.join(QUEUES)}.",
        rich_help_panel=_SEARCH,
    ),
]
MaxCostOption = Annotated[
    float | None,
    typer.Option("--max-cost", help="Give up on dearer paths.", rich_help_panel=_BUDGETS),
]
MaxExpansionsOption = Annotated[
    int | None,
    typer.Option(
        "--max-expansions", help="Stop after this many expansions.", rich_help_panel=_BUDGETS
    ),
]
TimeLimitOption = Annotated[
    float | None,
    typer.Option("--time-limit", help="Stop after this many seconds.", rich_help_panel=_BUDGETS),
]
MaxNodesOption = Annotated[
    int | None,
    typer.Option(
        "--max-nodes", help="The most states that SMA* may hold.", rich_help_panel=_BUDGETS
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
PlotOption = Annotated[
    Path | None,
    typer.Option(
        "--plot", metavar="FILE", help="Draw to a .png or .svg, or for a grid an animated .gif."
    ),
]


def algorithm_named(text: str) -> str:
    """The algorithm's name, given that or its title as the commands print it, such as A*."""
    by_title = {entry.title.lower(): name for name, entry in CATALOGUE.items()}
    return by_title.get(text.lower(), text.lower())


def search_keywords(
    algorithm: str = "auto",
    *,
    heuristic: str | None = None,
    weight: float | None = None,
    queue: str = "binary",
    max_cost: float | None = None,
    max_expansions: int | None = None,
    time_limit: float | None = None,
    max_nodes: int | None = None,
    default_budget: int | None = EXPONENTIAL_BUDGET,
) -> SearchKeywords:
    """The keywords for `find_path`, with names in any letter case.

    An exponential algorithm that is given no budget gets `default_budget` expansions.
    """
    algorithm = algorithm_named(algorithm)
    entry = CATALOGUE.get("sma" if algorithm == "auto" and max_nodes else algorithm)
    if entry and entry.exponential and max_expansions is None and time_limit is None:
        max_expansions = default_budget
    return SearchKeywords(
        algorithm=algorithm,
        heuristic=heuristic and heuristic.lower(),
        weight=weight,
        queue=queue.lower(),
        max_cost=max_cost,
        max_expansions=max_expansions,
        time_limit=time_limit,
        max_nodes=max_nodes,
    )

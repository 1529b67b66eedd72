"""`vereda solve`: a path on a grid."""

from vereda.cli import grid_options as on_grid
from vereda.cli import options
from vereda.cli.console import print_json
from vereda.cli.summary import exit_unless_path, print_summary
from vereda.render.picture import format_of


def command(
    map_file: on_grid.MapArgument,
    start: on_grid.FromOption = None,
    goal: on_grid.ToOption = None,
    start_xy: on_grid.FromXyOption = None,
    goal_xy: on_grid.ToXyOption = None,
    tolerance: on_grid.ToleranceOption = 0.0,
    closest: on_grid.ClosestOption = False,
    algorithm: options.AlgorithmOption = "auto",
    heuristic: options.HeuristicOption = None,
    weight: options.WeightOption = None,
    queue: options.QueueOption = "binary",
    max_cost: options.MaxCostOption = None,
    max_expansions: options.MaxExpansionsOption = None,
    time_limit: options.TimeLimitOption = None,
    max_nodes: options.MaxNodesOption = None,
    moves: on_grid.MovesOption = None,
    corner_cutting: on_grid.CornerCuttingOption = None,
    step_costs: on_grid.StepCostsOption = None,
    terrain: on_grid.TerrainOption = None,
    stagger: on_grid.StaggerOption = None,
    unit_size: on_grid.UnitSizeOption = 1,
    turn_cost: on_grid.TurnCostOption = 0.0,
    smooth: on_grid.SmoothOption = False,
    radius: on_grid.RadiusOption = 0.0,
    clearance: on_grid.ClearanceOption = 0.0,
    block: on_grid.BlockOption = None,
    block_xy: on_grid.BlockXyOption = None,
    format: on_grid.FormatOption = None,
    wall: on_grid.WallOption = None,
    values: on_grid.ValuesOption = None,
    unknown: on_grid.UnknownOption = None,
    layer: on_grid.LayerOption = None,
    wall_property: on_grid.WallPropertyOption = None,
    wall_tile: on_grid.WallTileOption = None,
    cost_property: on_grid.CostPropertyOption = None,
    layer_cost: on_grid.LayerCostOption = None,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find a cheapest path on a grid file or a built-in map."""
    arguments = dict(locals())
    from vereda.cli.grid_query import read_query
    from vereda.cli.grid_report import path_details, show_search

    if plot is not None:
        format_of(plot)
    search = options.search_keywords(
        algorithm,
        heuristic=heuristic,
        weight=weight,
        queue=queue,
        max_cost=max_cost,
        max_expansions=max_expansions,
        time_limit=time_limit,
        max_nodes=max_nodes,
    )
    keywords = dict(
        search, closest=closest, tolerance=tolerance, unit_size=unit_size, turn_cost=turn_cost
    )
    query = read_query(arguments)
    found = query.find_path(**keywords)
    result = query.grid.smooth(found) if smooth and len(found.path) else found
    show_search(query, found, result, keywords, plot, in_terminal=not as_json)
    if as_json:
        print_json(result.to_dict())
    else:
        print_summary(result, path_details(query, result))
    exit_unless_path(result)

"""Paying for compilation at a time of the caller's choosing."""

import math

from vereda.grid.grid import Grid


def warm_up(everything: bool = False) -> None:
    """Compile or load the kernels behind `find_path`, `search` and `update` on grids.

    With `everything`, also those for several goals, turn costs, any-angle paths, fields,
    replanning and `prepare`.
    """
    for text in ("...\n.#.\n...", "...\n.2.\n..."):
        grid = Grid.from_text(text)
        ends = (0, 0), (2, 2)
        results = [grid.find_path(*ends), grid.find_path(*ends, max_expansions=100)]
        grid.search(*ends).run()
        grid.update({(0, 1): math.inf})
        if everything:
            results.append(grid.find_path(ends[0], [(2, 1), (2, 2)]))
            results.append(grid.find_path(*ends, turn_cost=1))
            results += [
                grid.find_path(*ends, algorithm=name) for name in ("theta", "bidirectional")
            ]
            grid.flow_field(ends[1])
            grid.replanner(*ends).plan()
            results.append(grid.prepare().find_path(*ends))
        for result in results:
            len(result.path)

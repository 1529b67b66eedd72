import subprocess
import sys

import pytest

UNNEEDED = (
    *("scipy", "networkx", "shapely", "pyproj", "osmium", "PIL", "numba"),
    *("vereda.roads.isochrone", "vereda.roads.saving", "vereda.graph.networkx_edges"),
)
GRAPH = "graph = vereda.Graph.from_edges([(n, n + 1, 2) for n in range(30)])"
JOBS = {
    "route": "vereda.read_roads('town').find_path((-20, -25), (-19.991, -24.9905))",
    "graph": f"{GRAPH}; graph.find_path(0, 9); graph.find_path(0, 9, heuristic='landmarks')",
    "prepared": f"{GRAPH}; graph.prepare().find_path(0, 9)",
}


@pytest.mark.parametrize("job", JOBS)
def test_a_small_job_imports_only_what_it_needs(job):
    command = [sys.executable, "-c", f"import sys, vereda; {JOBS[job]}; print(*sys.modules)"]
    subprocess.run(command, check=True, capture_output=True)  # compiles whatever is missing
    loaded = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    assert not set(loaded) & set(UNNEEDED)
    assert ("vereda.graph.hierarchy" in loaded) == (job == "prepared")

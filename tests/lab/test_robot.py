import math
from itertools import pairwise

import numpy as np
import pytest

import vereda
from tests.lab.user import about
from vereda.grid.generate import generate_grid
from vereda.lab import limits
from vereda.lab.robots import RobotTrip


def drive_to_the_goal(trip):
    reports = [trip.drive(0)]
    while len(reports[-1]["path"]) > 1:
        reports.append(trip.drive(3))
    return reports


@pytest.mark.parametrize("kind", ["scattered", "looped_maze", "caves"])
def test_the_robot_arrives_by_legal_moves_and_both_planners_agree(kind):
    for seed in range(5):
        world = generate_grid(kind, 15, 21, seed)
        reports = drive_to_the_goal(RobotTrip(world, 2))
        trail = [divmod(int(cell), 21) for report in reports for cell in report["visited"]]
        assert (trail[0], trail[-1]) == (world.start, world.goal)
        for (row, col), (next_row, next_col) in pairwise(trail):
            assert max(abs(next_row - row), abs(next_col - col)) == 1
            assert not world.walls[np.ix_([row, next_row], [col, next_col])].any()
        for plan in filter(None, (report["plan"] for report in reports)):
            assert plan["repair"]["cost"] == pytest.approx(plan["afresh"]["cost"])
            assert len(plan["repair"]["cells"]) == plan["repair"]["expanded"]


def test_a_drive_through_unknown_walls(user):
    plans = [
        r["plan"] for r in drive_to_the_goal(RobotTrip(vereda.read_grid("wall"), 3)) if r["plan"]
    ]
    user.tab("robot")
    assert user.number("#robot-repair", "cost") == user.number("#robot-afresh", "cost") == 11
    assert user.colour((2, 7)) == user.palette("hidden-wall")
    user.choose("#robot-speed", 200)
    user.click("#drive")
    user.page.wait_for_selector("#robot-status:text('Arrived')")
    assert user.text("#robot-status").endswith(f"New plans: {len(plans) - 1}.")
    assert user.colour((4, 7)) == user.palette("wall")
    for planner in ("repair", "afresh"):
        total = sum(plan[planner]["expanded"] for plan in plans)
        assert user.number(f"#robot-{planner}", "total") == total


def test_dropping_walls_in_the_robots_way(user):
    known = vereda.read_grid("open-field")
    user.choose("#example", "open-field")
    user.tab("robot")
    user.slide("#sensor", 9)
    user.click("#robot-step")
    user.drag((0, 4), (7, 4))
    known.update({(row, 4): math.inf for row in range(8)})
    afresh = known.find_path((4, 2), known.goal, algorithm="astar", trace=True)
    assert user.number("#robot-afresh", "last") == afresh.expanded
    assert user.number("#robot-repair", "cost") == about(afresh.cost)
    user.drag((8, 4))
    assert "no path is left" in user.text("#robot-status")
    user.drag((4, 4))
    assert user.number("#robot-repair", "cost") == 10
    user.click("#robot-restart")
    assert user.number("#robot-repair", "cost") == 11


def test_a_plan_that_runs_out_of_budget_says_so_and_carries_on(user, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANSIONS", 8)
    user.choose("#example", "open-field")
    user.tab("robot")
    assert "budget ran out after 8 expansions" in user.text("#robot-status")
    for planner in ("repair", "afresh"):
        assert user.number(f"#robot-{planner}", "last") == 8
        assert user.text(f"#robot-{planner} [data-part=cost]") == "Over budget"
    user.choose("#robot-speed", 200)
    user.click("#drive")
    user.page.wait_for_selector("#robot-status:text('Arrived. Moves: 11.')")

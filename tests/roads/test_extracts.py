"""Real extracts, judged from their raw tags. VEREDA_ROUTES sets the number of random routes."""

import os
import random
from types import SimpleNamespace

import numpy as np
import pytest

import vereda
from tests.roads.inspector import Inspector, metres

ROUTES = int(os.environ.get("VEREDA_ROUTES", "60"))
EXTRACTS = ["andorra", "helsinki", "liechtenstein", "moscow", "portland", "porto-alegre"]


@pytest.fixture(scope="module", params=EXTRACTS)
def extract(request, data):
    file = next((data / "osm").glob(f"{request.param}.osm.*"))
    roads = vereda.read_roads(file).prepare()
    return SimpleNamespace(name=request.param, file=file, roads=roads, inspector=Inspector(file))


def random_points(inspector, count, seed):
    """On nodes, between them, and a little off the road."""
    rng, nodes = random.Random(seed), sorted(inspector.places)
    for index in range(count):
        node = rng.choice(nodes)
        other = min(inspector.neighbours[node] & inspector.places.keys(), default=node)
        lat, lon = inspector.between(node, other, rng.random() if index % 3 else 0)
        yield (lat + rng.uniform(-3e-4, 3e-4), lon) if index % 3 == 2 else (lat, lon)


def judge(extract, trips):
    """How many were found. Each is searched with and without the hierarchy."""
    found = 0
    for start, goal in trips:
        prepared = extract.roads.find_path(start, goal)
        plain = extract.roads.find_path(start, goal, algorithm="astar")
        assert prepared.cost == pytest.approx(plain.cost, rel=1e-9), (start, goal)
        for route in filter(None, (prepared, plain)):
            assert extract.inspector.faults(route) == [], (start, goal)
            assert route.duration == pytest.approx(route.cost, rel=1e-9)
        found += bool(plain)
    print(f"{extract.name}: {found} of {len(trips)} found")
    return found


def test_random_routes_break_no_rule(extract):
    points = list(random_points(extract.inspector, 2 * ROUTES, seed=1))
    assert judge(extract, list(zip(points[::2], points[1::2], strict=True))) > 0.7 * ROUTES


def test_routes_aimed_at_each_restriction_break_no_rule(extract):
    trips = list(extract.inspector.aimed_trips())
    assert len(trips) >= extract.roads.counts.restrictions
    assert judge(extract, trips) >= 0.7 * len(trips)


def test_matrix_equals_routes(extract):
    points = list(random_points(extract.inspector, 8, seed=2))
    points += [(lat + 1e-5, lon) for lat, lon in points[:4]]
    costs = [[extract.roads.find_path(a, b).cost for b in points] for a in points]
    np.testing.assert_allclose(extract.roads.cost_matrix(points, points), costs, atol=1e-7)


def test_snapping_is_at_least_as_near_as_any_node(extract):
    places = list(extract.inspector.places.values())
    for point in random_points(extract.inspector, 6, seed=3):
        snap = extract.roads.snap(point)
        assert snap.distance == pytest.approx(metres(point, snap.point), abs=1e-3)
        nearest = min(metres(point, place) for place in places)
        on_mainland = not extract.roads.layout.snap_index.is_island[snap.segment]
        assert snap.distance <= nearest + 0.01 or (
            on_mainland and snap.distance <= 2 * nearest + 40
        )


def test_the_inspector_catches_a_lawless_driver(data):
    file = data / "osm" / "moscow.osm.gz"
    lawless = vereda.Profile.named("car").replace(
        obeys_oneway=False,
        obeys_turn_restrictions=False,
        u_turns_anywhere=True,
        passes_other_barriers=True,
    )
    roads, inspector = vereda.read_roads(file, lawless), Inspector(file)
    trips = list(inspector.aimed_trips())
    for node in inspector.barriers:
        sides = [inspector.places[side] for side in inspector.neighbours[node]]
        trips.append((sides[0], sides[-1]))
    routes = filter(None, roads.find_paths(trips))
    caught = {fault[0] for route in routes for fault in inspector.faults(route)}
    assert caught >= {"one-way or closed", "barrier", "banned", "compulsory"}


def test_a_clipped_extract_counts_its_losses(extract):
    inspector = extract.inspector
    missing = {node for node, beside in inspector.neighbours.items() if beside} - set(
        inspector.places
    )
    assert extract.roads.counts.missing_nodes == len(missing)
    assert bool(missing) or extract.name != "helsinki"

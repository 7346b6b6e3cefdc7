"""Roads that the edge cuts become gateways, and traffic drives through."""

import cmath

import pytest

import roadsim
from tests.mapfile.osm.sketch import Sketch, box, degrees


def through_road(turn=1, **tags):
    sketch = Sketch().grid(turn=turn)
    for line in ((-600, -60, 0), (240, 300, 900)):
        sketch.street(*(turn * (x + 120j) for x in line), **tags)
    return sketch


def rates(town):
    return sorted(gateway.per_hour for gateway in town.city.settings.gateways)


def test_a_cut_road_has_a_rate_by_its_class(tmp_path):
    found = [
        rates(through_road(highway=kind).town(tmp_path, box=box(-100 - 50j, 340 + 290j)))
        for kind in ("residential", "tertiary", "primary")
    ]
    assert all(len(ends) == 2 for ends in found)
    assert 0 < found[0][0] < found[1][0] < found[2][0]


def test_clipped_ways_and_main_roads_that_just_stop_are_cut_too(tmp_path):
    clipped = through_road()
    clipped.clip(-600 + 120j, 900 + 120j)
    assert len(rates(clipped.town(tmp_path))) == 2
    assert len(rates(through_road(highway="secondary").town(tmp_path))) == 2
    assert rates(through_road().town(tmp_path)) == []


def test_a_real_dead_end_is_no_gateway(tmp_path):
    sketch = through_road(highway="primary")
    sketch.street(120 + 240j, 120 + 280j, highway="primary")
    assert len(rates(sketch.town(tmp_path, box=box(-100 - 50j, 340 + 340j)))) == 2


@pytest.mark.parametrize("turn", [1, cmath.rect(1, 0.5)])
def test_a_cut_one_way_road_stays_so_and_carries_through_traffic(tmp_path, turn):
    sketch = through_road(turn, highway="primary", oneway="yes")
    sketch.clip(turn * (-600 + 120j), turn * (900 + 120j))
    town = sketch.town(tmp_path)
    assert town.summary.added["return lane"] == 0
    for point in (-30 + 120j, 270 + 120j):
        assert int(town.city.ways[town.road_near(turn * point)[::-1]]).bit_count() == 1

    world = roadsim.World(town.city, police=0, seed=1)
    world.run(240)
    trips, (entry, exit) = world.trips, sorted(town.city.gateways)
    assert "no_route" not in trips["outcome"]
    arrived = trips[trips["outcome"] == "arrived"]
    starts, goals = (set(map(tuple, arrived[[f"{end}_x", f"{end}_y"]])) for end in ("from", "to"))
    assert entry in starts - goals and exit in goals - starts


def test_the_map_knows_where_it_lies(tmp_path):
    turn = cmath.rect(1, 0.4)
    town = Sketch().grid(turn=turn).town(tmp_path)
    for point in (0, 240 * turn, (120 + 240j) * turn):
        on_map = town.city.settings.origin.point_of(degrees(point))
        assert on_map == pytest.approx(town.in_tiles(point), abs=0.01)

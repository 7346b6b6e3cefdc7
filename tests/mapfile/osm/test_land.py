"""What stands between the streets."""

import cmath
from itertools import product

import numpy as np
import pytest

import roadsim
from roadsim.city.grid import HOUSES, STATION
from tests.mapfile.osm.sketch import Sketch, box, rectangle

KINDS = [
    ({"building": "house"}, "1"),
    ({"building": "yes", "building__levels": 2}, "1"),
    ({"building": "yes", "building__levels": 6}, "3"),
    ({"building": "residential", "height": "21 m"}, "3"),
    ({"building": "office"}, "2"),
    ({"building": "yes", "shop": "bakery"}, "4"),
    ({"building": "warehouse"}, "5"),
    ({"building": "yes", "amenity": "school"}, "6"),
    ({"building": "roof"}, "g"),
    ({"highway": "pedestrian", "area": "yes"}, "7"),
    ({"natural": "water"}, "~"),
    ({"natural": "water", "location": "underground"}, "g"),
]


def built_grid():
    sketch = Sketch().grid()
    for x in range(20, 240, 25):
        sketch.way(*rectangle(x + 100j, 14), building="house")
        sketch.way(*rectangle(x + 140j, 14), building="retail")
    return sketch


def test_each_kind_of_building_and_ground_has_its_tile(tmp_path):
    sketch = Sketch().grid(4)
    middles = [complex(60 + 120 * (at % 4), 60 + 120 * (at // 4)) for at in range(len(KINDS))]
    for middle, (tags, _) in zip(middles, KINDS, strict=True):
        sketch.way(*rectangle(middle, 40), **tags)
    sketch.way(*rectangle(60 + 420j, 90), landuse="industrial")
    sketch.way(*rectangle(60 + 420j, 30), building="yes")
    sketch.way(*rectangle(180 + 420j, 96), natural="wood")
    sketch.way(260 + 420j, 340 + 420j, highway="pedestrian")
    town = sketch.town(tmp_path)
    assert [town.at(middle) for middle in middles] == [glyph for _, glyph in KINDS]
    assert (town.at(60 + 420j), town.at(300 + 420j)) == ("5", "7")
    assert 50 <= town.count("t") <= 64


def test_houses_stand_back_from_a_slanting_street_and_none_is_lost(tmp_path):
    sketch, way = Sketch().grid(block_m=400), cmath.rect(1, 0.2)
    sketch.street(800 + 800j, 800 + 800j + 600 * way, highway="tertiary")
    for meters in range(50, 600, 37):
        sketch.way(*rectangle(800 + 800j + way * (meters + 10j), 9), building="house")
    town = sketch.town(tmp_path)
    city, (x, y) = town.city, town.tile(820 + 790j)
    assert np.count_nonzero(city.tiles[:y, x:] == HOUSES) == 15
    assert (city.plots.half_m[city.tiles.flat[city.plots.cells] == HOUSES] > 4).all()


@pytest.mark.parametrize("clipped", [False, True])
@pytest.mark.parametrize("sea", [-1, 1])
def test_the_sea_lies_to_the_right_of_its_coast(tmp_path, sea, clipped):
    sketch, y = built_grid(), 120 + 150 * sea
    coast = [complex(x, y) for x in (-900, 20, 120, 220, 900)][::-sea]
    sketch.way(*coast[:3], natural="coastline")
    sketch.way(*coast[2:], natural="coastline")
    sketch.way(*rectangle(complex(120, y + 80 * sea), 50), natural="coastline")
    if clipped:
        sketch.clip(coast[0], coast[-1])
    town = sketch.town(tmp_path, box=box(-40 - 200j, 280 + 440j))
    assert {town.at(complex(x, y + 25 * sea)) for x in (-50, 120, 290)} == {"~"}
    assert "~" not in {town.at(complex(120, y + 80 * sea)), town.at(60 + 60j), town.at(-30 + 120j)}


def test_a_lake_keeps_its_island_and_a_river_its_bridge(tmp_path):
    sketch, shore = built_grid(), rectangle(60 + 190j, 70)
    ways = [sketch.way(*shore[:3]), sketch.way(*shore[2:]), sketch.way(*rectangle(60 + 190j, 26))]
    sketch.multipolygon(ways, natural="water")
    sketch.way(-100 + 50j, 400 + 50j, waterway="river")
    town = sketch.town(tmp_path)
    assert (town.at(60 + 190j), town.at(37 + 190j)) == ("g", "~")
    assert "".join(town.at(x + 50j) for x in (108, 120, 132)) == "~║~"


@pytest.mark.parametrize("order", [1, -1])
def test_a_lake_that_runs_past_the_data_lies_away_from_the_town(tmp_path, order):
    sketch = built_grid()
    shore = sketch.way(*[-10 - 30j, 120 - 25j, 250 - 30j][::order])
    sketch.multipolygon([shore, 9999], natural="water")
    town = sketch.town(tmp_path)
    assert (town.at(120 - 55j), town.at(60 + 50j)) == ("~", "g")


def test_police_stations_are_the_real_ones(tmp_path):
    sketch = built_grid()
    sketch.way(*rectangle(200 + 215j, 20), building="yes", amenity="police")
    sketch.node(201 + 215j, amenity="police")
    sketch.node(30 + 20j, amenity="police")
    town = sketch.town(tmp_path)
    assert town.count("P") == town.summary.kept["police station"] == 2
    for x, y in map(town.tile, (200 + 215j, 30 + 20j)):
        assert STATION in town.city.tiles[y - 2 : y + 3, x - 2 : x + 3]


def test_bare_streets_get_homes_and_a_station_and_a_shift_runs_on_them(tmp_path):
    town = Sketch().grid(3).town(tmp_path)
    assert town.count("P") == town.summary.added["police station"] == 1
    world = roadsim.World(town.city, mode="dispatch", auto=True)
    world.run(90)
    assert len(world.cars) > 3
    assert world.report().score > 0


def test_only_residential_streets_without_buildings_get_invented_ones(tmp_path):
    sketch = Sketch()
    sketch.street(0, 200, 600)
    sketch.street(200, 200 + 400j, highway="secondary")
    for x in range(10, 200, 20):
        sketch.way(*rectangle(x + 20j, 12), building="office")
    town = sketch.town(tmp_path)
    (east, y), rows = town.tile(280), town.city.rows
    assert sum(row[east:].count("1") for row in rows[y - 1 : y + 2]) == town.count("1") > 15


def test_a_town_with_one_bridge_gets_fewer_trips(tmp_path):
    def trips(bridges):
        sketch = Sketch().grid(3)
        for x in (600, 720, 840, 960):
            sketch.street(*(complex(x, y) for y in (0, 120, 240, 360)))
        for row, y in enumerate((120j, 0j, 240j, 360j)):
            sketch.street(*(x + y for x in (360, 600, 720, 840, 960)[row >= bridges :]))
        for x, y in product((60, 180, 300, 660, 780, 900), (60, 180, 300)):
            sketch.way(*rectangle(complex(x, y), 100), building="apartments")
        return sketch.town(tmp_path).summary.trips_an_hour

    assert 500 < trips(1) < trips(4)

"""A town that gets more land, and more trips."""

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, HOUSES, MAX_TILES, NORTH, SHOPS, SOUTH, TREES, WEST
from roadsim.mapfile.building.beginnings import empty_map
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import Bulldoze, Paint, Road
from roadsim.mapfile.edit.enlarging import enlarged, shift_between
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.map_edits import edited, order_between

TOWN = """\
origin: 60,25 at {1}
trips {1} to A: 100 an hour ; from the farm
junction {3}: stop
street {1}: Mill Lane
zone {0} to {6}: 30 km/h
bus 7: {1} {6} every 5 min

  111|
  ---+--A
  111|44
"""


def town(dx=0, dy=0):
    return TOWN.format(*(f"{x + dx},{1 + dy}" for x in range(7)))


@pytest.mark.parametrize(
    ("way", "shift"), [(EAST, (0, 0)), (SOUTH, (0, 0)), (WEST, (10, 0)), (NORTH, (0, 10))]
)
def test_more_land_moves_every_line_with_its_tile(way, shift):
    old = parse_city(town())
    new, (dx, dy) = enlarged(old, way), shift
    assert (new.width, new.height) == ((17, 3) if way in (EAST, WEST) else (7, 13))
    assert np.array_equal(new.tiles[dy : dy + 3, dx : dx + 7], old.tiles)
    assert new.text.split("\n\n")[0] == town(dx, dy).split("\n\n")[0]
    assert shift_between(old, new) == shift and shift_between(new, old) == (-dx, -dy)


def test_a_map_grows_no_further_than_the_limit():
    with pytest.raises(RoadsimError, match="the limit is"):
        enlarged(parse_city("-" * (MAX_TILES - 9)), WEST)


def rates(city):
    return city.settings.flows[0].per_hour, city.settings.walks[0].per_hour


def test_trips_and_walks_follow_the_buildings_whatever_adds_or_removes_them():
    city, seen = empty_map(), []
    for sketch in (
        Paint((0, 0), (9, 4), HOUSES),
        Paint((0, 0), (9, 0), SHOPS),
        Road(RoadKind.TWO_WAY, (0, 2), (20, 2)),
        Paint((0, 4), (9, 4), TREES),
        Bulldoze((0, 0), (20, 9)),
    ):
        old, city = city, sketch.applied_to(city)
        seen.append(rates(city))
        assert edited(old, order_between(old, city)).text == city.text
    assert seen == [(520, 280), (580, 340), (500, 300), (420, 260), rates(empty_map())]


def test_only_a_line_that_says_so_follows_and_a_replay_agrees_even_at_zero():
    old = parse_city("trips: 10 an hour ; Follows the buildings\nwalks: 50\n1111\n----\n")
    new = Bulldoze((0, 0), (2, 0)).applied_to(old)
    assert rates(new) == (0, 50)
    assert edited(new, order_between(new, old)).text == old.text

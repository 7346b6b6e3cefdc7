"""What becomes of a gateway when its road is changed."""

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.building.sketches import Bulldoze
from roadsim.runtime.map_edits import edited, order_between
from tests.mapfile.building.test_building import built, road

TOWN = """\
gateway A: 400 an hour ; counted
trips A to 1,0: 60 an hour
bus 1: 2,2 A every 5 min

|1............
|.............
+-----A......|
|............|
|............|
"""


@pytest.mark.parametrize(
    ("sketch", "end"),
    [
        (road((6, 2), (9, 2)), (9, 2)),
        (road((6, 2), (6, 4)), (6, 4)),
        (road((4, 2), (4, 4)), (6, 2)),
        (Bulldoze((5, 2), (6, 2)), (4, 2)),
    ],
)
def test_it_stays_at_the_end_of_its_road_with_its_trips_and_buses(sketch, end):
    old, city = built(TOWN), built(TOWN, sketch)
    assert city.gateways == {end}
    assert city.settings.flows[0].ends[0] == city.settings.buses[0].stops[-1] == end
    assert "400 an hour ; counted" in city.text
    assert edited(old, order_between(old, city)).settings == city.settings


@pytest.mark.parametrize(
    "sketch", [road((6, 2), (13, 2)), road((6, 0), (6, 4)), Bulldoze((1, 2), (6, 2))]
)
def test_it_goes_when_its_road_has_no_dead_end_any_more(sketch):
    assert not built(TOWN, sketch).settings.gateways


def test_no_road_may_block_it():
    with pytest.raises(RoadsimError, match="road in its way"):
        built(TOWN, road((8, 0), (8, 4)))

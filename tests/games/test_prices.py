import pytest

from roadsim.games.prices import cost_of
from roadsim.mapfile.edit.edits import with_setting
from roadsim.mapfile.reader import parse_city

SIDE = "|..........|..........|\n"
EDGE = "+----------+----------+\n"
TOWN = parse_city(EDGE + SIDE * 4 + EDGE)


@pytest.mark.parametrize(
    ("line", "cost"),
    [
        ("junction 11,0: lights", 20),
        ("street 5,0: 30 km/h", 20),
        ("lanes 5,0 east: straight", 20),
        ("lanes 5,0 east: straight | right", 60),
        ("barrier 5,0: bollards", 20),
        ("zone 0,0 to 9,5: 30 km/h", 20),
        ("crossing 5,0: zebra", 10),
        ("bus 1: 5,0 to 16,0, every 3 min", 50),
        ("bus 1: 5,0 to 16,0, every 1 min", 130),
    ],
)
def test_everything_has_its_price_and_taking_it_away_earns_nothing(line, cost):
    changed = with_setting(TOWN, line)
    assert cost_of(changed, TOWN) == cost
    assert cost_of(changed, changed) == cost_of(TOWN, changed) == 0

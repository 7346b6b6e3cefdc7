"""A street's name that reads like a rule."""

import re

import pytest

from roadsim.city.settings import StreetSetting
from roadsim.mapfile.edit.edits import with_street
from roadsim.mapfile.reader import parse_map
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text

GRID = "\n+-A-+-+\n|   | |\n+---+-+"
ADVICE = {
    "no entry": '"street A: closed"',
    "No Entry": '"street A: closed"',
    "close": '"street A: closed"',
    "close, 30 km/h": '"street A: closed, 30 km/h"',
    "Road closed": '"street A: closed"',
    "closed to traffic": '"street A: closed"',
    "pedestrians only": '"street A: closed"',
    "Mill Lane closed": '"street A: Mill Lane, closed"',
    "Mill Lane (30 km/h)": '"street A: Mill Lane, 30 km/h"',
    "speed limit 30": '"street A: 30"',
    "maxspeed=20 mph": '"street A: 20 mph"',
    "20 miles per hour": '"street A: 20 mph"',
    "30 zone, closed": '"street A: 30, closed"',
    "slow": '"street A: 30 km/h"',
    "one-way": "type > < ^ or v",
    "One Way": "type > < ^ or v",
    "eastbound only": "type > < ^ or v",
    "two-way": "delete",
    "bus lane": '"lanes X,Y east: any | bus"',
    "3 lanes": '"lanes X,Y east: 2"',
    "no left turn": '"lanes X,Y east: straight right"',
    "no through road": '"barrier X,Y: bollards"',
    "buses only": '"barrier X,Y: bus gate"',
    "cycle lane": "for all traffic or for buses",
    "no parking": "no such rule",
    "stop": '"junction X,Y: stop"',
    "traffic lights": '"junction X,Y: lights"',
    "give way": '"junction X,Y: main east-west"',
    "no overtaking": '"overtaking: off"',
}
NAMES = [
    *("Bus Lane", "The Close", "Tern Close", "Tramway", "1st Avenue", "Route 66", "A40"),
    *("mill lane", "North Street", "East", "Four Lanes End", "Toll Road", '"no entry"'),
]


@pytest.mark.parametrize("value", ADVICE)
def test_it_earns_a_warning_with_a_line_that_works(value):
    (warning,) = parse_map(f"street A: {value}{GRID}").warnings
    assert (warning.line, warning.column) == (1, 11) and ADVICE[value] in warning.message
    for line in re.findall('"((?:street|junction|overtaking)[^"]*:[^"]*)"', warning.message):
        beside = "" if line.startswith("street") else "street A: Mill Lane\n"
        mended = parse_map(beside + line.replace("X,Y", "4,0") + GRID)
        assert not any("name" in each.message for each in mended.warnings)


@pytest.mark.parametrize("name", NAMES)
def test_a_real_name_or_a_quoted_one_earns_none(name):
    assert parse_map(f"street A: {name}{GRID}").warnings == []


def test_beside_a_name_it_is_an_error_with_the_same_advice():
    with pytest.raises(MapError, match=r"one-way.* type > < \^ or v"):
        parse_map(f"street A: Mill Lane, one-way{GRID}")


@pytest.mark.parametrize("name", ["no entry", "Close", "3 lanes", "Route 30 mph"])
def test_a_name_that_roadsim_writes_stays_a_name(name):
    city = with_street(parse_map(GRID.replace("A", "-")).city, StreetSetting((2, 0), name))
    for text in (city.text, city_text(city)):
        reading = parse_map(text)
        assert reading.warnings == [] and reading.city.name_at((2, 0)) == name

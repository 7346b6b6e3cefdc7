"""Where counts lie, and which contradict each other."""

from functools import cache
from pathlib import Path

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import COMPASS
from roadsim.experiments.calibration.contradictions import believed, contradictions
from roadsim.experiments.calibration.sites import counts_on
from roadsim.experiments.calibration.table import Row
from roadsim.experiments.watching.directions import Directions
from roadsim.mapfile.reader import parse_city
from roadsim.network.build import build_network

# The top of the map is the true west.
TOWN = r"""origin: 50,10 at 10,5 turned 90
street A: Mill Lane
street 10,2: Stow and Wold Road
..........|..........
..........|..........
..........|..........
..........|..........
..........|..........
-----A----+------o---
..........v......|...
..........|......|...
..........\-\....|...
............\-\..|...
..............\--/...
"""


@cache
def directions(text=TOWN):
    city = parse_city(text)
    return Directions(city, build_network(city))


def counts(*rows, text=TOWN):
    rows = [Row(line, *row) for line, row in enumerate(rows, 2)]
    return counts_on(directions(text).city, directions(text), rows, Path("counts.csv"))


def on_earth(x, y):
    return directions().city.settings.origin.place_of(complex(x, y))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("place", "heading", "found"),
    [
        ((5, 5), "east", (5, 5, "east")),
        ("5,5", "wb", (5, 5, "west")),
        ("A", "westbound", (5, 5, "west")),
        ("mill lane", "e", (5, 5, "east")),
        ('"Mill Lane" at "Stow and Wold Road"', "east", (5, 5, "east")),
        ("Stow and Wold Road", "south", (10, 2, "south")),
        (on_earth(5.2, 6.9), "north", (5, 5, "east")),
        (on_earth(5.8, 4.0), 170.0, (5, 5, "west")),
        (on_earth(12.4, 9.0), "north-east", (12, 9, "south")),
    ],
)
def test_a_count_finds_its_street_and_direction(place, heading, found, side):
    text = f"drive: {side}\n{TOWN}"
    ((move, *_),), own = counts((place, heading, 1), text=text), directions(text)
    x, y = own.tile_of(own.onto[move])
    assert abs(x - found[0]) + abs(y - found[1]) <= 1
    assert COMPASS[own.way[move]] == found[2] or y > 7


@pytest.mark.parametrize(
    ("place", "heading", "words"),
    [
        ((3, 3), "east", "3,3 is on no street.* nearest is 3,5"),
        ((99, 5), "east", "off the map"),
        ((5, 5), "north", "Give east or west"),
        ((10, 7), "north", "Give south,"),
        ((5, 5), 90.0, "needs lat and lon"),
        ((5, 5), "both", "a row of its own"),
        ("Mill Lain", "east", 'Did you mean "Mill Lane"'),
        (on_earth(2.5, 0.5), "north", "on no street: the nearest is 60 m away"),
        (on_earth(3.5, 5.5), "east", "no traffic goes that way"),
        (50 + 10j, "north", "Swap lat and lon"),
    ],
)
def test_a_count_on_no_street_is_refused_by_its_line(place, heading, words):
    with pytest.raises(RoadsimError, match=f"^counts.csv:3: .*{words}"):
        counts(((5, 5), "east", 1), (place, heading, 1))


def named(*rows):
    found = contradictions(directions(), counts(*(((x, y), *rest) for x, y, *rest in rows)))
    return [
        words.split(" contradict")[0].removeprefix("the counts on lines ") for _, words in found
    ]


def test_counts_of_one_street_must_agree():
    assert named((3, 5, "east", 300), (5, 5, "west", 900), (7, 5, "east", 600)) == ["2 and 4"]
    assert named((3, 5, "east", 300), (7, 5, "east", 330)) == []


def test_a_junction_can_neither_swallow_cars_nor_make_them():
    exits = (10, 2, "north", 100), (13, 5, "east", 100), (10, 7, "south", 100)
    assert named((5, 5, "east", 600), *exits) == ["2, 3, 4 and 5"]
    assert named((5, 5, "east", 600), *exits[:2]) == []
    assert named((5, 5, "east", 330), *exits) == []
    ways_in = (10, 2, "south", 100), (13, 5, "west", 100)
    assert named((5, 5, "west", 600), *ways_in) == ["2, 3 and 4"]


def test_nor_can_a_roundabout():
    exits = (19, 5, "east", 100), (13, 5, "west", 100)
    assert named((13, 5, "east", 700), *exits) == ["2, 3 and 4"]


@pytest.mark.parametrize(("low", "fitted"), [(380, [380, 400]), (150, [400, 400])])
def test_of_a_streets_counts_that_disagree_the_highest_is_fitted(low, fitted):
    told = counts(((2, 5), "east", low), ((7, 5), "east", 400), ((7, 5), "west", 90))
    assert sorted(count.per_hour for count in believed(directions(), told)) == [90, *fitted]

"""What `check` says of bans, barriers and bus lanes."""

import pytest

from roadsim.mapfile.reader import parse_map
from tests.mapfile.drawings import ENGINEERED, blocks

# A dead end with a house leaves the top road at 10,0, and a short cut joins that at 30,0.
GRID = "\n".join(
    [
        "+---------+-------------------+-----+",
        *["|.........|...................|.....|"] * 2,
        "|.........|...................v.....|",
        *["|.........|1..................|.....|"] * 4,
        "|.............................|.....|",
        "+-----------------------------+-----+",
    ]
)
NO_WAY_IN = "lanes 5,0 east: straight\nlanes 15,0 west: straight\n"


def warnings(lines, grid=GRID):
    return [(each.tile, each.message) for each in parse_map(f"{lines}\n{grid}").warnings]


@pytest.mark.parametrize(
    ("lines", "words", "column"),
    [
        (NO_WAY_IN, "banned turns leave these roads no legal way in", 10),
        ("lanes 15,0 east: straight\nlanes 33,0 west: straight", "no legal way in", 30),
        ("barrier 10,4: bollards", "beyond this barrier have no way in or out", 10),
    ],
)
def test_roads_that_are_cut_off_earn_a_warning_with_the_cause(lines, words, column):
    found = warnings(lines)
    assert found and all(words in message and x == column for (x, _), message in found)


def test_bans_can_leave_no_way_out():
    grid = "+----+..|\n|....|..|\n+----+--+\n|....|..|\n+----+..|"
    found = warnings("lanes 8,1 south: straight\nlanes 8,3 north: straight", grid)
    assert [tile for tile, message in found if "no legal way out" in message] == [(8, 1), (8, 3)]


def test_a_street_for_buses_is_no_way_for_cars():
    grid = "+--+------+--+\n|..|......|..|\n+--+......+--+\n|..|\n+--+"
    ((_, message),) = warnings("lanes 6,0 east: bus", grid)
    assert "kept for buses" in message and "no way in for cars" in message


def test_trips_into_a_banned_street_have_no_route_and_those_out_of_it_have():
    found = warnings(NO_WAY_IN + "trips 11,5 to 20,9: 9\ntrips 20,9 to 11,5: 9")
    assert ["no route" in message for _, message in found] == [True, False]


@pytest.mark.parametrize(
    "lines",
    [
        "lanes 10,10 east: straight right",
        "lanes 10,10 east: bus\nlanes 10,10 west: bus",
        "lanes 30,10 west: straight\nlanes 20,5 south: straight\nlanes 20,15 north: straight",
        "barrier 10,10: bollards\ntrips 10,9 to 12,11: 9\ntrips 2,10 to 18,10: 9",
        "barrier 1,10: bus gate\nbarrier 21,10: bollards\nbarrier 0,1: bollards",
    ],
)
def test_a_sound_map_earns_none(lines):
    assert warnings(lines, blocks()) == []


def test_a_map_with_every_kind_of_line_earns_none():
    assert parse_map(ENGINEERED).warnings == []


def test_a_zone_with_no_street_earns_one():
    ((_, message),) = warnings("zone 2,2 to 5,5: 30")
    assert "no street" in message

"""The sketches of crossings, walks and bus lines."""

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.settings import CrossingKind
from roadsim.mapfile.building import transit
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.map_edits import edited, order_between
from tests.mapfile.drawings import blocks

BUS = 'bus 7: A "High Street" 30,0 every 5 min to 2 h ; weekdays'
LINES = f"{BUS}\nbus N: 2,0 9,0 every 60\nstreet 20,5: High Street\nstreet 30,20: closed\n"
TOWN = parse_city(LINES + blocks({(3, 10): "A"}))


@pytest.mark.parametrize(
    ("sketch", "was", "now"),
    [
        (transit.AddStop("7", (9, 10)), "A", "A 9,10"),
        (transit.AddStop("7", (40, 5)), "30,0", "30,0 40,5"),
        (transit.AddStop("7", (3, 10)), "30,0", "30,0 A"),
        (transit.MoveStop("7", (30, 0), (33, 0)), "30,0", "33,0"),
        (transit.MoveStop("7", (30, 0), None), " 30,0", ""),
        (transit.AndBack("7"), "30,0", '30,0 "High Street" A'),
        (transit.Interval("7", 120), "5 min", "2 min"),
    ],
)
def test_a_change_keeps_the_lines_markers_names_times_and_comment(sketch, was, now):
    new = sketch.applied_to(TOWN)
    assert new.text == TOWN.text.replace(BUS, BUS.replace(was, now))
    assert edited(TOWN, order_between(TOWN, new)).settings == new.settings


@pytest.mark.parametrize(
    ("sketch", "words"),
    [
        (transit.AddStop("7", (30, 20)), "No bus could drive that way"),
        (transit.AddStop("7", (30, 0)), "its last stop so far"),
        (transit.AddStop("8", (5, 0)), "is gone"),
        (transit.MoveStop("N", (2, 0), None), "needs two stops"),
        (transit.BusName("7", "n"), "a bus n already"),
        (transit.BusName("7", "é"), "1 to 3 letters"),
    ],
)
def test_a_change_that_cannot_be_made_says_why(sketch, words):
    with pytest.raises(RoadsimError, match=words):
        sketch.applied_to(TOWN)


@pytest.mark.parametrize("avenue", ["+--<--+\n+-->--+", "drive: left\n+-->--+\n+--<--+"])
def test_a_crossing_is_placed_on_both_halves_of_an_avenue_and_removed_from_both(avenue):
    city = transit.Crossing((2, 0), CrossingKind.ZEBRA).applied_to(parse_city(avenue))
    assert [each.tile for each in city.settings.crossings] == [(2, 0), (2, 1)]
    assert transit.Crossing((2, 1), None).applied_to(city).text == avenue


def test_added_walks_and_their_undoing_reach_a_recording():
    new = transit.Walks().applied_to(TOWN)
    assert new.settings.walks
    for old, after in ((TOWN, new), (new, TOWN)):
        assert edited(old, order_between(old, after)).settings == after.settings

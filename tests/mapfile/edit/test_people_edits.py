"""Walks, crossings and buses, as orders set them and as the grid changes under them."""

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.edit.edits import with_setting, with_typed
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.map_edits import edited, order_between
from tests.mapfile.drawings import blocks

LINES = """\
street 20,5: High Street
walks A to 1,1: 60 an hour
crossing 8,10: zebra ; by the school
bus B: A 8,10 "High Street" 30,0 every 5 min ; weekdays
bus 7: 8,10 30,10 every 2 min
"""
TOWN = parse_city(LINES + blocks({(3, 10): "A"}))


def lines_of(city):
    return [line for line in city.text.splitlines() if ":" in line]


def test_a_line_replaces_that_of_its_subject_and_one_with_no_value_removes_it():
    new = with_setting(TOWN, "bus b: 5,0 9,0 every 60 s", "crossing 8,10: lights", "bus 7:")
    new = with_setting(new, "walks 3,10 to 1,1: 5", "crossing 9,10: zebra", "walks: 9")
    assert lines_of(new)[1:] == [
        "walks A to 1,1: 5",
        "crossing 8,10: lights ; by the school",
        "bus B: 5,0 9,0 every 60 s ; weekdays",
        "crossing 9,10: zebra",
        "walks: 9",
    ]
    bare = with_setting(new, "walks A to 1,1:", "walks:", "crossing 8,10:", "bus B:")
    assert lines_of(bare)[1:] == ["crossing 9,10: zebra"] and "A" not in bare.text
    with pytest.raises(RoadsimError, match="Put the stop on a tile of the street"):
        with_setting(TOWN, "bus 8: 1,1 5,0 every 1 min")


def test_a_stop_goes_with_its_road_and_a_line_with_its_last_but_one_stop():
    assert lines_of(with_typed(TOWN, ((8, 10), "."), ((3, 10), "-")))[1:] == [
        "walks 3,10 to 1,1: 60 an hour",
        'bus B: 3,10 "High Street" 30,0 every 5 min ; weekdays',
    ]


def test_a_stop_stays_where_a_name_that_is_gone_was():
    town = parse_city('street 1,0: Lane\nbus 1: "Lane" 1,2 5,2 every 60\n---\n\n------')
    assert lines_of(with_typed(town, ((0, 0), "..."))) == ["bus 1: 1,2 5,2 every 60"]


def test_a_new_junction_takes_a_crossing_away_and_leaves_the_stops():
    new = with_typed(TOWN, ((8, 10), "+"), ((8, 11), "|"))
    assert not new.settings.crossings and new.settings.buses == TOWN.settings.buses


def test_both_follow_a_road_that_is_laid_again_beside_them():
    new = with_typed(TOWN, ((6, 10), "+...+"), ((6, 11), "+---+"))
    assert [each.tile for each in new.settings.crossings] == [(8, 11)]
    assert [bus.stops[:2] for bus in new.settings.buses] == [
        ((8, 11), (30, 10)),
        ((3, 10), (8, 11)),
    ]


def test_a_line_that_an_undo_brings_back_replays_as_the_same_world():
    without = with_setting(TOWN, "bus B:", "crossing 8,10:")
    assert edited(without, order_between(without, TOWN)).settings == TOWN.settings

from dataclasses import replace

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, NORTH, WEST
from roadsim.city.settings import BarrierKind, BarrierSetting, LanesSetting, LaneUse, ZoneSetting
from roadsim.city.stages import USUAL_STAGES
from roadsim.mapfile.edit import edits
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.settings.headings import open_chains
from tests.mapfile.drawings import blocks, limit_kmh

NAMED = "street 10,10: Mill Lane, 50\nstreet 20,5: High Street\n"
SIDE_ROAD = ((6, 10), "+"), ((6, 11), "|")


def town(lines, typed=()):
    return parse_city(f"{lines}\n{blocks(typed)}")


def lines_of(city):
    return [line for line in city.text.splitlines() if ":" in line]


def lanes_at(city, tile, heading):
    chains = open_chains(city, tile, heading)
    own = (at for at in city.settings.lanes if open_chains(city, at.tile, at.heading) == chains)
    return next((len(setting.lanes) for setting in own), None)


@pytest.mark.parametrize(
    ("setting", "line"),
    [
        (LanesSetting((10, 10), (LaneUse(),) * 2, WEST), "lanes 10,10 west: 2"),
        (BarrierSetting((10, 10), BarrierKind.BUS_GATE), "barrier 10,10: bus gate"),
        (ZoneSetting(((1, 2), (9, 12)), 30 / 3.6), "zone 1,2 to 9,12: 30 km/h"),
    ],
)
def test_a_line_comes_and_goes(setting, line):
    city = town("name: Ashby")
    added = edits.with_line_for(city, setting)
    assert lines_of(added) == ["name: Ashby", line]
    assert edits.without_line_for(added, setting).text == city.text


def test_a_line_takes_the_place_of_that_for_its_own_direction():
    city = town("lanes A east: 2 ; wide\nlanes A west: 2\nstreet A east: 30", {(9, 10): "A"})
    city = edits.with_setting(city, "lanes 3,10 east: left | any", "street 3,10 west: 20")
    assert lines_of(city) == [
        "lanes A east: left | any ; wide",
        "lanes A west: 2",
        "street A east: 30",
        "street 3,10 west: 20",
    ]


def test_a_barrier_moves_along_its_street():
    for place in ("10,10", '"Mill Lane"'):
        city = edits.with_setting(
            town(f"{NAMED}barrier {place}: bollards"), "barrier 5,10: bollards"
        )
        assert lines_of(city)[2:] == ["barrier 5,10: bollards"]


def test_both_parts_of_a_street_keep_its_lanes_and_limits():
    city = edits.with_typed(town("lanes 10,10 east: any | bus\nstreet 10,10 west: 30"), *SIDE_ROAD)
    for tile in ((3, 10), (15, 10)):
        assert (lanes_at(city, tile, EAST), lanes_at(city, tile, WEST)) == (2, None)
        assert (limit_kmh(city, tile, EAST), limit_kmh(city, tile, WEST)) == (50, 30)


def test_turns_stay_with_their_junction():
    city = edits.with_typed(town("lanes 2,10 east: left | straight right"), *SIDE_ROAD)
    assert lines_of(city) == ["lanes 13,10 east: left | straight right"]


def test_a_line_that_moves_round_a_bend_takes_the_heading_there():
    city = edits.with_typed(town("street 15,0 east: 30"), ((2, 0), "+"), ((2, 1), "|"))
    assert limit_kmh(city, (0, 5), NORTH) == limit_kmh(city, (9, 0), EAST) == 30


def test_a_one_way_street_that_is_turned_round_keeps_its_width():
    city = edits.with_typed(town("lanes 10,10: 3", {(5, 10): ">"}), ((5, 10), "<"))
    assert lanes_at(city, (10, 10), WEST) == 3


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("barrier 6,10: bollards", SIDE_ROAD),
        ("barrier A: bollards", [((3, 10), ">")]),
        ("lanes A east: left | straight", [((20, 9), "1")]),
        ("lanes A east: 2", [((3, 10), "<")]),
        ('junction "Mill Lane" at "High Street": stop', [((20, 9), "1"), ((20, 11), "1")]),
    ],
)
def test_a_line_that_no_longer_fits_is_dropped(line, runs):
    city = town(NAMED + line, {(12, 10): "A"} if " A" in line else {})
    city = edits.with_typed(city, *runs)
    assert all(line.startswith("street") for line in lines_of(city)) and "A" not in city.text
    assert city.name_at((15, 10)) == "Mill Lane"


def test_lights_outlast_stages_that_no_longer_suit():
    city = edits.with_typed(town("junction 20,10: lights east, west, north, south"), ((20, 9), "1"))
    assert lines_of(city) == ["junction 20,10: lights"]
    assert city.settings.junctions[0].stages == USUAL_STAGES


def test_a_name_follows_its_street_through_an_edit():
    line = 'street "Mill Lane": 20 ; the school'
    city = edits.with_typed(town(NAMED + line), *SIDE_ROAD)
    assert line in lines_of(city) and limit_kmh(city, (3, 10), EAST) == 20


def test_trips_stay_where_their_street_was():
    city = parse_city('street 1,0: Spur\ntrips "Spur" to 0,2: 60\n---\n...\n---')
    assert lines_of(edits.with_typed(city, ((0, 0), "..."))) == ["trips 1,0 to 0,2: 60"]


def test_a_name_that_a_line_uses_is_not_taken_away():
    city = town(NAMED + 'street "Mill Lane": 20')
    with pytest.raises(RoadsimError, match='uses the name "Mill Lane"'):
        edits.with_street(city, replace(edits.street_setting_at(city, (5, 10)), name="Weir"))


def test_an_edit_of_one_place_changes_the_named_line_that_wins_there():
    lines = 'junction "Mill Lane" at "High Street": {}\nstreet "Mill Lane": {}'
    city = town(NAMED + lines.format("stop", "20 km/h, closed"))
    city = edits.with_closure(edits.with_setting(city, "junction 20,10: none"), (30, 10), False)
    assert lines_of(city) == (NAMED + lines.format("none", "20 km/h")).splitlines()
    assert edits.street_setting_at(city, (5, 10)).limit_mps == pytest.approx(20 / 3.6)


def test_lanes_that_do_not_fit_are_refused_under_a_named_line_too():
    with pytest.raises(RoadsimError, match="has only left and right"):
        edits.with_setting(town(NAMED + 'lanes "Mill Lane" east: 2'), "lanes 30,10 east: straight")

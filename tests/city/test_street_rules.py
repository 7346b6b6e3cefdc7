"""Lanes, barriers, limits and reach, as a map's text gives them."""

import random
from itertools import pairwise

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import CURB_OFFSET_M, EAST, NORTH, SOUTH, WEST
from roadsim.city.lanes.strips import turn_words
from roadsim.city.settings import Use
from roadsim.mapfile.generators import MapKind, generate_text
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.mapfile.writer import city_text
from tests.mapfile.drawings import ENGINEERED, any_line, blocks, limit_kmh


def town(lines, typed=()):
    return parse_city(f"{lines}\n{blocks(typed)}")


def across(city, x):
    """From north to south at the east side of a tile of the middle road: > east, < west, B bus."""
    row = city.sections.rows[x, 10][EAST]
    return "".join(
        "." if s.use == Use.SHOULDER else "B" if s.use == Use.BUS else "<>"[s.leaves] for s in row
    )


@pytest.mark.parametrize(
    ("lines", "typed", "row"),
    [
        ("lanes 10,10 east: 2", "-", "<>>"),
        ("lanes 10,10 east: 2\ndrive: left", "-", ">><"),
        ("lanes 10,10 east: any | bus", "-", "<>B"),
        ("lanes 10,10: 3", ">", ">>>"),
        ("lanes 10,10: 1", ">", ".>"),
        ("lanes 10,10: bus | any", "<", "<B"),
    ],
)
def test_lanes_lie_side_by_side_between_the_curbs(lines, typed, row):
    city = town(lines, {(5, 10): typed})
    offsets_m = [strip.offset_m for strip in city.sections.rows[12, 10][EAST]]
    assert across(city, 12) == row and max(map(abs, offsets_m)) < CURB_OFFSET_M - 1.3
    assert all(right - left > 2.7 for left, right in pairwise(offsets_m))


def test_the_middle_lane_serves_each_direction_before_its_junction():
    city = town("lanes 10,10 east: left | straight right\nlanes 10,10 west: 2")
    assert (across(city, 2), across(city, 18)) == ("<<>", "<>>")
    marks = [turn_words(strip.turns) for strip in city.sections.rows[18, 10][EAST]]
    assert marks == ["", "left", "straight right"]


def test_a_third_lane_opens_only_beyond_a_sharp_bend():
    rows = town("lanes 10,0 east: 2").sections.rows
    assert [len(rows[tile][way]) for tile, way in (((0, 5), NORTH), ((18, 0), EAST))] == [2, 3]


@pytest.mark.parametrize(
    ("lanes", "allowed"),
    [("straight right", "straight right"), ("left | any", "left straight right"), ("2", None)],
)
def test_a_turn_that_no_lane_has_is_banned(lanes, allowed):
    turns = town(f"lanes 10,10 east: {lanes}").sections.allowed_turns.get(((20, 10), EAST))
    assert (turns and turn_words(turns)) == allowed


@pytest.mark.parametrize(
    ("x", "turning_places", "gated"), [(10, {9, 11}, {10}), (2, {3}, {1, 2}), (19, {18}, {19})]
)
def test_cars_turn_back_on_either_side_of_a_barrier(x, turning_places, gated):
    city = town(f"barrier {x},10: bollards")
    assert {x for x, _ in city.barriers.turning_places} == turning_places
    assert {x for (x, _), _ in city.barriers.gated} == gated
    assert not city.is_open[city.streets.runs_at(x, 10, [EAST, WEST])].any()
    assert city.reach.has_way_back[city.is_open].all()


def test_a_ban_can_leave_a_direction_with_no_way_in():
    lines = "lanes 30,10 west: left right\nlanes 20,5 south: straight\nlanes 20,15 north: straight"
    # Cars may turn back at a junction, but not from a lane that has arrows.
    for own, has_way_in in (("2", True), ("left | straight right", False)):
        city = town(f"{lines}\nlanes 10,10 east: {own}")
        runs = city.streets.runs_at(10, 10, [EAST, WEST])
        assert city.reach.has_way_back[runs].tolist() == [True, has_way_in]


def test_a_limit_holds_for_one_direction_round_its_bends():
    city = town("street 10,0 east: 30\nstreet 5,0: 70")
    assert [limit_kmh(city, (0, 5), way) for way in (NORTH, SOUTH)] == [30, 70]


@pytest.mark.parametrize("step", [1, -1])
def test_a_zone_has_each_street_that_reaches_into_it_and_the_smaller_zone_wins(step):
    city = town("\n".join(["zone 18,9 to 20,11: 40", "zone 0,5 to 20,15: 20"][::step]))
    assert [limit_kmh(city, (x, 10), EAST) for x in (2, 30)] == [40, 50]
    assert limit_kmh(city, (10, 0), EAST) == 20


@pytest.mark.parametrize("seed", range(3))
def test_any_lines_load_or_are_refused_with_a_message(seed):
    dice, loaded = random.Random(seed), 0
    text = generate_text(MapKind.CITY, 40, 30, seed) if seed else ENGINEERED
    city = parse_city("drive: left\n" * (seed == 2) + text)
    for _ in range(30):
        try:
            reading = parse_map(f"{any_line(dice, city)}\n{city.text}")
        except RoadsimError:
            continue
        city, loaded = reading.city, loaded + 1
        assert all(warning.message for warning in reading.warnings) and city.limits_mps.all()
    assert loaded >= 3 and parse_city(city_text(city)).settings == city.settings

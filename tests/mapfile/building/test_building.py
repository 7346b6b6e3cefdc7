import random

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, HOUSES, SOUTH, WATER, Form
from roadsim.mapfile.building.paths import area
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import (
    Bulldoze,
    Crossroads,
    Direction,
    Paint,
    PlainJunction,
    Road,
    Roundabout,
)
from roadsim.mapfile.building.works import sense_in
from roadsim.mapfile.edit.edits import street_setting_at
from roadsim.mapfile.reader import parse_city
from tests.mapfile.building.sketching import TOWNS, any_sketch

EMPTY = "..........\n" * 7


def built(text, *sketches):
    city = parse_city(text)
    for sketch in sketches:
        city = sketch.applied_to(city)
    return city


def road(start, end, kind=RoadKind.TWO_WAY, **options):
    return Road(kind, start, end, **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (".....\n-----\n.....", "..|..\n--+--\n..|.."),
        ("ggggg\n╞═══╡\nggggg", "gg╥gg\n╞═╬═╡\ngg╨gg"),
        ("  .....\n  ─────\n  .....", "  ..╷..\n  ──┼──\n  ..╵.."),
        ("ggggg\nÆÍÍÍµ\nggggg", "ggÒgg\nÆÍÎÍµ\nggÐgg"),
    ],
)
def test_a_road_is_typed_in_the_spelling_of_its_map(before, after):
    assert built(before, road((2, 0), (2, 2))).text == after


def test_roads_side_by_side_join_only_where_they_were_drawn_to():
    left = road((1, 1), (4, 1)), road((4, 1), (4, 4))
    city = built(EMPTY, *left, road((5, 4), (5, 1)), road((5, 1), (8, 1)))
    assert city.rows[1] == "g╞══╗╔══╡g"


def test_a_road_that_stops_just_short_of_others_meets_them():
    text = "|.....|\n|.....|\n|.....|"
    assert built(text, road((1, 1), (5, 1))).text == built(text, road((0, 1), (6, 1))).text


def test_each_kind_of_road():
    assert built(EMPTY, road((8, 1), (1, 1), RoadKind.ONE_WAY)).text.split()[1] == ".---<----."
    avenue = built(EMPTY, road((1, 2), (8, 2), RoadKind.AVENUE))
    assert [sense_in(avenue, ((4, y), EAST)) for y in (1, 2)] == [-1, 1]
    on_the_left = built("drive: left\n" + EMPTY, road((1, 2), (8, 2), RoadKind.AVENUE))
    assert [sense_in(on_the_left, ((4, y), EAST)) for y in (2, 3)] == [1, -1]
    slant = built(EMPTY, road((0, 4), (9, 1)))
    assert slant.text.split()[1:5] == ["......../-", "...../--/.", "../--/....", "--/......."]
    over = built(EMPTY, road((0, 3), (9, 3)), road((4, 0), (4, 6), flies_over=True))
    assert over.forms[3, 4] == Form.FLYOVER
    level = built(EMPTY, road((0, 3), (9, 3)), road((4, 0), (4, 6)))
    assert road((4, 2), (4, 4), flies_over=True).applied_to(level).text == over.text


def test_a_street_that_is_cut_keeps_its_direction_name_and_limit_on_both_sides():
    text = "street A: Mill Lane, 30 km/h ; slow\n.........\n-A>------\n........."
    city = built(text, road((5, 0), (5, 2)))
    assert "street A: Mill Lane, 30 km/h ; slow\n" in city.text
    for x in (3, 7):
        assert sense_in(city, ((x, 1), EAST)) == 1
        setting = street_setting_at(city, (x, 1))
        assert (setting.name, round(setting.limit_mps * 3.6)) == ("Mill Lane", 30)


def test_bulldozing_moves_a_name_and_drops_a_control_that_has_no_junction():
    text = "street A: Mill Lane\njunction B: stop\n....|..\n-A--B--\n....|.."
    city = built(text, Bulldoze((0, 1), (1, 1)), Bulldoze((4, 0), (4, 0)), Bulldoze((4, 2), (4, 2)))
    assert city.name_at((5, 1)) == "Mill Lane" and "junction" not in city.text


def test_a_street_turns_round_and_becomes_two_way_again():
    text = "+-----+\n|.....|\n+--+--+\n...|..."
    link = (0, 1), SOUTH
    one_way = built(text, Direction(link, 1))
    turned = Direction(link, -1).applied_to(one_way)
    assert [sense_in(each, link) for each in (one_way, turned)] == [1, -1]
    assert Direction(link, 0).applied_to(turned).text == text


def test_a_roundabout_takes_a_junctions_place_and_gives_it_back():
    cross = built(EMPTY, road((0, 3), (9, 3)), road((4, 0), (4, 6)))
    ring = Roundabout((4, 3)).applied_to(cross)
    assert ring.rows[3] == "╞══╣o╠═══╡"
    assert PlainJunction((4, 3)).applied_to(ring).text == cross.text
    assert Bulldoze((3, 2), (3, 2)).applied_to(ring).rows[3] == "╞═╡ggg╞══╡"


@pytest.mark.parametrize("kind", [RoadKind.TWO_WAY, RoadKind.ONE_WAY])
def test_a_flyover_is_made_a_crossroads(kind):
    under, over = road((0, 3), (9, 3)), road((4, 0), (4, 6), kind, flies_over=True)
    level = built(EMPTY, under, road((4, 0), (4, 6), kind))
    city = built(EMPTY, under, over, Crossroads((4, 3)))
    assert (city.ways == level.ways).all() and not (city.upper_arms.any() or city.settings.flyovers)


def test_paint_leaves_roads_and_a_bulldozed_bridge_leaves_water():
    city = built(EMPTY, road((0, 3), (9, 3)), Paint((4, 0), (5, 6), WATER))
    assert city.text.split()[2:4] == ["....~~....", "----------"]
    assert Bulldoze((3, 3), (5, 3)).applied_to(city).text.split()[3] == "---.~~----"


@pytest.mark.parametrize(
    ("sketches", "reason"),
    [
        ([road((1, 1), (1, 1))], "Drag to"),
        ([road((1, 0), (8, 0), RoadKind.AVENUE)], "off the map"),
        ([Roundabout((0, 3))], "off the map"),
        ([Roundabout((3, 3)), Roundabout((5, 3))], "too close"),
        ([Roundabout((3, 3)), road((0, 2), (8, 2))], "middle of its sides"),
        ([road((0, 2), (8, 2)), Paint((3, 2), (3, 2), HOUSES)], "Bulldoze it first"),
        ([Paint((0, 0), (500, 500), HOUSES)], "too much"),
    ],
)
def test_what_cannot_be_built_says_why(sketches, reason):
    with pytest.raises(RoadsimError, match=reason):
        built(EMPTY, *sketches)


@pytest.mark.parametrize("town", TOWNS)
def test_any_sketch_changes_only_its_own_surroundings_or_is_refused_in_plain_words(town):
    dice, city, made = random.Random(town), parse_city(TOWNS[town]), 0
    for _ in range(80):
        sketch = any_sketch(dice, city)
        try:
            new = sketch.applied_to(city)
        except RoadsimError as error:
            assert "would be wrong" not in error.message, f"{sketch}\n{city.text}"
            continue
        # A road may move a staircase that it crosses.
        marked = np.array(sketch.tiles(city) or (area(*sketch.line()) if sketch.line() else []))
        reach = 6 if sketch.line() or isinstance(sketch, Roundabout) else 1
        for y, x in np.argwhere(new.tiles != city.tiles) if len(marked) else ():
            assert abs(marked - (x, y)).sum(axis=1).min() <= reach
        assert new.text.count("; a note") == city.text.count("; a note")
        assert new.settings.flows == city.settings.flows
        made, city = made + (new is not city), new
    assert made > 30

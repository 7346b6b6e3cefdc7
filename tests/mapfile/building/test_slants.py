"""Roads dragged at any angle, and across each other."""

import cmath
import math
import random

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import ACROSS, EAST, UPRIGHT, Form, beside
from roadsim.city.joining import road_networks
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import Direction, Road
from roadsim.mapfile.building.works import sense_in
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.writer import city_text
from roadsim.runtime.map_edits import edited, order_between

FIELD = ("." * 41 + "\n") * 41
EMPTY = parse_city(FIELD)


def through(middle, degrees, reach=14):
    half = cmath.rect(reach, math.radians(degrees))
    return [(round(end.real), round(end.imag)) for end in (middle - half, middle + half)]


def links_of(city):
    tiles = [(x, y) for y, x in np.argwhere(city.arms).tolist()]
    senses = {(tile, way): sense_in(city, (tile, way)) for tile in tiles for way in range(4)}
    return {link: sense for link, sense in senses.items() if sense is not None}


def leads(city, start, end):
    """Whether a car can get there."""
    seen, fresh = set(), {(start, None)}
    while fresh:
        seen |= fresh
        fresh = {
            (beside(tile, way), way)
            for tile, came in fresh
            for way in ([came] if tile != start and city.upper_arms[tile[::-1]] else range(4))
            if city.ways[tile[::-1]] >> way & 1
        } - seen
    return any(tile == end for tile, _ in seen)


def runs_straight_on(city, road):
    """Whether a car that never turns off drives all of it, and finds it of one kind."""
    tiles, way, senses = [road.start], None, set()
    is_avenue = road.kind is RoadKind.AVENUE
    while len(tiles) == 1 or tiles[-1] != (road.start if is_avenue else road.end):
        onward = [each for each in range(4) if city.ways[tiles[-1][::-1]] >> each & 1]
        if not (onward := [each for each in onward if each ^ 2 != way]):
            return False
        way = way if way in onward else onward[0]
        senses.add(sense_in(city, (tiles[-1], way)))
        tiles.append(beside(tiles[-1], way))
    return road.end in tiles and senses == {int(road.kind is not RoadKind.TWO_WAY)}


@pytest.mark.parametrize("kind", RoadKind)
def test_a_road_at_any_angle_is_an_even_staircase_along_its_line(kind):
    for degrees in range(0, 360, 15):
        road = Road(kind, *through(20 + 20j, degrees))
        city, (start, end) = road.applied_to(EMPTY), (complex(*each) for each in road.line())
        y, x = np.nonzero(city.arms)
        aside = ((x + 1j * y - start) / (end - start)).imag * abs(end - start)
        is_avenue = kind is RoadKind.AVENUE
        assert -0.75 - 1.42 * is_avenue < aside.min() <= aside.max() < 0.75
        assert runs_straight_on(city, road) and not len(city.controls.cells)
        assert city.text.count("+") <= 4 * is_avenue, city.text


@pytest.mark.parametrize("second", RoadKind)
@pytest.mark.parametrize("first", RoadKind)
def test_roads_that_cross_go_straight_through_each_other_and_keep_their_directions(first, second):
    dice, refused = random.Random(f"{first} {second}"), 0
    for _ in range(10):
        degrees = dice.choice([dice.randrange(0, 360, 45), dice.uniform(0, 360)])
        turn = dice.choice([dice.randrange(45, 180, 45), dice.uniform(25, 155)])
        middle = complex(dice.uniform(18, 22), dice.uniform(18, 22))
        old = Road(first, *through(20 + 20j, degrees))
        ends = through(middle, degrees + dice.choice([turn, -turn]))
        new = Road(second, *ends, flies_over=dice.random() < 0.3)
        before = old.applied_to(parse_city(dice.choice(["", "drive: left\n"]) + FIELD))
        try:
            city = new.applied_to(before)
        except RoadsimError:
            refused += 1
            continue
        note = f"{old} {new}\n{city.text}"

        crossings = np.bitwise_count(city.arms) > 2
        count = math.prod(1 + (kind is RoadKind.AVENUE) for kind in (first, second))
        assert city.arms[crossings].tolist() == [ACROSS | UPRIGHT] * count, note
        assert (city.forms[crossings] == Form.FLYOVER).tolist() == [new.flies_over] * count, note
        assert road_networks(city.arms).max() == 1
        assert runs_straight_on(city, old) and runs_straight_on(city, new), note
        assert city.text.count("+") <= 12, note
        for again in (parse_city(city_text(city)), edited(before, order_between(before, city))):
            assert again.has_roads_of(city), note
    assert refused <= 3 * (first is second is RoadKind.AVENUE)


def test_an_avenue_stays_one_where_a_slant_ends_on_it():
    avenue = Road(RoadKind.AVENUE, (2, 6), (36, 6)).applied_to(EMPTY)
    city = Road(RoadKind.TWO_WAY, (14, 1), (19, 5)).applied_to(avenue)
    for y, sense in ((5, -1), (6, 1)):
        assert {sense_in(city, ((x, y), EAST)) for x in range(2, 36)} == {sense}


def test_a_slant_joins_a_staircase_on_a_straight_tile():
    stairs = Road(RoadKind.TWO_WAY, (2, 10), (32, 20)).applied_to(EMPTY)
    for y, x in np.argwhere(stairs.forms == Form.DIAGONAL)[1:-1].tolist():
        city = Road(RoadKind.TWO_WAY, (x + 4, y - 8), (x, y)).applied_to(stairs)
        (junction,) = city.controls.cells
        assert city.arms.flat[junction] & ACROSS == ACROSS
        assert leads(city, (2, 10), (x + 4, y - 8))


def test_a_street_at_45_degrees_is_made_one_way_by_a_drag_along_it_or_by_its_card():
    rails = parse_city("|" + "." * 9 + "|\n" + ("|" + "." * 9 + "|\n") * 11)
    city = Road(RoadKind.TWO_WAY, (0, 1), (10, 10)).applied_to(rails)
    for sketch in (Road(RoadKind.ONE_WAY, (0, 1), (10, 10)), Direction(((0, 1), EAST), 1)):
        new = sketch.applied_to(city)
        assert leads(new, (0, 1), (10, 10)) and not leads(new, (10, 10), (0, 1))
        assert len(new.controls.cells) == 2


@pytest.mark.parametrize(("end", "arms"), [((30, 24), ACROSS), ((24, 30), UPRIGHT)])
def test_the_road_that_is_dragged_over_another_is_on_top(end, arms):
    below = Road(RoadKind.AVENUE, *((20, 2), (20, 38)) if arms == ACROSS else ((2, 20), (38, 20)))
    city = Road(RoadKind.AVENUE, (12, 12), end, True).applied_to(below.applied_to(EMPTY))
    assert city.upper_arms[city.upper_arms > 0].tolist() == [arms] * 4


@pytest.mark.parametrize("kind", RoadKind)
def test_a_slant_across_a_town_of_one_way_streets_turns_none_of_them(kind):
    town, dice, made = EMPTY, random.Random(1), 0
    for at in range(4, 40, 8):
        ends = [2, 38][:: dice.choice([1, -1])]
        town = Road(dice.choice(list(RoadKind)), *((at, end) for end in ends)).applied_to(town)
        town = Road(dice.choice(list(RoadKind)), *((end, at) for end in ends)).applied_to(town)
    was = links_of(town)
    for _ in range(25):
        road = Road(kind, *through(20 + 20j, dice.uniform(10, 80) + dice.randrange(0, 360, 90), 13))
        try:
            city = road.applied_to(town)
        except RoadsimError:
            continue
        made, now = made + 1, links_of(city)
        assert [link for link in was if was[link] and now[link] != was[link]] == [], city.text
        assert leads(city, *road.line()), f"{road}\n{city.text}"
    assert made > 20

"""What the cards of streets and junctions make of a map."""

import random
from collections import Counter

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, NORTH, WEST, Turn
from roadsim.city.settings import BarrierKind, Use, ZoneSetting
from roadsim.city.stages import each_movement
from roadsim.mapfile.building.carriageways import Carriageway, carriageways_at
from roadsim.mapfile.building.lights import Lights, lights_at
from roadsim.mapfile.building.regulations import (
    Barrier,
    LaneChange,
    LightsChange,
    SpeedLimit,
    Zone,
    limit_at,
)
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.map_edits import edited, order_between

GRID = r"""
+--------------+-------------+
|..............|.............|
|..............|......./-----+
|..............|.../---/.....|
|..............+---/.........|
|..............|.............|
+--------------+------>------+
|..............|.............|
|..............+---..........|
|..............|.............|
+--------------+-------------+
...............|..............
...............|..............
"""
STREET, ONE_WAY, CROSSING = (7, 6), (20, 6), (15, 6)
TWO_WAY = GRID.replace(">", "-")


def town(*lines, grid=GRID):
    return parse_city("\n".join([*lines, grid]), None)


def lanes(city, tile, heading, how, *given):
    (way,) = (way for way in carriageways_at(city, tile) if way.heading == heading)
    return LaneChange(tile, way, how, given).applied_to(city)


def lights(city, how, *given):
    return LightsChange(lights_at(city, CROSSING), how, given).applied_to(city)


def test_an_added_lane_takes_the_turn_on_its_side_and_gives_it_back():
    city = lanes(town(), STREET, EAST, Carriageway.with_lane, -1)
    assert "lanes 7,6 east: left | straight right\n" in city.text
    assert lanes(city, (3, 6), EAST, Carriageway.without_lane, 0).text == town().text


def test_a_bus_lane_hands_its_turns_to_the_next():
    city = lanes(town(), ONE_WAY, EAST, Carriageway.with_bus_lane, 1)
    assert "lanes 20,6: any | bus\n" in city.text
    assert lanes(city, ONE_WAY, EAST, Carriageway.with_bus_lane, 1).text == town().text


def test_a_turn_that_is_taken_from_every_lane_is_banned():
    city = lanes(town(), STREET, EAST, Carriageway.with_turn, 0, Turn.LEFT)
    assert (EAST, Turn.LEFT) not in each_movement(lights_at(city, CROSSING).junction.allowed)
    assert carriageways_at(city, STREET)[0].banned == 1 << Turn.LEFT


@pytest.mark.parametrize(
    ("tile", "heading", "change", "why"),
    [
        (STREET, EAST, (Carriageway.without_lane, 0), "only lane"),
        (ONE_WAY, EAST, (Carriageway.with_turn, 0, Turn.LEFT), "needs an arrow"),
        ((17, 8), EAST, (Carriageway.with_lane, 1), "This street leads to a dead end"),
    ],
)
def test_a_refused_change_of_lanes_says_why(tile, heading, change, why):
    with pytest.raises(RoadsimError, match=why):
        lanes(town(), tile, heading, *change)


@pytest.mark.parametrize(("side", "turn"), [("right", "left"), ("left", "right")])
def test_protected_turns_lead_their_road_and_keep_the_other_times(side, turn):
    city = town(f"drive: {side}", "junction 15,6: lights 30 16", grid=TWO_WAY)
    city = lights(lights(city, Lights.with_arrows, "north-south"), Lights.with_walk)
    stages = f"east-west 30 s, north-south {turn} 10 s, north-south 16 s, walk 8 s"
    assert f"junction 15,6: lights {stages}\n" in city.text


def test_a_turn_leaves_the_round_green_only_once_it_has_a_stage_of_its_own():
    city = town(grid=TWO_WAY)
    with pytest.raises(RoadsimError, match='never gives green to "east left"'):
        lights(city, Lights.with_movement, 0, EAST, Turn.LEFT)
    with pytest.raises(RoadsimError, match="cross or merge"):
        lights(city, Lights.with_movement, 0, NORTH, Turn.STRAIGHT)
    city = lights(city, Lights.with_arrows, "east-west")
    for heading in (EAST, WEST):
        city = lights(city, Lights.with_movement, 1, heading, Turn.LEFT)
    assert "east-west left, east-west straight + east-west right, north-south\n" in city.text


def test_a_limit_for_both_directions_replaces_that_of_one():
    city = SpeedLimit(STREET, WEST, 30 / 3.6).applied_to(town())
    assert [round(limit_at(city, STREET, way) * 3.6) for way in (EAST, WEST)] == [50, 30]
    assert SpeedLimit(STREET, None, 50 / 3.6).applied_to(city).text == town().text


def test_the_directions_of_a_staircase_are_named_as_they_look():
    assert [(way.heading, way.bearing) for way in carriageways_at(town(), (19, 4))] == [
        (WEST, WEST),
        (NORTH, EAST),
    ]


def test_clicks_take_effect_under_lines_that_use_names():
    names = "street 7,6: High", "street 20,6: High", "street 15,2: Mill"
    ruling = 'lanes "High" east: any | bus', 'junction "High" at "Mill": lights 30 10'
    city = lights(town(*names, *ruling, grid=TWO_WAY), Lights.with_walk)
    assert 'junction "High" at "Mill": lights east-west 30 s, north-south 10 s, walk' in city.text
    city = lanes(city, STREET, EAST, Carriageway.with_turn, 0, Turn.LEFT)
    assert carriageways_at(city, STREET)[0].banned == 1 << Turn.LEFT


def any_click(dice, city):
    y, x = dice.choice(np.argwhere(np.isin(np.bitwise_count(city.arms), (1, 2))).tolist())
    tile = dice.choice([(x, y), STREET, ONE_WAY])
    way, now = dice.choice(carriageways_at(city, tile)), lights_at(city, CROSSING)
    nth, stage = dice.randrange(len(way.lanes)), dice.randrange(len(now.setting.stages))
    turns = [turn for turn in Turn if way.offered >> turn & 1 and way.lanes[nth].use != Use.BUS]
    movement = dice.choice(list(each_movement(now.junction.allowed)))
    zone = ZoneSetting(((x, y), (min(x + 3, 29), y)), 30 / 3.6)
    clicks = [
        *[LaneChange(tile, way, Carriageway.with_turn, (nth, turn)) for turn in turns],
        *[LaneChange(tile, way, Carriageway.with_lane, (side,)) for side in (-1, 1)],
        LaneChange(tile, way, Carriageway.without_lane, (nth,)),
        LaneChange(tile, way, Carriageway.with_bus_lane, (nth,)),
        *[LightsChange(now, Lights.with_movement, (stage, *movement))] * 3,
        LightsChange(now, Lights.with_arrows, (dice.choice(["east-west", "north-south"]),)),
        LightsChange(now, Lights.with_one_approach),
        LightsChange(now, Lights.without_stage, (stage,)),
        LightsChange(now, Lights.responsive if now.setting.greens_s else Lights.fixed),
        SpeedLimit(tile, way.heading, limit_at(city, tile, way.heading) % 20 + 10 / 3.6),
        *[Barrier(each.tile, None) for each in city.settings.barriers[:1]],
        *[Zone(None, each) for each in city.settings.zones[:1]],
    ]
    clicks += [Barrier(tile, BarrierKind.BUS_GATE)] * 3 * (not city.settings.barriers)
    clicks += [Zone(zone)] * (not city.settings.zones)
    return dice.choice(clicks)


@pytest.mark.parametrize("side", ["right", "left"])
def test_every_click_changes_the_map_as_a_recording_would_or_says_why_not(side):
    dice, city, done = random.Random(side), town(f"drive: {side}"), Counter()
    for _ in range(70):
        click = any_click(dice, city)
        try:
            new = click.applied_to(city)
        except RoadsimError as error:
            assert "would be wrong" not in error.message
            continue
        assert new.settings != city.settings
        replayed = edited(city, order_between(city, new))
        assert replayed.sections.lanes == new.sections.lanes
        assert lights_at(replayed, CROSSING) == lights_at(new, CROSSING)
        assert replayed.barriers.gated == new.barriers.gated
        assert np.array_equal(replayed.limits_mps, new.limits_mps)
        city = new
        done[type(click)] += 1
    assert len(done) == 5

"""What is noted at junctions, and what is thought of for them."""

import numpy as np
import pytest

import roadsim
from roadsim.city.grid import EAST, SOUTH, Turn
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.improvement import jobs
from roadsim.experiments.improvement.places import Road
from roadsim.experiments.improvement.remedies import Remedy
from roadsim.experiments.improvement.scope import Scope
from roadsim.experiments.improvement.vetting import Vetting
from roadsim.network.build import build_network
from tests.sim.towns import cross

LEFT_TURNS = """\
slow: 0%
trips 0,8 to 16,8: 500 an hour
trips 16,8 to 0,8: 600 an hour
trips 0,8 to 8,0: 130 an hour
trips 8,0 to 8,16: 200 an hour
"""
ONE_WAY = "gggg|\ngggg^\ngggg|\ngggg|\n->--+->--"
SIDES = ["g" * 6 + "|" + ("g" * 11 + "|") * 2] * 3
ROAD = "\n".join([*SIDES, "-" * 6 + "+" + ("-" * 11 + "+") * 2 + "-" * 6, *SIDES])


def version_of(text, seconds=300):
    city = roadsim.parse_map(text)
    return jobs.Version.of(Experiment(city, city, seconds=seconds))


def scope_of(version, **choices):
    city = roadsim.parse_map(version.text)
    return Scope.of(Experiment(city, city), **choices)


def ideas_at(text, tile, **choices):
    version = version_of(text)
    road = Road((roadsim.parse_map(text).controls.index_of(tile),))
    ideas = jobs.remedies(version, road, jobs.survey(version, 1), scope_of(version, **choices))
    return {each.what: each for each in ideas}


def test_the_turns_that_are_counted_are_those_that_were_driven():
    (turning,) = jobs.survey(version_of(LEFT_TURNS + cross(8), 900), 1).turning
    made = {(EAST, Turn.STRAIGHT), (EAST ^ 2, Turn.STRAIGHT), (EAST, Turn.LEFT), (SOUTH, 0)}
    assert set(map(tuple, np.argwhere(turning).tolist())) == made
    assert turning[SOUTH, Turn.STRAIGHT] == pytest.approx(200, rel=0.3)


def test_people_who_wait_at_a_curb_count_with_the_drivers():
    def lost_s(lights):
        walks = f"walks 6,7 to 6,9: 900 an hour\njunction 8,8: lights {lights}\n"
        return jobs.survey(version_of(walks + cross(8)), 1).lost_s[0]

    assert lost_s("60 8") > 1.5 * lost_s("8 8") > 0


@pytest.mark.parametrize(
    ("side", "turn", "goal", "lanes"),
    [
        ("right", "left", "8,0", "left | straight right"),
        ("left", "right", "8,16", "left straight | right"),
    ],
)
def test_turns_that_block_are_offered_a_lane_and_an_arrow(side, turn, goal, lanes):
    flows = LEFT_TURNS.replace("to 8,0", f"to {goal}")
    ideas = ideas_at(f"drive: {side}\n{flows}{cross(8)}", (8, 8))
    lane, lights = ideas[f"a protected {turn} turn with its lane"].lines
    assert lane == f"lanes 7,8 east: {lanes}" and f"east-west {turn}," in lights
    assert "other greens" in ideas


@pytest.mark.parametrize("walks", ["", "walks 6,7 to 6,9: 1 an hour\n"])
def test_no_lights_or_stages_are_taken_from_a_town_with_people(walks):
    flows = "trips 0,8 to 16,8: 300 an hour\ntrips 8,0 to 8,16: 300 an hour\n"
    lights = "junction 8,8: lights east-west 20, north-south 20, walk 8\n"
    ideas = ideas_at(walks + flows + lights + cross(8), (8, 8))
    are_safe = ["walk" in line for idea in ideas.values() for line in idea.lines]
    assert are_safe and all(are_safe) == bool(walks)


def test_a_retiming_changes_nothing_but_greens():
    assert [*ideas_at(LEFT_TURNS + cross(8), (8, 8), retime=True)] == ["other greens"]


def test_a_search_keeps_to_the_street_that_is_named():
    names = "street 2,3: High Street\nstreet 18,1: Mill Lane\njunction 18,3: stop\n"
    version = version_of(f"{names}trips 0,3 to 36,3: 500 an hour\n{ROAD}")
    assert scope_of(version, street="mill lane").is_open.tolist() == [False, True, False]
    assert scope_of(version, street="High Street", retime=True).is_open.tolist() == [1, 0, 1]
    with pytest.raises(roadsim.RoadsimError, match='"Mill Lane" has no lights to retime'):
        scope_of(version, street="Mill Lane", retime=True)
    with pytest.raises(roadsim.RoadsimError, match='Did you mean "High Street"'):
        scope_of(version, street="High St")


def test_a_ban_is_charged_its_detour():
    ban = ideas_at(LEFT_TURNS + cross(8), (8, 8))["no left turn eastbound"]
    assert ban.detour_s > 10 and ban.detoured > 50


def test_no_ban_cuts_anyone_off():
    city = roadsim.parse_map(ONE_WAY)
    vetting = Vetting(city, build_network(city), (0,))
    ban, lane = (Remedy("", (f"lanes 3,4: {n}",)) for n in ("straight | straight", "left | any"))
    assert vetting.vetted(ban) is None and vetting.vetted(lane) == lane


def test_a_line_that_names_a_whole_street_is_left_alone():
    names = 'street 3,8: High Street\nlanes "High Street": straight left right\n'
    assert not [what for what in ideas_at(names + LEFT_TURNS + cross(8), (8, 8)) if "lane" in what]


@pytest.mark.parametrize("ends", ["0,3 to 36,3", "36,3 to 0,3"])
def test_a_green_wave_carries_a_road_past_its_lights(ends):
    lights = "".join(f"junction {x},3: lights 20 20 offset {(x - 6) * 2}\n" for x in (6, 18, 30))
    across = "".join(f"trips {x},0 to {x},6: 400 an hour\n" for x in (6, 18, 30))
    version = version_of(f"slow: 0%\ntrips {ends}: 500 an hour\n{across}{lights}{ROAD}")
    delays, scope = jobs.survey(version, 1), scope_of(version, retime=True)
    (road,) = jobs.worst_roads(version, delays, scope, {})
    wave = min(jobs.remedies(version, road, delays, scope), key=lambda remedy: remedy.lines)
    in_step = [line.partition(" offset")[0] for line in wave.lines]
    with_wave, without = (
        jobs.survey(version.with_lines(*lines), 2).lost_s.sum() for lines in (wave.lines, in_step)
    )
    assert len(road.junctions) == 3 and with_wave < 0.9 * without
    assert wave.what.endswith("eastbound" if ends.startswith("0") else "westbound")

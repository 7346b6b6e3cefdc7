"""Lights with any number of stages."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

import roadsim
from roadsim.city.grid import EAST, NORTH, WEST, Turn
from roadsim.city.settings import JunctionControl, JunctionSetting
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.stage_words import read_stage
from roadsim.rl import SignalsEnv
from roadsim.sim.vehicles import Light
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, Watch, show_stage
from tests.sim.towns import cross, ladder

EACH_ARM = tuple(map(read_stage, ("east", "south", "west", "north")))
WITH_ARROW = tuple(
    map(read_stage, ("east-west left", "east-west straight + east-west right", "north-south"))
)


def with_stages(city, tile, stages, greens_s=None, offset_s=0.0):
    setting = JunctionSetting(tile, JunctionControl.LIGHTS, greens_s, offset_s, stages)
    return replace(city, settings=replace(city.settings, junctions=(setting,)))


def crossroads(stages, greens_s=None, offset_s=0.0):
    stage = Stage(cross(8))
    city = with_stages(stage.world.city, (8, 8), stages, greens_s, offset_s)
    stage.world = Simulation(city, cars=0, police=0, reckless=0)
    return stage


def greens(stage, seconds):
    """Each green in turn: its stage, and how long it lasted."""
    seen = []
    stage.run(seconds, each=lambda: seen.append(stage.world.signals[["stage", "amber"]].item()))
    return [(shown, len([*run]) / 5) for (shown, amber), run in groupby(seen) if not amber]


def test_a_fixed_plan_gives_each_stage_its_green_in_turn_from_its_offset():
    shown = greens(crossroads(EACH_ARM, (10, 5, 8, 6), offset_s=5), 86)
    assert [stage for stage, _ in shown] == [3, 0, 1, 2, 3, 0, 1, 2, 3]
    assert [green_s for _, green_s in shown[:6]] == pytest.approx([2, 10, 5, 8, 6, 10], abs=0.21)


def test_each_head_shows_its_own_stage():
    world = crossroads(EACH_ARM).world
    show_stage(world, WEST)
    assert world.frame.lights(0, 0, 16, 16)[0, 2:].tolist() == [
        Light.GREEN if way == WEST else Light.RED for way in range(4)
    ]


def test_responsive_lights_skip_the_stages_that_nobody_wants():
    stage = crossroads(EACH_ARM)
    show_stage(stage.world, EAST)
    car = stage.add((8, 11), NORTH, [Turn.STRAIGHT])
    assert [shown for shown, _ in greens(stage, 15)] == [EAST, NORTH]
    assert stage.tile(car)[1] < 8


def test_a_turn_with_its_own_stage_waits_for_that():
    stage = crossroads(WITH_ARROW, (6, 20, 6), offset_s=-9)
    turner = stage.add((6, 8), EAST, [Turn.LEFT])
    other = stage.add((10, 8), WEST, [Turn.STRAIGHT])
    stage.run(31)
    assert stage.tile(turner) == (7, 8) and stage.tile(other)[0] < 8
    assert stage.run(10, until=lambda: stage.tile(turner) == (8, 7))


@pytest.mark.parametrize("stages", [EACH_ARM, WITH_ARROW])
def test_in_heavy_traffic_no_stage_is_starved(stages):
    city = with_stages(parse_city(ladder(10)), (11, 3), stages)
    watch = Watch(Simulation(city, cars=45, police=0, reckless=0, seed=2))
    shown = [stage for stage, _ in greens(watch, 400)]
    assert min(np.bincount(shown, minlength=len(stages))) >= 3 and watch.longest_stop_s < 100


def test_a_script_and_an_agent_can_choose_any_stage_and_a_copy_keeps_it():
    city = with_stages(parse_city(cross(8)), (8, 8), EACH_ARM)
    world = roadsim.World(city, cars=0, police=0)
    world.set_phase((8, 8), "north")
    world = world.copy()
    world.run(10)
    assert world.lights["phase"].tolist() == ["north"]
    with pytest.raises(roadsim.RoadsimError, match='"east", "south", "west", "north" or None'):
        world.set_phase((8, 8), "east-west")
    env = SignalsEnv(city, decision_s=10)
    env.reset(seed=1)
    assert env.action_space.nvec.tolist() == [4] and env.step([2])[0][0, 0] == 2

"""Turns through gaps in the oncoming traffic, from a lane of their own."""

from itertools import permutations

import numpy as np
import pytest

from roadsim.city.grid import TILE_M
from tests.sim.stage import Stage
from tests.sim.towns import cross, drawn

ARM = 12
ENDS = f"0,{ARM}", f"{2 * ARM},{ARM}", f"{ARM},0", f"{ARM},{2 * ARM}"
MIDDLE_M = (ARM + 0.5) * TILE_M


def turning(plan, drive="right", slow=0, seed=1):
    """A queue of turners from the west, and 600 cars an hour from the east."""
    lanes = "left | straight right" if drive == "right" else "left straight | right"
    text = drawn(
        f"drive: {drive}\nslow: {slow}\nreckless: 0\njunction {ARM},{ARM}: lights {plan}",
        f"lanes {ARM - 5},{ARM} east: {lanes}\nlanes {ARM + 5},{ARM} west: {lanes}",
        f"trips 0,{ARM} to {ARM},{0 if drive == 'right' else 2 * ARM}: 1500 an hour",
        f"trips {2 * ARM},{ARM} to 0,{ARM}: 600 an hour",
        "",
        cross(ARM),
    )
    return Stage(text, None, seed)


def turned(stage):
    trips = stage.world.trip_log()
    return np.count_nonzero((trips["from_x"] == 0) & (trips["end_s"] > 0))


@pytest.mark.parametrize("drive", ["right", "left"])
def test_oncoming_cars_at_most_ease_off_for_those_who_turn_across_them(drive):
    stage, speeds, pedals = turning("600 2", drive), [], []

    def note():
        bodies = stage.world._traffic.bodies
        comes = (bodies["cos"] < -0.9) & (abs(bodies["x"] - MIDDLE_M) < 60)
        speeds.extend(bodies["speed"][comes])
        pedals.extend(stage.world._traffic.pedals["pedal_mps2"][comes])

    stage.run(240, each=note)
    assert turned(stage) > 35
    assert min(speeds) > 6 and min(pedals) > -3


@pytest.mark.parametrize("who", ["turner", "oncoming"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_one_who_was_to_pass_behind_a_car_waits_if_that_stalls(who, seed):
    stage = turning("600 2", seed=seed)

    def first_to_cross():
        traffic = stage.world._traffic
        comes, holds = traffic.bodies["cos"] < -0.9, traffic.routes["reserved"] > 0
        holds &= abs(traffic.bodies["x"] - MIDDLE_M) < 60
        own = holds & (comes if who == "oncoming" else ~comes)
        is_awaited = (holds & ~own & traffic.routes["passes_behind"]).any()
        is_in_way = own & (abs(traffic.bodies["x"] - MIDDLE_M - 16 * (who == "oncoming")) < 3)
        return traffic.looks["id"][is_in_way & ~traffic.routes["passes_behind"] & is_awaited]

    assert stage.run(200, until=lambda: len(first_to_cross()))
    car = stage.car(int(first_to_cross()[0]))
    usual = car.speed_factor, car.braking_mps2
    car.top_speed, car.braking_mps2 = 0.01, 7.0
    stage.run(15)
    assert car.speed < 0.1 and abs(car.x - MIDDLE_M) < 8
    traffic = stage.world._traffic
    waiting = traffic.bodies[traffic.routes["passes_behind"]]
    assert len(waiting) > 0 and not waiting["speed"].any()
    before, (car.speed_factor, car.braking_mps2) = turned(stage), usual
    stage.run(60)
    assert turned(stage) > before + 3


@pytest.mark.parametrize("plan", ["20 10", "east-west left 8, east-west 15, north-south 8"])
def test_trucks_and_turns_from_both_sides_get_through_the_stages_untouched(plan):
    text = drawn(
        f"slow: 0.4\nreckless: 0\njunction {ARM},{ARM}: lights {plan}",
        f"lanes {ARM - 5},{ARM} east: left | straight right",
        f"lanes {ARM + 5},{ARM} west: left | straight right",
        *(f"trips {one} to {other}: 120 an hour to 3 min" for one, other in permutations(ENDS, 2)),
        "",
        cross(ARM),
    )
    stage = Stage(text, None)
    stage.run(180)
    assert stage.run(300, until=lambda: stage.world.car_count == 0)
    assert np.count_nonzero(stage.world.trip_log()["end_s"] > 0) > 40

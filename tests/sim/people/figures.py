"""What people do in set scenes, beside the published figures. The tests and the docs share them."""

import math

import numpy as np

from roadsim.sim.clock import STEPS_PER_S
from tests.sim.people.passers_by import crossroads, drained, mean_s, street, world_of

ACROSS = street(61, {(30, 0): "1", (30, 2): "4"})
CRITICAL_GAP_S = 8.4 / 1.34 + 2  # the road's width at the mean pace, and time to set off


def played(settings, drawing, seconds, seed):
    world = world_of(settings, drawing, seed)
    world.step(seconds * STEPS_PER_S)
    return drained(world)


def paces_mps(seed=1):
    drawing = street(30, {(3, 0): "1", (26, 0): "4"})
    walks = played("walks 3,0 to 26,0: 1200 an hour to 10 min", drawing, 600, seed).walk_log()
    return walks["meters"] / (walks["end_s"] - walks["start_s"])


def crossing_losses_s(cars_an_hour, crossing="", seconds=1200, seed=1):
    """What a person loses against an empty street, and a driver against one with no people."""
    until = f"an hour to {seconds} s\n"
    walks = f"walks 30,0 to 30,2: 240 {until}"
    cars = "".join(
        f"trips {ends}: {cars_an_hour / 2} {until}" for ends in ("0,1 to 60,1", "60,1 to 0,1")
    )
    both, no_cars, no_people = (
        played(lines, ACROSS, seconds, seed)
        for lines in (walks + cars + (crossing and f"crossing 30,1: {crossing}"), walks, cars)
    )
    return (
        mean_s(both.walk_log()) - mean_s(no_cars.walk_log()),
        mean_s(both.trip_log()) - mean_s(no_people.trip_log()),
    )


def adams_delay_s(cars_an_hour):
    rate = cars_an_hour / 3600
    return (math.exp(rate * CRITICAL_GAP_S) - rate * CRITICAL_GAP_S - 1) / rate


def wait_at_lights_s(plan, seconds=1200, seed=1):
    """Of those who come to the curb of one arm at random."""
    drawing = crossroads(8, {(5, 7): "1", (5, 9): "4"})
    lines = f"walks 5,7 to 5,9: 300 an hour to {seconds} s\njunction 8,8: lights {plan}"
    return float(np.mean(played(lines, drawing, seconds, seed).walk_log()["wait_s"]))


def uniform_wait_s(setting_off_s, cycle_s):
    return (cycle_s - setting_off_s) ** 2 / (2 * cycle_s)

"""What people do in set scenes, beside the published figures. The tests and the docs share them."""

import math
from collections import Counter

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


def riding(walks_an_hour, buses, seed=1):
    """The walks of those who take a bus that comes every 5 minutes, and each bus's dwell."""
    seconds, dwells_s = 300 * buses, Counter()
    lines = f"bus 7: 2,1 9,1 101,1 107,1 every 5 min from 5 min to {seconds + 301} s\n"
    lines += f"walks 9,2 to 101,2: {walks_an_hour} an hour from 15 s to {seconds + 15} s"
    world = world_of(lines, street(110, {(9, 2): "3", (101, 2): "4"}), seed)
    for _ in range(seconds + 120):
        world.step(STEPS_PER_S)
        cars = world.cars
        dwells_s.update(cars["id"][(cars["speed"] == 0) & (abs(cars["x"] - 114) < 20)].tolist())
    return drained(world).walk_log(), list(dwells_s.values())


def dwell_s(buses=3, seed=1):
    """With nobody, and for each who boards."""
    doors_s, (walks, dwells_s) = np.mean(riding(0, buses, seed)[1]), riding(200, buses, seed)
    return doors_s, (sum(dwells_s) - doors_s * len(dwells_s)) / np.count_nonzero(walks["bus"])

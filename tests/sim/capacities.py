"""What streets and junctions carry, measured with trips. The tests and the plots share these."""

import math

import numpy as np

from roadsim.mapfile.reader import parse_city
from roadsim.sim.clock import STEP_S
from roadsim.sim.trips import Outcome
from roadsim.sim.world import Simulation
from tests.sim.towns import cross, drawn

CAREFUL = "cars: 0\npolice: 0\nreckless: 0\nslow: 0"
ARM = 20
WEST_TO_EAST = f"trips 0,{ARM} to {2 * ARM},{ARM}"
GREEN_S, CYCLE_S = 27, 60


def arrivals(settings, grid, seconds, seed):
    world = Simulation(parse_city(drawn(CAREFUL, *settings, "", grid)), seed=seed)
    world.step(round(seconds / STEP_S))
    trips = world.trip_log()
    return trips[trips["outcome"] == Outcome.ARRIVED]


def an_hour(trips, from_s, to_s):
    return np.count_nonzero(trips["end_s"] >= from_s) * 3600 / (to_s - from_s)


def lane_capacity(lanes, seconds=600, seed=1):
    """Cars an hour along a straight road, when more want to."""
    road = drawn("g", "-" * 20 + "->"[lanes - 1] + "-" * 19, "g")
    return an_hour(arrivals(["trips 0,1 to 39,1: 6000 an hour"], road, seconds, seed), 120, seconds)


def signal_delay_s(per_hour, seconds=1800, seed=1):
    """At fixed lights, against the same trips on a main road."""

    def mean_s(control):
        settings = [
            f"junction {ARM},{ARM}: {control}",
            f"{WEST_TO_EAST}: {per_hour} an hour to {seconds} s",
        ]
        trips = arrivals(settings, cross(ARM), seconds + 300, seed)
        return np.mean(trips["end_s"] - trips["due_s"])

    return mean_s(f"lights {GREEN_S} {GREEN_S}") - mean_s("main east-west")


def webster_delay_s(per_hour, saturation_per_hour=1900):
    green, flow = GREEN_S / CYCLE_S, per_hour / 3600
    load = per_hour / (green * saturation_per_hour)
    uniform_s = CYCLE_S * (1 - green) ** 2 / (2 * (1 - green * load))
    random_s = load**2 / (2 * flow * (1 - load))
    return uniform_s + random_s - 0.65 * (CYCLE_S / flow**2) ** (1 / 3) * load ** (2 + 5 * green)


def ring_entry_an_hour(past_per_hour, seconds=1200, seed=1):
    """From a queue at a roundabout, while so many go past it."""
    flows = [f"trips {ARM},{2 * ARM} to {ARM},0: 2500 an hour"]
    flows += [f"{WEST_TO_EAST}: {past_per_hour} an hour"] * (past_per_hour > 0)
    trips = arrivals(flows, cross(ARM).replace("+", "o"), seconds, seed)
    return an_hour(trips[trips["from_x"] == ARM], 200, seconds)


def manual_entry_an_hour(past_per_hour):
    """The Highway Capacity Manual's, for one lane."""
    return 1380 * math.exp(-0.00102 * past_per_hour)


def left_turns_an_hour(plan, oncoming_per_hour, seconds, seed):
    """From a queue, in a lane of their own."""
    settings = [
        f"junction {ARM},{ARM}: lights {plan}",
        f"lanes {ARM - 5},{ARM} east: left | straight right",
        f"lanes {ARM + 5},{ARM} west: left | straight right",
        f"trips 0,{ARM} to {ARM},0: 2500 an hour",
        f"trips {2 * ARM},{ARM} to 0,{ARM}: {oncoming_per_hour} an hour",
    ]
    trips = arrivals(settings, cross(ARM), seconds, seed)
    return an_hour(trips[trips["from_x"] == 0], 2 * CYCLE_S, seconds)


def protected_left_an_hour_of_green(seconds=720, seed=1):
    plan = f"east-west left {GREEN_S}, east-west straight + east-west right 12, north-south 12"
    return left_turns_an_hour(plan, 2000, seconds, seed) * CYCLE_S / GREEN_S


def permitted_left_an_hour(oncoming_per_hour, seconds=600, seed=1):
    """Through one long green, so that the oncoming cars come at random and not as a queue."""
    return left_turns_an_hour("600 2", oncoming_per_hour, seconds, seed)


def manual_permitted_left_an_hour(oncoming_per_hour):
    """The Highway Capacity Manual's: a gap of 4.5 s for one car, and 2.5 s more for each other."""
    flow = oncoming_per_hour / 3600
    return oncoming_per_hour * math.exp(-4.5 * flow) / (1 - math.exp(-2.5 * flow))


def flow_on_ring(per_km, seconds=240, seed=1):
    """The density that it got, and the cars an hour. Its bends can be taken at nearly the limit."""
    side = ["|" + "g" * 18 + "|"] * 4
    top = ["gg/" + "-" * 14 + "\\", "g//" + "g" * 14 + "\\\\", "//" + "g" * 16 + "\\\\"]
    bottom = [row.translate(str.maketrans("/\\", "\\/")) for row in top[::-1]]
    city = parse_city(drawn(CAREFUL, "cornering: 8\novertaking: off", "", *top, *side, *bottom))
    length_km = Simulation(city)._traffic.network.lanes["length_m"].sum() / 1000
    world = Simulation(city, round(per_km * length_km), seed=seed)
    world.step(round(seconds / 2 / STEP_S))
    speeds = []
    for _ in range(seconds // 2):
        world.step(round(1 / STEP_S))
        speeds.append(world.cars["speed"].mean())
    density = world.car_count / length_km
    return density, density * np.mean(speeds) * 3.6

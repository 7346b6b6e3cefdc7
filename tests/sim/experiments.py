"""Measurements that can be set beside published figures. The tests and the plots share them."""

from dataclasses import replace

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import EAST, TILE_M, Turn
from roadsim.mapfile.reader import load_city
from roadsim.sim.clock import DECISION_S, STEPS_PER_DECISION
from roadsim.sim.vehicles import Light
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, show_stage
from tests.sim.towns import cross, loop


def steady_gap_m(speed_mps):
    """The gap that a typical driver settles at behind a leader, and the model's equilibrium gap."""
    stage = Stage(loop(140), "overtaking: off, variety: 0")
    leader = stage.add_at(80, 0, EAST, speed=speed_mps, top_speed=speed_mps)
    follower = stage.add_at(40, 0, EAST, speed=speed_mps)
    stage.world.step(2200)
    ahead, car = stage.car(leader), stage.car(follower)
    wanted_m = car.min_gap_m + speed_mps * car.headway_s
    return (
        ahead.x - car.x - (ahead.length + car.length) / 2,
        wanted_m / np.sqrt(1 - (speed_mps / stage.world.car(follower).top_speed) ** 4),
    )


def discharge_times_s(cars=16, seed=1):
    """When each car of a standing queue crosses the stop line, counted from green."""
    stage = Stage(cross(24), seed=seed)
    world, line_m = stage.world, 24 * TILE_M
    show_stage(world, 1)
    waiting = stage.queue(line_m - 0.5, 24, EAST, cars, spacing_m=5.9, turns=[Turn.STRAIGHT])
    stage.run(10, until=lambda: world.frame.lights(24, 24, 24, 24)[0, 2 + EAST] == Light.GREEN)
    green_s, times = world.time_s, []
    while waiting and world.time_s < 120:
        world.step()
        if (car := stage.car(waiting[0])).x + car.length / 2 > line_m:
            times.append(world.time_s - green_s)
            waiting.pop(0)
    return np.array(times)


def saturation_headway_s(times_s):
    """The usual measure leaves out the first four cars, which start from rest at the line."""
    return np.diff(times_s[3:]).mean()


def ring_run(cars=22, seconds=400, seed=1, **settings):
    """Places along the ring and speeds, by [moment, car], and the ring's length."""
    city = load_city("phantom-jam")
    world = Simulation(City(city.tiles, replace(city.settings, **settings)), cars, seed=seed)
    traffic, places, speeds = world._traffic, [], []
    for _ in range(round(seconds / DECISION_S)):
        by_id = np.argsort(traffic.looks["id"])
        places.append(traffic.places["along_m"][by_id])
        speeds.append(traffic.bodies["forward_mps"][by_id])
        world.step(STEPS_PER_DECISION)
    ring = traffic.network.lanes[int(traffic.routes[0].lanes[0])]
    return np.array(places), np.array(speeds), ring.length_m


def cornerless_ring_run(cars=22, seconds=400, seed=1):
    """The same cars from the same start, following the bare model round a ring with no corners."""
    places, speeds, length_m = ring_run(cars, DECISION_S, seed)
    world = Simulation(load_city("phantom-jam"), cars, seed=seed)
    order = np.argsort(places[0])
    rows = np.argsort(world.cars["id"])[order]
    fleet, drivers = world.cars[rows], world._traffic.drivers[rows]
    place, speed, history = places[0][order], speeds[0][order], []
    for _ in range(round(seconds / DECISION_S)):
        history.append((place % length_m, speed))
        bodies_m = (fleet["length"] + np.roll(fleet["length"], -1)) / 2
        gap_m = (np.roll(place, -1) - place) % length_m - bodies_m
        comfort = 2 * np.sqrt(drivers["acceleration_mps2"] * drivers["braking_mps2"])
        time_s = np.maximum(drivers["headway_s"] + (speed - np.roll(speed, -1)) / comfort, 0)
        crowding = (drivers["min_gap_m"] + speed * time_s) / gap_m
        pedal = drivers["acceleration_mps2"] * (1 - (speed / fleet["top_speed"]) ** 4 - crowding**2)
        later = np.maximum(speed + pedal * DECISION_S, 0)
        place, speed = place + (speed + later) / 2 * DECISION_S, later
    return *np.swapaxes(history, 0, 1), length_m


def wave_kmh(places, speeds, length_m):
    """How fast the pattern of speeds travels along the ring in the run's second half."""
    places, speeds = places[len(places) // 2 :], speeds[len(speeds) // 2 :]
    ripple = speeds - speeds.mean(axis=1, keepdims=True)
    modes = [
        (ripple * np.exp(2j * np.pi * k * places / length_m)).sum(axis=1) for k in (1, 2, 3, 4)
    ]
    waves = 1 + int(np.argmax([np.abs(mode - mode.mean()).mean() for mode in modes]))
    phase = np.unwrap(np.angle(modes[waves - 1] - modes[waves - 1].mean()))
    slope = np.polyfit(np.arange(len(phase)) * DECISION_S, phase, 1)[0]
    return 3.6 * slope * length_m / (2 * np.pi * waves)

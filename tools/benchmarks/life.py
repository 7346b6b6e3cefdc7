"""How the traffic compares with published figures."""

import numpy as np

from roadsim.mapfile.reader import load_city
from roadsim.sim.clock import DECISION_S, STEP_S
from roadsim.sim.events import EventKind
from roadsim.sim.world import Simulation
from tests.sim.capacities import (
    flow_on_ring,
    lane_capacity,
    manual_entry_an_hour,
    manual_permitted_left_an_hour,
    permitted_left_an_hour,
    protected_left_an_hour_of_green,
    ring_entry_an_hour,
    signal_delay_s,
    webster_delay_s,
)
from tests.sim.experiments import (
    cornerless_ring_run,
    discharge_times_s,
    ring_run,
    saturation_headway_s,
    steady_gap_m,
    wave_kmh,
)
from tests.sim.people import figures
from tools.benchmarks.plots import panels

SEEDS = range(1, 11)


def following(axes):
    speeds = np.arange(1.0, 13.5, 1.0)
    measured, expected = np.transpose([steady_gap_m(speed) for speed in speeds])
    print(f"Following: at most {np.abs(measured / expected - 1).max():.2%} off the equilibrium")
    axes.plot(speeds * 3.6, expected, "k-", linewidth=1, label="The model's equilibrium")
    axes.plot(speeds * 3.6, measured, "o", label="Measured")
    axes.set(xlabel="Speed, km/h", ylabel="Gap, m", title="Steady following")
    axes.legend()


def discharge(axes):
    runs = [discharge_times_s(seed=seed) for seed in SEEDS]
    headways = [saturation_headway_s(times) for times in runs]
    print(
        f"Discharge: {np.mean(headways):.2f} s a car ({min(headways):.2f} to {max(headways):.2f})"
    )
    axes.axhspan(1.8, 2.4, color="0.9", label="Published range")
    axes.plot(range(2, len(runs[0]) + 1), np.diff(runs).mean(axis=0), "o-", label="Measured")
    axes.set(xlabel="Place in the queue", ylabel="Seconds after the car ahead", ylim=(0, 3.5))
    axes.set(title="Leaving a green light")
    axes.legend(loc="lower right")


def phantom_jam():
    for name, run in (("with corners", ring_run), ("without", cornerless_ring_run)):
        waves = [wave_kmh(*run(seed=seed)) for seed in SEEDS]
        print(f"Wave {name}: {np.mean(waves):.1f} km/h ({min(waves):.1f} to {max(waves):.1f})")
    with panels("traffic-phantom-jam", 2) as pair:
        for axes, cars in zip(pair, (22, 10), strict=True):
            places, speeds, length_m = ring_run(cars, seconds=150)
            times = np.arange(len(places))[:, None] * DECISION_S + 0 * places
            dots = axes.scatter(times, places, 0.4, speeds * 3.6, vmin=0, vmax=30)
            axes.set(xlabel="Seconds", ylabel="Meters round the ring", title=f"{cars} cars")
            print(f"{cars} cars on {length_m:.0f} m: slowest {speeds[-200:].min() * 3.6:.0f} km/h")
        pair[1].figure.colorbar(dots, label="km/h")


def capacities():
    for lanes in (1, 2):
        flows = [lane_capacity(lanes, 1200, seed) for seed in SEEDS]
        print(f"{lanes} lanes: {np.mean(flows):.0f} an hour ({min(flows):.0f} to {max(flows):.0f})")
    flows = [protected_left_an_hour_of_green(seed=seed) for seed in SEEDS[:5]]
    print(f"A protected left lane: {np.mean(flows):.0f} an hour of green")
    with panels("traffic-capacity", 4, rows=2) as (ring, lights, roundabout, left):
        wanted = (5, 10, 20, 30, 40, 50, 60, 75, 90, 110, 130, 150, 999)
        densities, flows = np.transpose([flow_on_ring(per_km) for per_km in wanted])
        print("Ring:", *(f"{k:.0f}/km {q:.0f}/h," for k, q in zip(densities, flows, strict=True)))
        ring.plot(densities, flows, "o-")
        ring.set(xlabel="Cars a km", ylabel="Cars an hour", title="A ring road", ylim=(0, None))
        compare(lights, (100, 300, 500, 600, 700, 800), signal_delay_s, webster_delay_s, "Webster")
        lights.set(xlabel="Cars an hour", ylabel="Delay, s", title="Fixed lights")
        compare(roundabout, range(0, 1001, 200), ring_entry_an_hour, manual_entry_an_hour, "HCM")
        roundabout.set(xlabel="Cars an hour going past", ylabel="Entering", title="A roundabout")
        oncoming = (100, 200, 400, 600, 800)
        compare(left, oncoming, permitted_left_an_hour, manual_permitted_left_an_hour, "HCM")
        left.set(xlabel="Cars an hour oncoming", ylabel="Turning", title="A permitted left turn")


def compare(axes, flows, measure, formula, name):
    measured = [np.mean([measure(flow, seed=seed) for seed in SEEDS[:5]]) for flow in flows]
    for flow, value in zip(flows, measured, strict=True):
        print(f"{name} at {flow} an hour: {formula(flow):.1f}, and ours {value:.1f}")
    between = np.linspace(flows[0], flows[-1])
    axes.plot(between, [formula(flow) for flow in between], "k-", linewidth=1, label=name)
    axes.plot(flows, measured, "o", label="Measured")
    axes.set_ylim(0, None)
    axes.legend()


def people():
    seeds = SEEDS[:5]
    paces = np.concatenate([figures.paces_mps(seed) for seed in seeds])
    print(f"Walking: {paces.mean():.2f} m/s, with a spread of {paces.std():.2f}")
    for cars, crossing in ((300, ""), (600, ""), (900, ""), (600, "zebra"), (600, "lights")):
        losses = np.mean([figures.crossing_losses_s(cars, crossing, 3600, s) for s in seeds], 0)
        print(
            f"{cars} cars an hour, by {crossing or 'a gap'}: a person loses {losses[0]:.1f} s"
            f" and a driver {losses[1]:.1f} s. Adams: {figures.adams_delay_s(cars):.1f} s"
        )
    for plan, setting_off_s in (("27 27", 22), ("east-west 25, north-south 18, walk 8", 8)):
        wait_s = np.mean([figures.wait_at_lights_s(plan, 3600, seed) for seed in seeds])
        print(f"Lights {plan}: {wait_s:.1f} s, for {figures.uniform_wait_s(setting_off_s, 60):.1f}")
    doors_s, each_s = np.mean([figures.dwell_s(12, seed) for seed in seeds], axis=0)
    wait_s = np.mean([figures.riding(60, 12, seed)[0]["wait_s"].mean() for seed in seeds])
    print(f"Buses: {doors_s:.1f} s and {each_s:.1f} s for each. The wait for one is {wait_s:.0f} s")


def crash_rate():
    world, hours = Simulation(load_city("harbor")), 3
    world.step(round(hours * 3600 / STEP_S))
    times = [event.time_s for event in world.take_events() if event.kind == EventKind.CRASH]
    crashes = 1 + np.count_nonzero(np.diff(times) > 3)  # a pile-up counts once
    print(f"Harbor: a crash every {hours * 3600 / crashes:.0f} s, over {hours} hours")


def main():
    with panels("traffic-following", 2) as (left, right):
        following(left)
        discharge(right)
    phantom_jam()
    capacities()
    people()
    crash_rate()

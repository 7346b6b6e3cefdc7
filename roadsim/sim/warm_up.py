"""Readies the compiled rules."""

from __future__ import annotations

from roadsim.jit import note_warm
from roadsim.mapfile.reader import parse_city
from roadsim.sim.clock import STEPS_PER_DECISION
from roadsim.sim.orders import (
    Chase,
    Goto,
    Nuke,
    Patrol,
)
from roadsim.sim.threads import warm_up_threads
from roadsim.sim.world import World


def warm_up() -> None:
    """Compile or load every kernel, by living through a moment in a tiny city."""
    city = parse_city("trips: 100000\n+---+---+\n|111|222|\n+---+---+")
    world = World(city, cars=4, police=1)
    world.apply(Goto(1, (1, 0)))
    world.apply(Chase(1, 2))
    world.step(2 * STEPS_PER_DECISION)
    world.apply(Nuke(2))
    world.progress(int(world.cars["id"].max()))
    world.apply(Patrol(1, ((1, 0), (7, 2))))
    world.way_to(1, (7, 2))
    for x in range(1, 8):  # until a driveway is clear
        world.start_getaway((x, 1))
    world.step(STEPS_PER_DECISION)
    world.street_use((1, 0))
    world.copy().moved_to(world.city, (1, 0)).cars_within(0, 0, 1, 1)
    warm_up_threads()
    note_warm()

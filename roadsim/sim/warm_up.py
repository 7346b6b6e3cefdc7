"""Readies the compiled rules."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import ACROSS, CROSSROADS, HOUSES, OFFICES, UPRIGHT, Form
from roadsim.city.joining import join_roads
from roadsim.city.settings import BusLine, CrossingKind, CrossingSetting, Flow, Settings
from roadsim.compiled.cache import note_warm
from roadsim.compiled.jit import is_off
from roadsim.compiled.threads import warm_up_threads
from roadsim.network.build import build_network
from roadsim.network.driveways import measure_access
from roadsim.sim.clock import STEP_S, STEPS_PER_DECISION
from roadsim.sim.compiling import fill_cache
from roadsim.sim.deadlock import break_deadlocks
from roadsim.sim.demand.journeys import find_ways
from roadsim.sim.demand.starting import start_journeys
from roadsim.sim.drive import drive
from roadsim.sim.junctions.right_of_way import grant_junctions
from roadsim.sim.junctions.signals import switch_lights
from roadsim.sim.maneuvers.dispatch import advance_maneuvers
from roadsim.sim.orders import AddTrip, Chase, Goto, Nuke, Patrol
from roadsim.sim.people.walking import walk
from roadsim.sim.physics.crashes import collide, find_contact
from roadsim.sim.physics.motion import move
from roadsim.sim.police.towing import CALLED_S
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.survey import mark_the_unusual, mark_the_usual
from roadsim.sim.vehicles import Role
from roadsim.sim.world import Simulation

_STREET: Final = [CROSSROADS, *[ACROSS] * 3] * 2 + [CROSSROADS]
_BLOCKS: Final = [UPRIGHT, *[HOUSES] * 3, UPRIGHT, *[OFFICES] * 3, UPRIGHT]
_TINY: Final = City(
    join_roads(np.array([_STREET, _BLOCKS, _STREET], np.uint8)),
    Settings(flows=(Flow(100_000),), walks=(Flow(20_000),)),
)
_SLANT: Final = np.array([[1, 5, 7, 6, 0, 0], [0, 0, 8, 9, 5, 4]], np.uint8)  # with a junction


def warm_up() -> None:
    """Compile or load every kernel, by living through a moment in a tiny city."""
    fill_cache()
    traffic = Fleet(_TINY).traffic
    for shared in (move, find_contact, grant_junctions, switch_lights, drive, mark_the_usual):
        shared(traffic, 0, 0)
    for serial in (collide, find_ways):
        serial(traffic)
    world = _world_under_way()
    _play(world)
    _look_on(world)
    _edit(world)
    _run_buses()
    _follow_a_trip()
    world._fleet.remove(np.array([0]))
    warm_up_threads()
    if not is_off():
        note_warm()


def compile_late_phases() -> None:
    """About half of the work: what `warm_up` comes to last, for a second process to do first."""
    traffic = Fleet(_TINY).traffic
    for serial in (advance_maneuvers, break_deadlocks, mark_the_unusual, start_journeys, walk):
        serial(traffic)
    warm_up_threads()
    _edit(_world_under_way())
    _run_buses()


def _world_under_way() -> Simulation:
    world = Simulation(_TINY, cars=4, police=1)
    world.apply(Goto(1, (1, 0)))
    world.apply(Chase(1, 2))
    world.step(2 * STEPS_PER_DECISION)
    return world


def _play(world: Simulation) -> None:
    world.apply(Nuke(2))
    world.apply(AddTrip((1, 1), (5, 1)))
    world.apply(Patrol(1, ((1, 0), (7, 2))))
    world.way_to(1, (7, 2))
    world.set_role(3, Role.SPEEDER)
    for x in range(1, 8):  # until a driveway is clear
        world.start_getaway((x, 1))
    world.step(round((CALLED_S + 3) / STEP_S))  # until a tow truck comes


def _run_buses() -> None:
    crossings = (CrossingSetting((2, 2), CrossingKind.LIGHTS),)
    settings = Settings(buses=(BusLine("1", ((2, 0), (6, 2)), 60),), crossings=crossings)
    world = Simulation(City(_TINY.tiles, settings), cars=0, police=0)
    world.step(2 * STEPS_PER_DECISION)
    world.frame.car(1)


def _edit(world: Simulation) -> None:
    world.copy().moved_to(world.city, (1, 0))
    build_network(City(_SLANT, forms=np.isin(_SLANT, (6, 9)) * np.uint8(Form.DIAGONAL)))


def _follow_a_trip() -> None:
    world = Simulation(City(_TINY.tiles), cars=0, police=0)
    world.apply(AddTrip((1, 1), (5, 1)))
    world.step(2 * STEPS_PER_DECISION)
    world.progress(1)


def _look_on(world: Simulation) -> None:
    world.cars_within(0, 0, 1, 1)
    world.street_use((1, 0))
    world.way_of_person(int(world.people["id"][0]))
    world.street_meter().sample()
    world.ends_of(world.open_trips())
    world.approaches()
    world.time_lost()
    measure_access(world._traffic.network, np.zeros(0, np.int64), np.zeros(0))
